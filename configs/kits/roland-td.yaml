# Roland TD modules as they leave the factory: the toms' heads, not their rims. As an e-kit it
# hears the edges and rims too, and all of General MIDI's notes for these drums.
channel: 10
kick: {note: 36, also: [35]}
snare: {note: 38, also: [37, 39, 40]}
closed_hat: {note: 42, also: [22, 44]}
open_hat: {note: 46, also: [26]}
low_tom: {note: 43, also: [41, 58]}
mid_tom: {note: 45, also: [47]}
high_tom: {note: 48, also: [50]}
crash: {note: 49, also: [52, 55, 57]}
ride: {note: 51, also: [53, 59]}
