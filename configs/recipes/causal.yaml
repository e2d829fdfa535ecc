# The shipped causal transformer, for the follow and instrument modes. Run it with --teacher.
base: groove.yaml
kind: causal
shape: {ff: 512, span: 32, causal: true}
windows: [64]
mix: {flattened: 52, kick_snare: 8, song_taps: 10, bass: 16, keys: 4, borrowed_part: 4}
teacher: 0.6
updates: 12000
check_every: 2000
