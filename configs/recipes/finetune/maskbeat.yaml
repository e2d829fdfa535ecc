# What `ghostnote-train finetune` does to MaskBeat.
base: groove.yaml
kind: maskbeat
windows: [32]
mix: {played: 1, flattened: 0, kick_snare: 0, thinned: 0, accents: 0, jittered: 0, flat_velocity: 0, kick_as_bass: 0}
