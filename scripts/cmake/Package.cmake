# The Debian package. scripts/make-deb configures a build that suits it.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME tessera)
set(CPACK_PACKAGE_CONTACT "The Tessera project" CACHE STRING "The Maintainer field of the .deb")
set(CPACK_PACKAGE_DESCRIPTION "Draws glTF, OBJ, FBX, STL and other models without a GPU, with the same bytes on every
machine. Holds the command line, the viewer, and the C++ library with its headers.
On x86-64 it needs a CPU with AVX2.")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
# The viewer's font, and the headers that the library's own include.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "fonts-dejavu-core, libglm-dev, libhwy-dev")

include(CPack)
