# assimp runs in a program of its own, so the library does not link it.
add_executable(tessera_importer animations.cpp collada_text.cpp confinement.cpp fbx_skins.cpp
    main.cpp materials.cpp meshes.cpp nodes.cpp)
tessera_configure_target(tessera_importer)
target_include_directories(tessera_importer PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(tessera_importer PRIVATE glm::glm PkgConfig::ASSIMP)
set_target_properties(tessera_importer PROPERTIES OUTPUT_NAME tessera-import INSTALL_RPATH_USE_LINK_PATH ON)
target_compile_options(tessera_importer PRIVATE $<$<CONFIG:Release>:-O2>)
if(TESSERA_SANITIZE)
    # A sanitizer's runtime cannot work within the program's limits.
    set_target_properties(tessera_importer PROPERTIES LINK_OPTIONS "")
    target_compile_options(tessera_importer PRIVATE -fno-sanitize=all)
endif()
add_dependencies(tessera tessera_importer)

# Whatever links the library gets the program's folder into its run path, where the library looks for it.
# Tessera's own programs lie beside it, and need none.
set(lies_elsewhere $<NOT:$<STREQUAL:$<TARGET_PROPERTY:RUNTIME_OUTPUT_DIRECTORY>,${CMAKE_RUNTIME_OUTPUT_DIRECTORY}>>)
target_link_options(tessera INTERFACE "$<BUILD_INTERFACE:$<${lies_elsewhere}:LINKER:-rpath,${CMAKE_RUNTIME_OUTPUT_DIRECTORY}>>")
if(NOT BUILD_SHARED_LIBS)
    target_link_options(tessera INTERFACE $<INSTALL_INTERFACE:LINKER:-rpath,$<INSTALL_PREFIX>/${TESSERA_IMPORTER_FOLDER}>)
endif()
