#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "io/obj/mtl_parser.hpp"

namespace tessera {

/// The files in one mtllib statement. Spaces both separate names and occur in them, so ".mtl" ends each.
std::vector<std::string> library_names(std::string_view text);

struct FoundMaterials {
    std::vector<MtlEntry> entries;
    /// For each name, an index into `entries`. Names that are spellings of one material share it.
    std::vector<std::size_t> entry_of_name;
};

/// Reads the files that `libraries` (the arguments of mtllib) name, and looks up each of `names` (those of
/// usemtl). What is missing is a warning, and gives an entry that says nothing.
FoundMaterials find_materials(std::span<const std::string> libraries, std::span<const std::string> names,
                              LoadContext& context);

}  // namespace tessera
