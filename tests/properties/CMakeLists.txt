if(GHOSTNOTE_DAEMON)  # The engine alone builds without RapidCheck.
  find_package(rapidcheck REQUIRED)
  ghostnote_test(property_tests gn_test_support rapidcheck)
endif()
