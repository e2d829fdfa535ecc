# The shipped causal transformer, for the follow and instrument modes.
base: groove.yaml
kind: causal
shape: {span: 32, causal: true}
windows: [64]
mix: {flattened: 36, kick_snare: 9, song_taps: 6, bass: 22, keys: 5, borrowed_part: 5}
augment: {dynamics: 0.15}
