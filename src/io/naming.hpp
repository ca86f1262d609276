#pragma once

#include <string>

#include <tessera/error.hpp>

namespace tessera {

/// Runs `job`, and puts `name`, unless it is empty, before the message of any Error that it throws.
template <class Job>
auto naming(const std::string& name, const Job& job) {
    try {
        return job();
    } catch (const Error& error) {
        if (name.empty()) throw;
        throw Error(name + ": " + error.what());
    }
}

}  // namespace tessera
