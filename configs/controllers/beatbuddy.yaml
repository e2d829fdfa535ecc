# The numbers that a BeatBuddy listens to, for a pedalboard that is already set up for one.
bindings:
  - {cc: 110, control: accent}
  - {cc: 111, control: pause, type: toggle}
  - {cc: 112, control: fill}
  - {cc: 113, control: transition}
  - {cc: 114, control: start}
  - {cc: 115, control: end}
  - {cc: 117, control: tap}
