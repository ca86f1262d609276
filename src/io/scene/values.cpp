#include "io/scene/values.hpp"

namespace tessera::scene_format {

void fail_unknown_key(const JsonValue& member, const KeyNames& known) {
    member.fail("unknown key; did you mean " + json_string(nearest_name(member.key(), known)) + "?");
}

void read(const JsonValue& value, bool& out) { out = value.boolean(); }
void read(const JsonValue& value, float& out) { out = float(value.number()); }
void read(const JsonValue& value, double& out) { out = value.number(); }
void read(const JsonValue& value, std::string& out) { out = value.text(); }

void read(const JsonValue& value, glm::dmat4& out) {
    const std::size_t size = value.is_list() ? value.list_size() : 0;
    if (size == 16) {
        for (int i = 0; i < 16; ++i) out[i / 4][i % 4] = value.element(i).number();
    } else if ((size == 3 || size == 4) && value.element(0).is_list()) {
        out = glm::dmat4(1);
        for (int y = 0; y < int(size); ++y) {
            const JsonValue row = value.element(y);
            row.expect_numbers(4);
            for (int x = 0; x < 4; ++x) out[x][y] = row.element(x).number();
        }
    } else {
        value.fail_expecting("3 or 4 rows of 4 numbers, or 16 numbers column by column");
    }
    // A numerically inverted matrix is a little off, while a transposed one has its translation here.
    const glm::dvec4 last_row(0, 0, 0, 1);
    for (int x = 0; x < 4; ++x) {
        if (std::abs(out[x][3] - last_row[x]) > 1e-6) {
            value.fail(size == 16 ? "the last row must be 0, 0, 0, 1; 16 numbers are read column by column, "
                                    "so write rows as 4 lists of 4"
                                  : "the last row must be 0, 0, 0, 1; is the matrix transposed?");
        }
        out[x][3] = last_row[x];
    }
}

std::string write(bool value, const Destination&) { return value ? "true" : "false"; }
std::string write(float value, const Destination&) { return json_number(value); }
std::string write(double value, const Destination&) { return json_number(value); }
std::string write(const std::string& value, const Destination&) { return json_string(value); }

std::string write(const glm::dmat4& value, const Destination& destination) {
    std::vector<std::string> rows(4);
    for (int y = 0; y < 4; ++y) rows[y] = write(glm::transpose(value)[y], destination);
    return json_list(rows);
}

std::string write(const std::filesystem::path& file, const Destination& destination) {
    // Only folders are resolved: a link to a model finds its materials beside the link.
    const auto folder =
        std::filesystem::relative(std::filesystem::absolute(file).parent_path(), destination.folder);
    const std::string path = (folder / file.filename()).lexically_normal().generic_string();
    if (valid_utf8(path) != path) throw Error("the path " + json_string(path) + " is not UTF-8");
    return json_string(path);
}

}  // namespace tessera::scene_format
