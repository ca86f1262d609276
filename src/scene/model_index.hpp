#pragma once

#include <cstddef>
#include <string>

#include <tessera/error.hpp>

namespace tessera {

/// A Model is plain data, which a program may have filled in wrongly.
inline void check_model_index(std::size_t index, std::size_t count, const char* what) {
    if (index >= count) {
        throw Error("the model has no " + std::string(what) + " " + std::to_string(index) + "; it has " +
                    std::to_string(count));
    }
}

}  // namespace tessera
