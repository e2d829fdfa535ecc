# One of the groove transformer paper's four models.
base: rosy-durian.yaml
shape: {d_model: 128, ff: 16, layers: 7, heads: 1}
rate: 0.037
dropout: 0.159
loss: {silence: 0.49}
