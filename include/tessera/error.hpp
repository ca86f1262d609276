#pragma once

#include <stdexcept>

namespace tessera {

/// What the library throws for bad input or misuse. The message names the cause, and any file involved.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
    Error(const Error&) = default;
    Error& operator=(const Error&) = default;
    ~Error() override;
};

}  // namespace tessera
