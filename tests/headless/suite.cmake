# A test cannot set a real CPU quota, so it calls the private reader on a made-up /proc and /sys.
target_include_directories(headless_tests PRIVATE ${PROJECT_SOURCE_DIR}/src)
