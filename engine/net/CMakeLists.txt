find_package(nlohmann_json REQUIRED)
find_package(ZLIB REQUIRED)
ghostnote_library(gn_net PUBLIC gn_base PRIVATE nlohmann_json::nlohmann_json ZLIB::ZLIB)
# Loading runs over every weight, and at -O2 GCC leaves such loops scalar.
target_compile_options(gn_net PRIVATE $<$<CONFIG:Release>:-ftree-vectorize>)
