# The shipped causal transformer, for the follow and instrument modes.
base: groove.yaml
kind: causal
shape: {span: 32, causal: true}
windows: [64]
mix: {flattened: 42, kick_snare: 8, song_taps: 5, bass: 24, keys: 5, borrowed_part: 4}
updates: 6000
