find_package(OpenGL QUIET COMPONENTS OpenGL EGL)
if(NOT TARGET OpenGL::EGL OR NOT TARGET OpenGL::OpenGL)
    message(STATUS "Without EGL and OpenGL, there is no tessera_llvmpipe target")
    return()
endif()

add_library(tessera_llvmpipe_lanes OBJECT EXCLUDE_FROM_ALL lanes/environment.cpp)
tessera_configure_target(tessera_llvmpipe_lanes)
tessera_mark_cold(tessera_llvmpipe_lanes)
target_link_libraries(tessera_llvmpipe_lanes PRIVATE Tessera::pipeline OpenGL::OpenGL)

add_library(tessera_llvmpipe_techniques STATIC EXCLUDE_FROM_ALL)
tessera_add_shaders(tessera_llvmpipe_techniques lanes/techniques.cpp)
tessera_configure_target(tessera_llvmpipe_techniques)
target_include_directories(tessera_llvmpipe_techniques PRIVATE ${PROJECT_SOURCE_DIR}/examples)

# Not marked cold: culling and sorting count towards llvmpipe's time.
file(GLOB llvmpipe_sources CONFIGURE_DEPENDS *.cpp)
add_executable(tessera_llvmpipe EXCLUDE_FROM_ALL ${llvmpipe_sources} $<TARGET_OBJECTS:tessera_llvmpipe_lanes>)
tessera_configure_target(tessera_llvmpipe)
set_target_properties(tessera_llvmpipe PROPERTIES OUTPUT_NAME tessera-llvmpipe)
set_source_files_properties(main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -O0)
target_link_libraries(tessera_llvmpipe PRIVATE
    tessera_program tessera_bench_suite tessera_llvmpipe_techniques OpenGL::OpenGL OpenGL::EGL)
