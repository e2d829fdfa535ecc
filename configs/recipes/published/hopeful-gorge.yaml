# One of the groove transformer paper's four models.
base: rosy-durian.yaml
shape: {d_model: 512, ff: 64, layers: 8, heads: 4}
rate: 0.007
dropout: 0.171
loss: {silence: 0.33}
