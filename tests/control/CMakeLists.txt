if(GHOSTNOTE_DAEMON)
  ghostnote_test(control_tests gn_test_support gn_osc)
endif()
