// Lines on standard error. Any thread but the JACK callback.
#pragma once

#include <string>

namespace ghostnote {

void log_info(const std::string& line);
void log_warning(const std::string& line);

}  // namespace ghostnote
