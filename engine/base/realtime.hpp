// The marker of functions that the JACK callback reaches: they do bounded work and never
// allocate, lock, log, wait or throw. Tests hold them to it with tests/support/realtime_detector.
#pragma once

#define GN_REALTIME noexcept
