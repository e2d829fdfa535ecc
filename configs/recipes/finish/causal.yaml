# The second half of ../causal.yaml's training: run it with --from and --use-held-out.
base: ../causal.yaml
seed: 2
updates: 7000
rate: 0.002
mix: {flattened: 54, song_taps: 12, bass: 10, keys: 3}  # More bass would only be learned by heart.
