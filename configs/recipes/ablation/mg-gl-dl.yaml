# MaskGIT with both.
base: mg.yaml
loss: {groove: 0.05, dependency: 1}
