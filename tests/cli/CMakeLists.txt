# End-to-end tests of the programs. They read the outputs with NumPy and Pillow, as users do.
set(TESSERA_TEST_PYTHON /usr/bin/python3 CACHE FILEPATH "A Python with NumPy and Pillow, for the end-to-end tests")

file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.py)
foreach(script ${scripts})
    string(REPLACE "_test.py" "" name ${script})
    add_test(NAME cli_${name} COMMAND ${TESSERA_TEST_PYTHON} -B -m unittest ${script}
             WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(cli_${name} PROPERTIES ENVIRONMENT TESSERA_BIN=$<TARGET_FILE_DIR:tessera_cli>)
endforeach()

add_test(NAME soak COMMAND tessera_soak 2000)
add_test(NAME soak_sees_a_leak COMMAND tessera_soak 500 1000)
set_tests_properties(soak_sees_a_leak PROPERTIES PASS_REGULAR_EXPRESSION "memory leaks")
