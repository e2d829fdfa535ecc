# Korg Volca Beats, set to channel 10. It has two toms and no ride, so the mid tom borrows the
# high one and the ride the closed hat.
channel: 10
kick: 36
snare: {note: 38, also: [39]}
closed_hat: 42
open_hat: 46
low_tom: 43
mid_tom: 50
high_tom: 50
crash: 49
ride: 42
