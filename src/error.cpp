#include <tessera/error.hpp>

namespace tessera {

// Defined here so that a shared library and its users agree on one type to catch.
Error::~Error() = default;

Error Error::within(const std::string& place) const {
    return place.empty() ? *this : Error(kind_, place + ": " + what());
}

}  // namespace tessera
