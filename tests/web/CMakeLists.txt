if(GHOSTNOTE_DAEMON)
  find_package(nlohmann_json REQUIRED)
  ghostnote_test(web_tests gn_live_support gn_web nlohmann_json::nlohmann_json)

  # Needs Chromium, and what scripts/install-web-tools installs.
  add_test(NAME Page.InChromium COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/page_test.js)
  set_tests_properties(Page.InChromium PROPERTIES LABELS "web;browser" TIMEOUT 300
                       ENVIRONMENT GHOSTNOTE=${PROJECT_BINARY_DIR}/ghostnote)
endif()
