// From input files to output files: all that `tessera render` does.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <tessera/batch/sequence.hpp>
#include <tessera/error.hpp>
#include <tessera/io/load_options.hpp>
#include <tessera/io/picture_file.hpp>
#include <tessera/scene/camera_pose.hpp>

#pragma GCC visibility push(default)
namespace tessera {

/// The most files that one batch may write, over all its shards.
inline constexpr std::size_t max_batch_files = std::size_t{1} << 23;

/// Frames a second, where nothing else says.
inline constexpr double default_frame_rate = 30;

/// One of `count` consecutive runs of a batch's frames, whose lengths differ by at most one.
struct Shard {
    std::size_t index = 0;
    std::size_t count = 1;
};

/// Files that describe all of an input's frames, for training. An empty name asks for none. Names may hold
/// the fields of an input, but not {frame}. docs/data-sets.md says what each holds.
struct DataSet {
    /// A JSON file of COCO's instance annotations, for the pictures that the batch writes.
    std::string coco;
    /// The folder of one BOP scene, with its pictures, depths, masks and JSON files.
    std::string bop;
    /// The folder for the models that its poses refer to.
    std::string bop_models;
    /// NeRF's transforms.json, for the pictures that the batch writes.
    std::string nerf;
    /// For BOP: the millimetres in one scene unit, and in one step of a depth picture.
    double mm_per_unit = 1000;
    double bop_depth_scale = 1;

    [[nodiscard]] bool empty() const {
        return coco.empty() && bop.empty() && bop_models.empty() && nerf.empty();
    }
};

/// Output names may hold {name}, {ext} and {parent} (an input's stem, extension and folder name) and {frame},
/// or {frame:04} for four digits. Missing folders are created. "-" is standard output, which gets the
/// frames in order. A GIF or WebP file without {frame} holds all of an input's frames, as an animation.
struct Batch {
    /// Models and scene files.
    std::vector<std::filesystem::path> inputs;
    /// Files that the caller reads, such as for `adjust`. No output may replace them, or what an input reads.
    std::vector<std::filesystem::path> other_inputs;
    /// Without a cache in these, the batch makes one with the default budget.
    LoadOptions load;
    /// Changes each scene once it is loaded. Several threads may call it at once.
    std::function<void(Scene& scene)> adjust;
    Sequence sequence;

    /// The name of each image to write. Its extension chooses the format.
    std::map<Output, std::string> images;
    /// The names of JSON files for the camera used and for what each id stands for; empty for none.
    /// Without {frame}, the table is written once for each input.
    std::string camera_file;
    std::string id_table_file;
    /// Gives normals in the camera's space rather than the world's.
    std::optional<CameraAxes> normal_axes;
    /// Steps of a depth PNG in one scene unit: millimetres, if the unit is a metre.
    double depth_scale = 1000;
    /// Of JPEG and WebP files: see encode_picture.
    int image_quality = default_image_quality;
    /// How fast an animated file plays. By default, a clip plays at its own speed.
    std::optional<double> frames_per_second;

    Shard shard;
    /// Keeps each frame whose files are whole, and are what this batch would write.
    bool resume = false;
    /// Any text that changes whenever `load`, `adjust`, `sequence` or the outputs' options do. Files are
    /// stamped with it, so that `resume` knows them. Without it, `resume` draws each frame again to compare.
    std::string job_description;
    /// The most frames or inputs under way at once; 0 chooses by threads and size.
    int jobs = 0;

    /// These, and the callbacks of `load`, are called one at a time, from any thread.
    std::function<void(std::size_t frames_done, std::size_t frames)> on_progress;
    /// Receives why an input failed. Its later frames are dropped, and the other inputs go on.
    std::function<void(const std::string& message)> on_error;
    /// Receives each file named "-", which needs it.
    std::function<void(std::span<const std::byte> bytes)> on_standard_output;

    DataSet data_set;
    /// If set, it stands in for the one input, which is then only a name. With a `job_description`, that must
    /// change whenever the scene does.
    std::shared_ptr<const Scene> scene;
    /// As on_progress, but many times within each photo, with those under way counted by their share.
    std::function<void(double frames_done, std::size_t frames)> on_photo_progress;
};

struct BatchResult {
    std::size_t frames_written = 0;
    /// Those that `resume` kept.
    std::size_t frames_skipped = 0;
    /// One message for each input that failed, in their order; `resume` puts unfinished inputs first.
    std::vector<std::string> errors;
    /// A data set's files that were not written, since other shards have frames to finish. The last one
    /// writes them.
    std::vector<std::filesystem::path> files_awaiting_shards;
    /// One for each of `errors`.
    std::vector<ErrorKind> error_kinds;
};

/// Works in the caller's TBB arena. Each file appears whole or not at all. An input fails if one of its
/// outputs would replace a file that any input of any shard names. Throws Error, before anything is rendered,
/// if names collide or a file could not be written or holds another kind of thing.
BatchResult run_batch(const Batch& batch);

}  // namespace tessera
#pragma GCC visibility pop
