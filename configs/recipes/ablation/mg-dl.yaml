# MaskGIT with the dependency loss.
base: mg.yaml
loss: {dependency: 1}
