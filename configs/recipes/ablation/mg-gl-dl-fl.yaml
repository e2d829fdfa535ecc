# The paper's MaskBeat: both, and the focal loss.
base: mg.yaml
loss: {groove: 0.05, dependency: 1, focal_gamma: 2, focal_alpha: 0.6}
