ghostnote_library(gn_test_support PUBLIC gn_offline GTest::gtest ${CMAKE_DL_LIBS})
