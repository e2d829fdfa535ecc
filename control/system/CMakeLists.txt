find_package(spdlog REQUIRED)
find_package(fmt REQUIRED)
ghostnote_library(gn_system PUBLIC gn_play fmt::fmt Threads::Threads PRIVATE spdlog::spdlog)

# The build folder gets the layout of an installed copy.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/ghostnote)
foreach(folder configs models)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${PROJECT_BINARY_DIR}/share/ghostnote/${folder}
       SYMBOLIC)
endforeach()
