# A pedal with three momentary switches on CC 80 to 82, each sending 127 and then 0.
bindings:
  - {cc: 80, control: go}
  - {cc: 81, control: transition}
  - {cc: 82, control: end}
