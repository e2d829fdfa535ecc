# The second half of ../groove.yaml's training: run it with --from and --use-held-out.
base: ../groove.yaml
seed: 2
updates: 7000
rate: 0.002
mix: {flattened: 46, song_taps: 12, bass: 6, keys: 2}  # More bass would only be learned by heart.
