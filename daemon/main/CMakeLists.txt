find_package(CLI11 REQUIRED)
add_executable(ghostnote main.cpp)
target_link_libraries(ghostnote PRIVATE gn_cli gn_terminal CLI11::CLI11)
target_compile_definitions(ghostnote PRIVATE GHOSTNOTE_VERSION="${PROJECT_VERSION}")
# Otherwise the JACK callback would be the one to look up the library functions that it calls.
target_link_options(ghostnote PRIVATE LINKER:-z,now)
