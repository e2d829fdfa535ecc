# General MIDI: FluidSynth, and most drum modules and plug-ins.
channel: 10
kick: {note: 36, also: [35]}
snare: {note: 38, also: [37, 39, 40]}
closed_hat: {note: 42, also: [44]}
open_hat: 46
low_tom: {note: 43, also: [41]}
mid_tom: {note: 47, also: [45]}
high_tom: {note: 50, also: [48]}
crash: {note: 49, also: [52, 55, 57]}
ride: {note: 51, also: [53, 59]}
