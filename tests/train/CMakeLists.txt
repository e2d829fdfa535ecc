if(TARGET ghostnote-train)
  ghostnote_test(train_tests gn_train gn_eval gn_recipe gn_test_support)
  add_dependencies(train_tests ghostnote-train)
endif()
