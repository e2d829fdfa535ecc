find_package(nlohmann_json REQUIRED)
ghostnote_library(gn_terminal PUBLIC gn_osc gn_models
                  PRIVATE gn_alsa gn_jack nlohmann_json::nlohmann_json)
