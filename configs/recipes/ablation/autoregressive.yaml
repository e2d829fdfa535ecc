# The baseline: each step is predicted from those before it.
base: mg.yaml
shape: {causal: true}
