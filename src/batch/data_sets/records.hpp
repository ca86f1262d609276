// A data set has index files, such as COCO's, that describe all its frames, though shards draw those apart
// and a run may be cut short. So each frame leaves a record: a few lines, each a piece of JSON. Whichever run
// finds all the records there joins them into the index.
//
// A frame's record, and the index, are removed before its pictures change, and the record is written after
// them. An index that exists is therefore whole, and true of the pictures beside it.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

#include <glm/mat4x4.hpp>

namespace tessera {

using Record = std::vector<std::string>;

std::vector<std::byte> bytes_of_record(const Record& record);
/// Throws Error, naming the file, unless it has at least that many lines, and each is JSON.
Record read_record(const std::filesystem::path& file, std::size_t least_lines);

/// The texts of some index files, built up frame by frame.
class IndexBuilder {
public:
    virtual ~IndexBuilder() = default;
    [[nodiscard]] virtual std::size_t least_lines() const = 0;
    /// Frames come in order, from 0.
    virtual void add(std::size_t frame, const Record& record) = 0;
    virtual std::vector<std::string> finish() = 0;
};

/// JSON on one line, as a record needs it.
std::string line_list(const std::vector<std::string>& elements);
std::string line_object(const std::vector<std::string>& members);
std::string line_of_numbers(std::initializer_list<double> numbers);
std::string line_of_integers(std::initializer_list<int> numbers);
/// Four rows of four.
std::string line_of_rows(const glm::dmat4& matrix);
/// What stands between the braces of an object.
std::string members_of(const std::string& object);
/// Adds one to the items of a list or object that has one on each line.
void append_line(std::string& items, const std::string& item);

/// How an index names a file: from its own folder.
std::string path_from_index(const std::filesystem::path& index, const std::filesystem::path& file);

/// Throws Error, naming the file, if it is there and stays.
void remove_output(const std::filesystem::path& file);

}  // namespace tessera
