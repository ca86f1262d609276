#include "batch/name_pattern.hpp"

#include <algorithm>

#include <tessera/error.hpp>

#include "io/formats.hpp"
#include "io/text.hpp"

namespace tessera {
namespace {

/// The stem of "...obj" is "..", which as a folder's name would lead out of the output folder.
std::string as_plain_name(const std::filesystem::path& name) {
    return name == "." || name == ".." ? name.string() + "_" : name.string();
}

/// That of "a.obj.gz" is ".obj.gz".
std::string full_extension(const std::filesystem::path& file) {
    return file.filename().string().substr(without_gzip_extension(file).stem().string().size());
}

}  // namespace

NamePattern::NamePattern(std::string_view text) : pieces_(1) {
    if (text.empty()) throw Error("an output's name is empty");
    for (std::string_view rest = text; !rest.empty();) {
        Piece& piece = pieces_.back();
        if (!rest.starts_with('{') || rest.starts_with("{{")) {
            piece.text += rest.front();
            rest.remove_prefix(rest.starts_with("{{") ? 2 : 1);
            continue;
        }
        const std::string_view field = rest.substr(0, rest.find('}') + 1);
        const bool is_padded = field.size() == 10 && field.starts_with("{frame:0") && is_digit(field[8]);
        piece.field = field == "{name}"                 ? Field::name
                      : field == "{ext}"                ? Field::ext
                      : field == "{parent}"             ? Field::parent
                      : field == "{frame}" || is_padded ? Field::frame
                                                        : Field::none;
        if (piece.field == Field::none) {
            throw Error(std::string(text) +
                        ": the fields of a name are {name}, {ext}, {parent}, {frame} and "
                        "{frame:04}; write {{ for a brace");
        }
        piece.digits = is_padded ? field[8] - '0' : 0;
        rest.remove_prefix(field.size());
        pieces_.emplace_back();
    }
}

std::filesystem::path NamePattern::name_for(const std::filesystem::path& input, std::size_t frame) const {
    std::string name;
    for (const Piece& piece : pieces_) {
        name += piece.text;
        switch (piece.field) {
            case Field::none: break;
            case Field::name: name += as_plain_name(without_gzip_extension(input).stem()); break;
            case Field::ext: name += full_extension(input).erase(0, 1); break;
            case Field::parent:
                name += std::filesystem::absolute(input).lexically_normal().parent_path().filename().string();
                break;
            case Field::frame: {
                const std::string number = std::to_string(frame);
                name.append(std::max(piece.digits, number.size()) - number.size(), '0').append(number);
            }
        }
    }
    return name;
}

bool NamePattern::has_frame() const { return std::ranges::count(pieces_, Field::frame, &Piece::field) > 0; }

}  // namespace tessera
