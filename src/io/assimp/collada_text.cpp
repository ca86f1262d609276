#include "io/assimp/collada_text.hpp"

#include <algorithm>
#include <string_view>

#include <assimp/material.h>

namespace tessera {
namespace {

std::string_view collada_text(const std::vector<std::uint8_t>& file) {
    return {reinterpret_cast<const char*>(file.data()), file.size()};
}

/// assimp 5.2 refuses a <color> whose numbers follow a space, so such spaces move to its end.
void left_align_colors(std::vector<std::uint8_t>& file) {
    const std::string_view text = collada_text(file);
    for (std::size_t at = 0; (at = text.find("<color", at)) != std::string_view::npos;) {
        const std::size_t begin = text.find('>', at);
        at = text.find('<', begin);
        if (at == std::string_view::npos) return;
        std::rotate(&file[begin + 1], &file[text.find_first_not_of(" \t\r\n", begin + 1)], &file[at]);
    }
}

/// assimp gives a mesh that has no material the one whose id sorts first, so a plain one is put there. In a
/// file that binds no materials at all, that first one is the best guess.
void add_default_material(std::vector<std::uint8_t>& file) {
    constexpr std::string_view libraries =
        R"(<library_effects><effect id="!"/></library_effects><library_materials>)"
        R"(<material id="!" name=")" AI_DEFAULT_MATERIAL_NAME R"("><instance_effect url="#!"/></material>)"
        "</library_materials>";
    const std::string_view text = collada_text(file);
    const std::size_t end = text.rfind("</COLLADA");
    if (end == std::string_view::npos || text.rfind("<instance_material") == std::string_view::npos) return;
    file.insert(file.begin() + std::ptrdiff_t(end), libraries.begin(), libraries.end());
}

}  // namespace

void mend_collada(std::vector<std::uint8_t>& file) {
    left_align_colors(file);
    add_default_material(file);
}

}  // namespace tessera
