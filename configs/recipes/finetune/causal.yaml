# What `ghostnote-train finetune` does to the causal model.
base: groove.yaml
kind: causal
shape: {causal: true}
windows: [64]
