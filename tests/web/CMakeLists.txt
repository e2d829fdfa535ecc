if(GHOSTNOTE_DAEMON)
  find_package(nlohmann_json REQUIRED)
  ghostnote_test(web_tests gn_live_support gn_web nlohmann_json::nlohmann_json)
endif()
