# The shipped MaskBeat, for refills, fills and beats from nothing.
kind: maskbeat
data: Groove MIDI Dataset, Lakh MIDI drum tracks, composable-drum-patterns
shape: {d_model: 128, ff: 256, layers: 4, heads: 4, span: 32}
mix: {played: 55, loops: 33, played_fills: 4, song_fills: 4, electronic: 4}
augment: {touch: 0.8, style: 0.5}
updates: 2000
rate: 0.003
weight_decay: 0.1
dropout: 0.1
average: 0.998
loss: {velocity: 2, offset: 2}
