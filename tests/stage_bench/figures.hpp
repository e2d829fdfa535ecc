// The figures of docs/performance.md, measured through the built program. Each prints its own.
#pragma once

#include <sys/types.h>

#include <functional>
#include <string>
#include <vector>

#include "engine/midi/song.hpp"

namespace ghostnote {

void time_callback();
void time_control();
void time_recovery();
void time_files();
void watch_long_show();
void soak();
void idle_client();

// Loose, made-up playing that never repeats exactly.
Song wandering_taps(int bars);

double milliseconds_of(const std::function<void()>& work);
// Median, 99th percentile and worst.
void print_spread(const std::string& name, std::vector<double> values, const char* unit);
// Leaves out JACK's shared segment.
double resident_mb(pid_t process);
double cpu_seconds(pid_t process);

}  // namespace ghostnote
