# A bass player with a foot switch, who leads the band's clock. Copy it and make it yours:
#   ghostnote run -c stage.yaml
source: bass
clock: master
count_in: 1

controllers: [eight-knobs, three-switch-pedal, program-change]
bindings:
  - {cc: 83, control: freeze, type: momentary}

kit: general-midi
connect:
  drums_out: [fluid]
