# Hydrogen's GMRockKit, which has its three toms on 41, 43 and 45.
channel: 10
kick: 36
snare: {note: 38, also: [37, 39, 40]}
closed_hat: {note: 42, also: [44]}
open_hat: {note: 46, also: [52]}
low_tom: 41
mid_tom: 43
high_tom: 45
crash: {note: 49, also: [55]}
ride: {note: 51, also: [53]}
