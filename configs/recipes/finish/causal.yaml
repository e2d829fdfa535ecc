# The second half of ../causal.yaml's training: run it with --from, --teacher and --use-held-out.
base: ../causal.yaml
seed: 2
updates: 9000
rate: 0.002
mix: {flattened: 58, song_taps: 8, bass: 12, keys: 3}  # More bass would only be learned by heart.
