# The ablation's MaskGIT row: plain cross-entropy. All six rows have this size and budget.
base: ../published/maskbeat.yaml
shape: {d_model: 64, ff: 128, layers: 2, heads: 4}
updates: 2500
optimizer: muon
rate: 0.004
dropout: 0
loss: {focal_gamma: 0, focal_alpha: 0.5, dependency: 0, groove: 0}
check_every: 2500
