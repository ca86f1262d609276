#include <tessera/error.hpp>

namespace tessera {

// Defined here so that a shared library and its users agree on one type to catch.
Error::~Error() = default;

}  // namespace tessera
