# What scripts/demo plays. The daemon leads the clock, and configs/parts/bass.mid follows it.
source: bass
style: funk
tempo: 100
clock: master

connect:
  drums_out: [ghostnote-synth]
