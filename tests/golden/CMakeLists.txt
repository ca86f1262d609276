# Small renders of the scenes in assets/, against stored images. To store new ones:
#   cmake --build build --target update_golden
set(golden_command tessera_cli test ${PROJECT_SOURCE_DIR}/assets --filter .json --size 256x144
    --expected ${CMAKE_CURRENT_SOURCE_DIR}/expected)
# Without fused multiply-adds, pictures are close but not the same.
if(TESSERA_INSTRUCTION_SETS STREQUAL "sse4")
    add_test(NAME golden COMMAND ${golden_command} --strict --min-psnr 38)
else()
    add_test(NAME golden COMMAND ${golden_command} --strict)
    add_custom_target(update_golden COMMAND ${golden_command} --update VERBATIM)
endif()
