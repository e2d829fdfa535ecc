if(GHOSTNOTE_DAEMON)
  find_package(nlohmann_json REQUIRED)
  ghostnote_test(clients_tests gn_live_support nlohmann_json::nlohmann_json)
endif()
