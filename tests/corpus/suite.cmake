# Without the public models, CTest reports this as skipped and not as passed.
target_compile_definitions(corpus_tests PRIVATE TESSERA_SKIPPED_STATUS=77)
set_tests_properties(corpus PROPERTIES SKIP_RETURN_CODE 77)
