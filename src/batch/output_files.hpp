// What each file of a batch holds.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include <tessera/batch/batch.hpp>
#include <tessera/io/output_kind.hpp>

#include "batch/data_sets/categories.hpp"
#include "batch/data_sets/records.hpp"
#include "batch/name_pattern.hpp"

namespace tessera {

inline constexpr std::string_view standard_output_name = "-";

/// What a frame's files are made from.
struct FrameContent {
    Frame& frame;
    const std::filesystem::path& input;
    /// Among the input's frames.
    std::size_t number;
    /// Empty unless the batch writes a data set.
    const Categories& categories;

    [[nodiscard]] std::filesystem::path name_of(const NamePattern& pattern) const {
        return pattern.name_for(input, number);
    }
    /// The one that was used, with its place and its planes.
    [[nodiscard]] Camera camera() const;
    /// Throws Error if the first frame did not have it.
    [[nodiscard]] const Category& category_of(const InstanceAnnotation& instance) const;
};

struct NamedBytes {
    std::filesystem::path name;
    std::vector<std::byte> bytes;
};

/// Files that come with another, and whose number only that one tells, as a frame's masks do.
struct Companions {
    using Names = std::vector<std::filesystem::path>;

    OutputKind kind;
    /// Each function gets the name of the file that they come with.
    std::function<std::vector<NamedBytes>(const FrameContent&, const std::filesystem::path&)> encode;
    /// That file must be whole.
    std::function<Names(const std::filesystem::path&)> listed_in;
    /// Those on the disk that an earlier job wrote, and this one does not. May be empty.
    std::function<Names(const FrameContent&, const std::filesystem::path&)> left_over;
};

struct OutputFile {
    using Encoder = std::function<std::vector<std::byte>(const FrameContent& content)>;

    NamePattern pattern;
    OutputKind kind;
    /// Which image it holds, if it holds one.
    std::optional<Output> image;
    /// A frame's files are encoded side by side. Each may change the image that it holds, and nothing else.
    Encoder encode;
    /// Written with frame 0 alone.
    bool once_per_input = false;
    /// If given, every frame is encoded, and they are joined into the input's one file.
    std::optional<PictureFormat> animation;
    std::optional<Companions> companions;
    /// What decides its content, besides Batch::job_description.
    std::string job_details;

    [[nodiscard]] bool belongs_to(std::size_t frame) const { return !once_per_input || frame == 0; }
};

/// Files that are joined from the records of all an input's frames: see records.hpp.
struct Index {
    std::vector<NamePattern> names;
    OutputKind kind;
    /// Which of OutputFiles::files are its records.
    std::size_t records;
    std::function<std::unique_ptr<IndexBuilder>()> make_builder;
};

struct OutputFiles {
    /// In the order of writing.
    std::vector<OutputFile> files;
    /// What the renderer must draw for them.
    std::map<Output, PixelFormat> formats;
    bool needs_annotations = false;
    std::vector<Index> indexes;

    void add_image(Output output, const std::string& name, const Batch& batch);
    /// The first colour output, for an index to name. Throws Error unless each frame has a file of it.
    [[nodiscard]] const NamePattern& pictures_for(const std::string& index) const;
    void add_index(const std::vector<std::string>& names, OutputKind kind, const std::string& record_folder,
                   OutputFile::Encoder encode, std::function<std::unique_ptr<IndexBuilder>()> make_builder,
                   std::optional<Companions> companions = {});
};

std::vector<std::byte> bytes_of_text(const std::string& text);

/// Throws Error, naming the file, if its extension does not suit what it is to hold.
OutputFiles choose_output_files(const Batch& batch);

}  // namespace tessera
