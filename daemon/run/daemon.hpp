// `ghostnote run`: puts the parts together, and is the control thread until a signal ends it.
#pragma once

#include <functional>

#include "control/desk/desk.hpp"

namespace ghostnote {

// `read_config` is called at the start, and again on each SIGHUP.
void run_daemon(const std::function<Config()>& read_config, const ModelLoader& load_models);

}  // namespace ghostnote
