#include "regression/record.hpp"

#include <set>

#include <tessera/scene/counts.hpp>
#include <tessera/scene/framing.hpp>

#include "batch/placed_camera.hpp"
#include "io/scene/json_file.hpp"
#include "io/scene/scene_keys.hpp"
#include "regression/views.hpp"

namespace tessera {

namespace scene_format {

static const Table<Tolerance>& keys_of(Tag<Tolerance>) {
    static const Table<Tolerance> table = {
        key("min_psnr", &Tolerance::min_psnr, non_negative),
        key("max_difference", &Tolerance::max_difference, non_negative),
        key("max_share", &Tolerance::max_share, zero_to_one),
    };
    return table;
}

static const Table<RecordedClip>& keys_of(Tag<RecordedClip>) {
    static const Table<RecordedClip> table = {
        required_key("name", &RecordedClip::name),
        required_key("seconds", &RecordedClip::seconds),
        required_key("channels", &RecordedClip::channels),
        required_key("bounds", &RecordedClip::bounds),
    };
    return table;
}

static const Table<TestRecord>& keys_of(Tag<TestRecord>) {
    static const Table<TestRecord> table = {
        key("version", &TestRecord::version), key("tolerance", &TestRecord::tolerance),
        key("options", &TestRecord::options), key("camera", &TestRecord::camera),
        key("bounds", &TestRecord::bounds),   key("counts", &TestRecord::counts),
        key("clips", &TestRecord::clips),     key("names", &TestRecord::names),
    };
    return table;
}

}  // namespace scene_format

namespace {

std::optional<WorldBounds> box_around(const Scene& scene) {
    const WorldBounds bounds = scene_bounds(scene);
    return bounds.empty() ? std::nullopt : std::optional(bounds);
}

/// Sorted, each once, and spelled as the file will spell them.
template <class Named>
std::vector<std::string> names_among(const std::vector<Named>& things) {
    std::set<std::string> names;
    for (const Named& thing : things) {
        if (!thing.name.empty()) names.insert(scene_format::valid_utf8(thing.name));
    }
    return {names.begin(), names.end()};
}

std::size_t vertices_in_file(const Part& part) {
    return part.mesh.vertex_count() - (part.generated_tangents ? part.generated_tangents->added_vertices : 0);
}

void count_unseen(const Model& model, std::map<std::string, std::uint64_t>& counts) {
    const auto count = [&](const char* name, const auto& things, const auto& amount_in) {
        std::uint64_t& total = counts[name];
        for (const auto& thing : things) total += amount_in(thing);
    };
    count("cameras", model.nodes, [](const Node& node) { return node.camera ? 1 : 0; });
    count("lights", model.nodes, [](const Node& node) { return node.light ? 1 : 0; });
    count("joints", model.skins, [](const Skin& skin) { return skin.joints.size(); });
    count("morph_targets", model.parts, [](const Part& part) { return part.morph_targets.size(); });
    count("skinned_vertices", model.parts,
          [](const Part& part) { return part.joint_weights.empty() ? 0 : vertices_in_file(part); });
    count("uvs", model.parts, [](const Part& part) {
        const std::size_t sets = (part.mesh.uvs().empty() ? 0 : 1) + (part.mesh.second_uvs().empty() ? 0 : 1);
        return sets * vertices_in_file(part);
    });
    count("vertex_colors", model.parts,
          [](const Part& part) { return part.mesh.has_colors() ? vertices_in_file(part) : 0; });
}

}  // namespace

TestRecord record_of(const Scene& scene) {
    TestRecord record{.version = TestRecord::newest_version};
    record.camera = placed_camera(scene);
    record.bounds = box_around(scene);
    for (const auto& [name, count] : count_scene(scene).by_name()) record.counts.emplace(name, count);
    return record;
}

void record_model(const Scene& scene, TestRecord& record) {
    const Model& model = *scene.objects.at(0).model;
    count_unseen(model, record.counts);
    record.names = {{"materials", names_among(model.materials)}, {"nodes", names_among(model.nodes)}};
    for (std::size_t index = 0; index < model.clips.size(); ++index) {
        const Clip& clip = model.clips[index];
        RecordedClip recorded{scene_format::valid_utf8(clip.name), clip.duration(), clip.channels.size()};
        for (const float moment : clip_moments)
            recorded.bounds.push_back(box_around(during_clip(scene, index, moment)));
        record.clips.push_back(std::move(recorded));
    }
}

TestRecord load_record(const std::filesystem::path& file) {
    TestRecord record;
    scene_format::read_json_file(file, [&](const scene_format::JsonValue& root) {
        // First, since a newer record may well have keys that this version does not know.
        if (const auto value = root.find("version", {.low = 1})) read(*value, record.version);
        if (record.version > TestRecord::newest_version) {
            throw Error("the record is version " + std::to_string(record.version) +
                        ", and this Tessera reads up to version " +
                        std::to_string(TestRecord::newest_version));
        }
        read(root, record);
    });
    return record;
}

void save_record(const TestRecord& record, const std::filesystem::path& file) {
    scene_format::write_json_file(file, write(record, scene_format::Destination{}));
}

}  // namespace tessera
