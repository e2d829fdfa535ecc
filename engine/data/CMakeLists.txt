find_package(nlohmann_json REQUIRED)
ghostnote_library(gn_data PUBLIC gn_midi gn_models PRIVATE nlohmann_json::nlohmann_json)
