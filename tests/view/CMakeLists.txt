# Drives the real window with real input. It needs Xvfb and xdotool, and fails without them.
add_test(NAME viewer COMMAND ${TESSERA_TEST_PYTHON} -B -m unittest viewer_test.py
         WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(viewer PROPERTIES TIMEOUT 600 ENVIRONMENT
    "TESSERA_BIN=$<TARGET_FILE_DIR:tessera_view>;LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/leaks.supp:print_suppressions=0")
