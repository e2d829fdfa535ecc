# The groove transformer paper's best model, as published. Its other three are based on this file.
kind: groove
as_published: true
data: Groove MIDI Dataset
shape: {d_model: 512, ff: 16, layers: 6, heads: 4, span: 32, post_norm: true}
mix: {flattened: 1}
batch_steps: 512  # 16 loops.
updates: 100000  # About 100 epochs.
optimizer: sgd
rate: 0.039
anneal: false
dropout: 0.109
loss: {silence: 0.53}
check_every: 1000
patience: 10
