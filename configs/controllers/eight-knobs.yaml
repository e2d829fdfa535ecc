# Any controller with eight knobs on CC 21 to 28. The first four are the ones that matter.
bindings:
  - {cc: 21, control: density}
  - {cc: 22, control: intensity}
  - {cc: 23, control: creativity}
  - {cc: 24, control: listen}
  - {cc: 25, control: swing}
  - {cc: 26, control: feel}
  - {cc: 27, control: change}
  - {cc: 28, control: mode}
