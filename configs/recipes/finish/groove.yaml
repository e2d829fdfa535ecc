# The second half of ../groove.yaml's training: run it with --from and --use-held-out.
base: ../groove.yaml
seed: 2
updates: 7000
rate: 0.002
