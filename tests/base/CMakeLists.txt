ghostnote_test(base_tests gn_test_support Threads::Threads)
