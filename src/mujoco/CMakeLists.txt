# Only the Python package draws MuJoCo's scenes, so this is a library of its own.
set(TESSERA_INCLUDE_DIRS $<TARGET_PROPERTY:tessera,INTERFACE_INCLUDE_DIRECTORIES>)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
tessera_add_objects(tessera_mujoco_plain ${sources})
tessera_add_part(mujoco_lanes LANES FOLDERS lanes)

add_library(tessera_mujoco STATIC $<TARGET_OBJECTS:tessera_mujoco_plain>)
target_link_libraries(tessera_mujoco PRIVATE tessera hwy::hwy TBB::tbb)
tessera_join_instruction_sets(tessera_mujoco lanes tessera_mujoco_lanes)
