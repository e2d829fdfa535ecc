if(GHOSTNOTE_DAEMON)
  ghostnote_test(live_tests gn_live_support gn_alsa)
endif()
