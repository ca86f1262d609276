#include "batch/data_sets/records.hpp"

#include <algorithm>

#include "batch/output_files.hpp"
#include "io/files.hpp"
#include "io/scene/json_text.hpp"
#include "io/text.hpp"

namespace tessera {
namespace {

std::string joined_on_one_line(char open, const std::vector<std::string>& items, char close) {
    std::string text(1, open);
    for (const std::string& item : items) text.append(&item == items.data() ? "" : ", ").append(item);
    return text + close;
}

}  // namespace

std::vector<std::byte> bytes_of_record(const Record& record) {
    std::string text;
    for (const std::string& line : record) text.append(line).push_back('\n');
    return bytes_of_text(text);
}

Record read_record(const std::filesystem::path& file, std::size_t least_lines) {
    const std::vector<std::byte> bytes = read_file(file);
    Record record;
    for (std::string_view rest = as_text(bytes); !rest.empty();) record.emplace_back(take_line(rest));
    const auto is_piece = [](const std::string& line) {
        return (line.starts_with('{') || line.starts_with('[')) && scene_format::is_json(line);
    };
    if (record.size() < least_lines || !std::ranges::all_of(record, is_piece))
        throw file_error(ErrorKind::output, file,
                         "this record of a frame is damaged; run the batch again with --resume");
    return record;
}

std::string line_list(const std::vector<std::string>& elements) {
    return joined_on_one_line('[', elements, ']');
}

std::string line_object(const std::vector<std::string>& members) {
    return joined_on_one_line('{', members, '}');
}

std::string line_of_numbers(std::initializer_list<double> numbers) {
    std::vector<std::string> elements;
    for (const double number : numbers)
        elements.push_back(scene_format::json_number(number + 0.0));  // No -0.
    return line_list(elements);
}

std::string line_of_integers(std::initializer_list<int> numbers) {
    std::vector<std::string> elements;
    for (const int number : numbers) elements.push_back(std::to_string(number));
    return line_list(elements);
}

std::string line_of_rows(const glm::dmat4& matrix) {
    std::vector<std::string> rows(4);
    for (int y = 0; y < 4; ++y)
        rows[y] = line_of_numbers({matrix[0][y], matrix[1][y], matrix[2][y], matrix[3][y]});
    return line_list(rows);
}

std::string members_of(const std::string& object) { return object.substr(1, object.size() - 2); }

void append_line(std::string& items, const std::string& item) {
    items.append(items.empty() ? "\n" : ",\n").append(item);
}

std::string path_from_index(const std::filesystem::path& index, const std::filesystem::path& file) {
    const auto whole = [](const std::filesystem::path& path) {
        return std::filesystem::absolute(path).lexically_normal();
    };
    return whole(file).lexically_relative(whole(index).parent_path()).generic_string();
}

void remove_output(const std::filesystem::path& file) {
    if (!would_be_replaced(file)) return;
    // Outputs are written through links, so a link stays.
    std::error_code failure;
    const std::filesystem::path target = std::filesystem::canonical(file, failure);
    if (!failure) std::filesystem::remove(target, failure);
    if (failure && failure != std::errc::no_such_file_or_directory)
        throw file_error(ErrorKind::output, file, "cannot replace: " + failure.message());
}

}  // namespace tessera
