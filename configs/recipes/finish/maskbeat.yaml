# The second half of ../maskbeat.yaml's training: run it with --from and --use-held-out.
base: ../maskbeat.yaml
seed: 2
updates: 9000
rate: 0.002
