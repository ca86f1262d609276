# These drive the real window with real input. They need Xvfb and xdotool, and fail without them.
foreach(suite viewer files tools)
    set(name viewer_${suite})
    if(suite STREQUAL viewer)
        set(name viewer)
    endif()
    add_test(NAME ${name} COMMAND ${TESSERA_TEST_PYTHON} -B -m unittest ${suite}_test.py
             WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(${name} PROPERTIES TIMEOUT 600 ENVIRONMENT
        "TESSERA_BIN=$<TARGET_FILE_DIR:tessera_view>;LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/leaks.supp:print_suppressions=0")
endforeach()

# These need no display.
add_executable(view_tests keeping_pace.cpp keeping_work.cpp)
tessera_configure_target(view_tests)
tessera_mark_cold(view_tests)
target_link_libraries(view_tests PRIVATE test_main tessera_viewer)
set_target_properties(view_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
add_test(NAME viewer_parts COMMAND view_tests)
set_tests_properties(viewer_parts PROPERTIES TIMEOUT 300)
