# MaskBeat at the paper's size, with all its losses and augmentations. The feed-forward width,
# the focal alpha, the weights of whole losses and the schedule are ours: it gives none.
kind: maskbeat
data: Groove MIDI Dataset, Lakh MIDI drum tracks, composable-drum-patterns
shape: {d_model: 512, ff: 2048, layers: 8, heads: 8, span: 32}
mix: {played: 45, loops: 45, played_fills: 3, song_fills: 3, electronic: 4}
augment: {touch: 0.5, shift: 0.1, density: 0.2, style: 0.4}
batch_steps: 1024
updates: 20000
optimizer: adamw
rate: 0.0003
weight_decay: 0.1
dropout: 0.1
average: 0.998
loss: {velocity: 2, offset: 2, focal_gamma: 2, focal_alpha: 0.6, dependency: 1, groove: 0.05}
