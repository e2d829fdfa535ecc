# The shipped MaskBeat, for refills, fills and beats from nothing.
kind: maskbeat
data: Groove MIDI Dataset, Lakh MIDI drum tracks, composable-drum-patterns
shape: {d_model: 128, ff: 512, layers: 4, heads: 4, span: 32}
mix: {played: 62, loops: 28, played_fills: 3, song_fills: 3, electronic: 4}
augment: {touch: 0.8, graft: 0.4, revoice: 0.25, shift: 0.12, style: 0.4}
updates: 18000
rate: 0.003
weight_decay: 0.15
dropout: 0.05
average: 0.998
check_every: 2000
loss: {velocity: 2, offset: 2}
