option(TESSERA_BUILD_VIEWER "Build tessera-view, if SDL2 and Dear ImGui are installed" ON)
if(NOT TESSERA_BUILD_VIEWER)
    return()
endif()
find_package(PkgConfig REQUIRED)
pkg_check_modules(VIEWER_LIBRARIES QUIET IMPORTED_TARGET sdl2>=2.0.22 imgui)
if(NOT VIEWER_LIBRARIES_FOUND)
    message(STATUS "tessera-view is left out: it needs SDL2 and Dear ImGui (libsdl2-dev, libimgui-dev)")
    return()
endif()
find_package(Threads REQUIRED)
include(GNUInstallDirs)
find_file(TESSERA_VIEWER_FONT DejaVuSans.ttf DOC "The panel's font; without one, Dear ImGui's own"
          PATHS /usr/share/fonts PATH_SUFFIXES truetype/dejavu dejavu-sans-fonts TTF)

# The code that touches every pixel.
file(GLOB lane_sources CONFIGURE_DEPENDS lanes/*.cpp)
add_library(tessera_viewer_lanes STATIC)
tessera_add_shaders(tessera_viewer_lanes ${lane_sources})
tessera_configure_target(tessera_viewer_lanes)
target_include_directories(tessera_viewer_lanes PRIVATE ..)
target_link_libraries(tessera_viewer_lanes PRIVATE TBB::tbb PkgConfig::VIEWER_LIBRARIES)

# All but main(), for the benchmark and for users who add shading models.
file(GLOB viewer_sources CONFIGURE_DEPENDS *.cpp panel/*.cpp)
list(FILTER viewer_sources EXCLUDE REGEX "/main\\.cpp$")
add_library(tessera_viewer STATIC ${viewer_sources})
add_library(Tessera::viewer ALIAS tessera_viewer)
set_target_properties(tessera_viewer PROPERTIES EXPORT_NAME viewer)
set_source_files_properties(run_viewer.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
tessera_configure_target(tessera_viewer)
tessera_mark_cold(tessera_viewer)
target_compile_definitions(tessera_viewer PRIVATE TESSERA_VIEWER_FONT="${TESSERA_VIEWER_FONT}")
target_link_libraries(tessera_viewer
    PUBLIC tessera_program PkgConfig::VIEWER_LIBRARIES PRIVATE tessera_viewer_lanes TBB::tbb Threads::Threads)

tessera_add_program(tessera_view tessera-view main.cpp)
target_link_libraries(tessera_view PRIVATE tessera_viewer)

# The demo scene has the same place beside the program in the build tree as after an install.
file(RELATIVE_PATH programs_to_data ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/tessera)
target_compile_definitions(tessera_viewer PRIVATE TESSERA_DEMO_SCENE="${programs_to_data}/assets/demo.json")
cmake_path(SET built_data NORMALIZE ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${programs_to_data})
file(MAKE_DIRECTORY ${built_data})
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/assets ${built_data}/assets SYMBOLIC)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/assets DESTINATION ${CMAKE_INSTALL_DATADIR}/tessera)

add_subdirectory(${PROJECT_SOURCE_DIR}/benchmarks/view ${PROJECT_BINARY_DIR}/benchmarks/view)
if(TESSERA_BUILD_TESTS)
    add_subdirectory(${PROJECT_SOURCE_DIR}/tests/view ${PROJECT_BINARY_DIR}/tests/view)
endif()
