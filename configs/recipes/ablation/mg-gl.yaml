# MaskGIT with the groove loss.
base: mg.yaml
loss: {groove: 0.05}
