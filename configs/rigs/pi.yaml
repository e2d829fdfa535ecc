# A Raspberry Pi that boots into a playing rig. The package puts this in /etc/ghostnote/rig.yaml.
# After a change: sudo systemctl reload ghostnote
autostart: on
clock: master

# Every USB controller is heard as soon as it is plugged in.
controllers: [eight-knobs, beatbuddy, program-change]

kit: general-midi
connect:
  drums_out: [ghostnote-synth]

state:
  dir: /var/lib/ghostnote
