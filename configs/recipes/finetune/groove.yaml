# What `ghostnote-train finetune` does to the groove model. Shape and thresholds are its base's.
kind: groove
data: the user's own drumming
windows: [32, 64]
batch_steps: 1024
mix: {flattened: 5, kick_snare: 3, thinned: 1, accents: 1, jittered: 2, flat_velocity: 1, kick_as_bass: 1}
augment: {touch: 0.5, dynamics: 0.1}
updates: 300
rate: 0.0006
dropout: 0.1
average: 0.95
loss: {velocity: 2, offset: 2}
check_every: 50
patience: 2
