# One of the groove transformer paper's four models.
base: rosy-durian.yaml
shape: {d_model: 128, ff: 128, layers: 11, heads: 4}
rate: 0.037
dropout: 0.104
loss: {silence: 0.27}
