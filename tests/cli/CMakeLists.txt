if(GHOSTNOTE_DAEMON)
  ghostnote_test(cli_tests gn_live_support gn_models)
endif()
