pkg_check_modules(httplib REQUIRED IMPORTED_TARGET cpp-httplib)
pkg_check_modules(qrencode REQUIRED IMPORTED_TARGET libqrencode)
find_package(nlohmann_json REQUIRED)
ghostnote_library(gn_web PUBLIC gn_desk
                  PRIVATE gn_offline gn_osc PkgConfig::httplib PkgConfig::qrencode
                          nlohmann_json::nlohmann_json)

# The page's files become rows of {name, text} in page_files.inc.
file(GLOB page_files CONFIGURE_DEPENDS page/*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page_files})
set(rows "")
foreach(path IN LISTS page_files)
  get_filename_component(name ${path} NAME)
  file(READ ${path} text)
  string(APPEND rows "{\"${name}\", R\"page_file(${text})page_file\"},\n")
endforeach()
file(CONFIGURE OUTPUT page_files.inc CONTENT "@rows@" @ONLY)
target_include_directories(gn_web PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
