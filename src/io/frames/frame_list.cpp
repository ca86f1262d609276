// A frame is read as a setting is, onto a copy of the scene. So it may hold any key, and keeps what it leaves
// out.
#include <algorithm>
#include <set>

#include <tessera/io/frame_list.hpp>

#include "io/files.hpp"
#include "io/naming.hpp"
#include "io/scene/json_file.hpp"
#include "io/scene/scene_assets.hpp"
#include "io/scene/scene_keys.hpp"
#include "io/text.hpp"
#include "io/text_file.hpp"

namespace tessera {
namespace {

using scene_format::JsonValue;
using scene_format::SceneAssets;

/// A data set's categories and models are those of the scene.
void check_objects_stay(const JsonValue& frame) {
    const auto objects = frame.find("objects");
    if (!objects) return;
    if (!objects->is_object())
        objects->fail_expecting(R"(changes by name or index, as in {"mug": {"translate": [0, 1, 0]}})");
    objects->for_each_member([](const JsonValue& changes) {
        for (const std::string_view key : {"model", "up", "name", "category"}) {
            if (const auto value = changes.find(key))
                value->fail("a frame cannot change this; put every object in the scene, and set \"visible\"");
        }
    });
}

void collect_texts(const JsonValue& value, std::set<std::string>& texts) {
    if (value.is_text()) texts.insert(value.text());
    if (value.is_object())
        value.for_each_member([&](const JsonValue& member) { collect_texts(member, texts); });
    for (std::size_t i = 0; value.is_list() && i < value.list_size(); ++i)
        collect_texts(value.element(i), texts);
}

class FrameDocument {
public:
    FrameDocument(std::string_view text, std::filesystem::path folder, std::string name,
                  const LoadOptions& options)
        : document_(scene_format::parse_json(text)),
          folder_(std::move(folder)),
          name_(std::move(name)),
          options_(options) {
        if (options_.cache == nullptr) options_.cache = &own_cache_;
        options_.on_progress = nullptr;
    }

    /// Only a scene tells which keys are paths, so any text that names a file counts.
    void describe(FrameList& list) const {
        SceneAssets assets(folder_, options_);
        const JsonValue root(*document_, assets);
        if (!root.is_list()) root.fail_expecting("a list of frames");
        list.count = root.list_size();
        if (list.count == 0) root.fail("the list of frames is empty");
        std::set<std::string> texts;
        collect_texts(root, texts);
        for (std::string text : texts) {
            std::ranges::replace(text, '\\', '/');
            if (identity_of(folder_ / text)) list.files.push_back(folder_ / text);
        }
    }

    void rehearse(std::size_t index, Scene& scene) const {
        reading(name_, [&] {
            SceneAssets assets(folder_, options_);
            read_frame(index, assets, scene);
            for (const std::filesystem::path& file : assets.files()) {
                if (!options_.read_file && !identity_of(file))
                    throw Error('[' + std::to_string(index) + "]: there is no file " + file.string());
            }
        });
    }

    /// It reads the frame twice: see SceneAssets.
    void apply(std::size_t index, Scene& scene) const {
        reading(name_, [&] {
            SceneAssets assets(folder_, options_);
            Scene first_reading = scene;
            read_frame(index, assets, first_reading);
            assets.load();
            read_frame(index, assets, scene);
        });
    }

private:
    void read_frame(std::size_t index, SceneAssets& assets, Scene& scene) const {
        const JsonValue root(*document_, assets, /*is_setting=*/true);
        if (index >= root.list_size()) throw Error("there is no frame " + std::to_string(index));
        const JsonValue frame = root.element(index);
        check_objects_stay(frame);
        read(frame, scene);
        const auto camera = frame.find("camera");
        if (camera && scene.camera) camera->blame([&] { scene_format::check_camera(*scene.camera); });
    }

    scene_format::JsonDocument document_;
    std::filesystem::path folder_;
    std::string name_;
    AssetCache own_cache_;
    LoadOptions options_;
};

FrameList frame_list_of(std::string_view text, const std::filesystem::path& folder, const std::string& name,
                        const LoadOptions& options) {
    return reading(name, [&] {
        const auto document = std::make_shared<FrameDocument>(text, folder, name, options);
        FrameList list{.apply = std::bind_front(&FrameDocument::apply, document),
                       .rehearse = std::bind_front(&FrameDocument::rehearse, document)};
        document->describe(list);
        return list;
    });
}

/// Each value stays on its line, so that a message about its syntax gives the right one.
std::string list_of_lines(std::string_view text) {
    if (text.starts_with(utf8_mark)) text.remove_prefix(utf8_mark.size());
    std::string list = "[";
    for (bool is_first = true; !text.empty(); list += '\n') {
        const std::string_view line = trimmed(take_line(text));
        if (!line.empty()) list.append(std::exchange(is_first, false) ? "" : ",").append(line);
    }
    return list + ']';
}

}  // namespace

FrameList load_frame_list(const std::filesystem::path& file, const LoadOptions& options) try {
    const std::vector<std::byte> bytes = scene_format::read_json_bytes(file, options);
    const bool has_lines = is_keyword(file.extension().string(), ".jsonl") && !is_utf16(as_text(bytes));
    FrameList list = frame_list_of(has_lines ? list_of_lines(as_text(bytes)) : as_text(bytes),
                                   file.parent_path(), file.string(), options);
    list.files.push_back(file);
    return list;
} catch (const std::bad_alloc&) {
    throw out_of_memory();
}

FrameList parse_frame_list(std::string_view text, const std::filesystem::path& folder,
                           const LoadOptions& options) {
    return frame_list_of(text, folder, {}, options);
}

}  // namespace tessera
