# The shipped groove transformer, for `drumify` and the groove mode.
kind: groove
data: Groove MIDI Dataset, Lakh MIDI songs, composable-drum-patterns
shape: {d_model: 128, ff: 256, layers: 4, heads: 4, span: 64}
windows: [32, 64, 64]
mix:
  flattened: 42
  kick_snare: 13
  thinned: 4
  accents: 2
  jittered: 6
  flat_velocity: 3
  kick_as_bass: 1
  song_taps: 8
  bass: 11
  keys: 4
  borrowed_part: 4
  electronic: 2
augment: {touch: 0.8, graft: 0.4, dynamics: 0.06, fill: 0.15, style: 0.4}
updates: 5000
rate: 0.003
weight_decay: 0.15
dropout: 0.1
average: 0.998
check_every: 1000
loss: {velocity: 2, offset: 2}
