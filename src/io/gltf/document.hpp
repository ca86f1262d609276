#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "io/file_piece.hpp"
#include "io/gltf/budget.hpp"
#include "io/gltf/value.hpp"
#include "io/load_context.hpp"
#include "io/naming.hpp"

namespace tessera::gltf {

/// A file's JSON. Every index in it is in range, and every list of fixed length is whole. Nothing is yet
/// known about the binary data.
struct Document {
    JsonTree json;
    std::optional<FilePiece> binary_chunk;

    Value operator[](std::string_view key) const { return Value(json.root())[key]; }
};

/// Throws Error for bad JSON, another version of glTF, or a required extension that Tessera lacks.
Document parse_document(const InputFile& file, Budget& budget, LoadContext& context);

/// Runs `job`, and puts the name of a part of the file, such as "mesh 3", before the cause of an Error.
template <class Job>
auto within(const char* part, std::size_t index, const Job& job) {
    try {
        return job();
    } catch (const Error& error) {
        throw error.within(std::string(part) + " " + std::to_string(index));
    }
}

}  // namespace tessera::gltf
