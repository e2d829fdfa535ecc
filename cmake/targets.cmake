# Each folder of engine/, control/, daemon/ and tests/ is one target, made of all its sources.

function(ghostnote_add_folders parent)
  file(GLOB lists CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${parent}/*/CMakeLists.txt)
  foreach(list IN LISTS lists)
    get_filename_component(folder ${list} DIRECTORY)
    add_subdirectory(${folder})
  endforeach()
endfunction()

# ghostnote_library(name [target_link_libraries arguments])
function(ghostnote_library name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(${name} ${ARGN})
endfunction()

# ghostnote_test(name [libraries]); CTest labels each test with the folder's name.
function(ghostnote_test name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  get_filename_component(label ${CMAKE_CURRENT_SOURCE_DIR} NAME)
  add_executable(${name} ${sources})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_compile_options(${name} PRIVATE -O0)  # Test bodies take longer to optimise than to run.
  target_compile_definitions(${name} PRIVATE GHOSTNOTE_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                             GHOSTNOTE_BINARY_DIR="${PROJECT_BINARY_DIR}")
  target_link_libraries(${name} PRIVATE ${ARGN} GTest::gmock GTest::gtest_main)
  # These run JACK clients that try only once, and two of one name can't open at the same moment.
  if(label MATCHES "^(install|terminal)$")
    set(one_at_a_time RESOURCE_LOCK jack_tools)
  endif()
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                       PROPERTIES LABELS ${label} TIMEOUT 300 ${one_at_a_time})
endfunction()
