ghostnote_library(gn_test_support PUBLIC gn_midi GTest::gtest ${CMAKE_DL_LIBS})
