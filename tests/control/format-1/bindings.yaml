format: 1
bindings:
  - {cc: 50, channel: 1, control: swing, type: absolute, range: [0, 1], pickup: false}
