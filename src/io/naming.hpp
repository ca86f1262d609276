// Errors are thrown with only their cause. These add where it happened, on the way out.
#pragma once

#include <string>

#include <tessera/error.hpp>
#include <tessera/io/messages.hpp>

#include "out_of_memory.hpp"

namespace tessera {

/// Runs `job`, and puts `name`, unless it is empty, before the message of any Error that it throws.
template <class Job>
auto naming(const std::string& name, const Job& job) {
    try {
        return job();
    } catch (const Error& error) {
        throw error.within(name);
    }
}

/// The same, for a job that reads the file `name`: a value that is not valid is then the file's fault,
/// a lack of memory becomes an Error, and the message is valid UTF-8 whatever it quotes.
template <class Job>
auto reading(const std::string& name, const Job& job) {
    try {
        return reporting_memory(job);
    } catch (const Error& error) {
        const ErrorKind kind = error.kind() == ErrorKind::misuse ? ErrorKind::bad_file : error.kind();
        throw Error(kind, as_message(error.within(name).what()));
    }
}

}  // namespace tessera
