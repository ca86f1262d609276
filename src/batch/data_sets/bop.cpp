// One scene of a BOP data set: OpenCV's axes, and millimetres. A record is the frame's entry in
// scene_camera.json, and then for each instance its entries in scene_gt.json and scene_gt_info.json.
#include <array>

#include <tessera/io/data_file.hpp>
#include <tessera/io/image_file.hpp>
#include <tessera/scene/camera_pose.hpp>
#include <tessera/scene/lens_model.hpp>

#include "batch/data_sets/formats.hpp"
#include "io/files.hpp"
#include "io/scene/json_text.hpp"
#include "scene/camera_geometry.hpp"

namespace tessera {
namespace {

using scene_format::json_member;
using scene_format::json_number;

std::string row_by_row(const glm::dmat3& m) {
    return line_of_numbers({m[0].x, m[1].x, m[2].x, m[0].y, m[1].y, m[2].y, m[0].z, m[1].z, m[2].z});
}

std::string translation_in_mm(const glm::dmat4& transform, const DataSet& options) {
    const glm::dvec4 mm = transform[3] * options.mm_per_unit;
    return line_of_numbers({mm.x, mm.y, mm.z});
}

/// As a depth sensor does, it gives 0 for what is out of its range.
std::uint32_t depth_steps(float depth, const DataSet& options) {
    const double rounded = depth * (options.mm_per_unit / options.bop_depth_scale) + 0.5;
    return depth > 0 && rounded < 65536 ? std::max(std::uint32_t(rounded), 1U) : 0;
}

std::vector<std::byte> encode_bop_depth(const Image& depth, const DataSet& options) {
    Image steps(depth.width(), depth.height(), PixelFormat::r32u);
    std::ranges::transform(depth.pixels<float>(), steps.pixels<std::uint32_t>().begin(),
                           [&](float value) { return depth_steps(value, options); });
    return encode_png(steps);
}

template <class Test>
std::size_t count_depths(const PixelMask& mask, const Image& depth, const Test& counts) {
    std::size_t count = 0;
    for (const auto& [y, x, length] : mask.runs)
        count += std::ranges::count_if(std::span(&depth.at<float>(x, y), length), counts);
    return count;
}

std::string bop_camera(const FrameContent& content, const DataSet& options) {
    const Camera camera = content.camera();
    const auto k = intrinsics_of(camera.lens, content.frame.scene->width, content.frame.scene->height);
    if (!k) throw Error("BOP cannot hold an orthographic camera");
    const glm::dmat4 pose = world_to_camera(camera, CameraAxes::opencv);
    std::vector<std::string> members{
        json_member("cam_K", line_list({json_number(k->fx), "0", json_number(k->cx), "0", json_number(k->fy),
                                        json_number(k->cy), "0", "0", "1"})),
        json_member("cam_R_w2c", row_by_row(glm::dmat3(pose))),
        json_member("cam_t_w2c", translation_in_mm(pose, options)),
        json_member("depth_scale", json_number(options.bop_depth_scale))};
    if (camera.distortion) {
        std::vector<std::string> coefficients;
        for (const double value : opencv_coefficients(*camera.distortion))
            coefficients.push_back(json_number(value));
        members.push_back(
            json_member(camera.distortion->fisheye ? "fisheye" : "distortion", line_list(coefficients)));
    }
    return line_object(members);
}

/// BOP's poses are rigid, so a category's scale belongs to its model.
std::string bop_pose(const InstanceAnnotation& instance, const Category& category, const DataSet& options) {
    glm::dmat3 rotation(instance.model_to_camera);
    for (int axis = 0; axis < 3; ++axis) rotation[axis] /= category.scale[axis];
    if (!is_rotation(rotation)) {
        throw Error("object " + std::to_string(instance.object) +
                    " is sheared, or has another scale than \"" + category.name +
                    "\" has in the first frame; BOP needs one rigid model for each category");
    }
    return line_object({json_member("cam_R_m2c", row_by_row(rotation)),
                        json_member("cam_t_m2c", translation_in_mm(instance.model_to_camera, options)),
                        json_member("obj_id", std::to_string(instance.category))});
}

std::string bop_info(const InstanceAnnotation& instance, const Image& depth, const DataSet& options) {
    if (count_depths(instance.visible, depth,
                     [&](float value) { return value > 0 && depth_steps(value, options) == 0; }) > 0) {
        throw Error("object " + std::to_string(instance.object) + " is beyond the " +
                    json_number(65535 * options.bop_depth_scale) +
                    " mm that BOP's depth holds; set --mm-per-unit to the scene's unit, or raise "
                    "--bop-depth-scale. If it is scenery, give it \"category\": 0");
    }
    // The BOP toolkit measures a box between the centres of its outermost pixels, and gives none to what is
    // hidden.
    const auto bop_box = [&](const Rect& box) {
        return instance.visible.runs.empty()
                   ? line_of_integers({-1, -1, -1, -1})
                   : line_of_integers({box.x, box.y, box.width - 1, box.height - 1});
    };
    const std::size_t valid =
        count_depths(instance.whole, depth, [&](float value) { return depth_steps(value, options) != 0; });
    return line_object({json_member("bbox_obj", bop_box(instance.whole_box)),
                        json_member("bbox_visib", bop_box(instance.visible.box())),
                        json_member("px_count_all", std::to_string(instance.whole_area)),
                        json_member("px_count_valid", std::to_string(valid)),
                        json_member("px_count_visib", std::to_string(instance.visible.area())),
                        json_member("visib_fract", json_number(instance.visible_fraction()))});
}

Record bop_record(const FrameContent& content, const DataSet& options) {
    Record record{bop_camera(content, options)};
    for (const InstanceAnnotation& instance : content.frame.annotations) {
        record.push_back(bop_pose(instance, content.category_of(instance), options));
        record.push_back(bop_info(instance, content.frame[Output::depth], options));
    }
    return record;
}

/// The whole and the visible mask of one of the instances in a record.
std::array<std::filesystem::path, 2> mask_files(const std::filesystem::path& record, std::size_t instance) {
    const std::filesystem::path scene = record.parent_path().parent_path();
    const std::string name = record.stem().string() + '_' + six_digits(instance) + ".png";
    return {scene / "mask" / name, scene / "mask_visib" / name};
}

Companions bop_masks() {
    const auto encode = [](const FrameContent& content, const std::filesystem::path& record) {
        std::vector<NamedBytes> files;
        for (const InstanceAnnotation& instance : content.frame.annotations) {
            const auto [whole, visible] = mask_files(record, files.size() / 2);
            files.push_back({whole, encode_mask_png(instance.whole)});
            files.push_back({visible, encode_mask_png(instance.visible)});
        }
        return files;
    };
    const auto listed_in = [](const std::filesystem::path& record) {
        std::vector<std::filesystem::path> files;
        for (std::size_t i = 0, count = read_record(record, 1).size() / 2; i < count; ++i)
            std::ranges::copy(mask_files(record, i), std::back_inserter(files));
        return files;
    };
    const auto left_over = [](const FrameContent& content, const std::filesystem::path& record) {
        std::vector<std::filesystem::path> files;
        for (std::size_t i = content.frame.annotations.size();
             std::ranges::any_of(mask_files(record, i), would_be_replaced); ++i)
            std::ranges::copy(mask_files(record, i), std::back_inserter(files));
        // The last go first, so that a run that is killed leaves no gap to hide the others behind.
        std::ranges::reverse(files);
        return files;
    };
    return {OutputKind::png, encode, listed_in, left_over};
}

class BopBuilder final : public IndexBuilder {
public:
    [[nodiscard]] std::size_t least_lines() const override { return 1; }

    void add(std::size_t frame, const Record& record) override {
        std::vector<std::string> poses, infos;
        for (std::size_t line = 1; line < record.size(); ++line)
            (line % 2 == 1 ? poses : infos).push_back(record[line]);
        const std::array entries{record[0], line_list(poses), line_list(infos)};
        for (std::size_t i = 0; i < entries.size(); ++i)
            append_line(texts_[i], json_member(std::to_string(frame), entries[i]));
    }

    std::vector<std::string> finish() override {
        for (std::string& text : texts_) text.insert(0, "{").append("\n}\n");
        return std::move(texts_);
    }

private:
    std::vector<std::string> texts_{3};
};

/// Whether the batch's own pictures go into the scene's rgb folder, as they do to be JPEG files. Throws Error
/// if BOP's readers would not find them there.
bool writes_bop_pictures(const Batch& batch) {
    const auto picture = batch.images.find(Output::color);
    if (picture == batch.images.end()) return false;
    const std::string in_scene = path_from_index(batch.data_set.bop + "/index", picture->second);
    if (!in_scene.starts_with("rgb/")) return false;
    const std::filesystem::path first = NamePattern(in_scene).name_for("input", 0);
    if (first != "rgb/000000.png" && first != "rgb/000000.jpg")
        throw Error(picture->second + ": BOP's pictures must be named {frame:06}.png or {frame:06}.jpg");
    return true;
}

}  // namespace

void add_bop_files(const Batch& batch, OutputFiles& outputs) {
    const DataSet& options = batch.data_set;
    if (options.bop.empty()) return;
    outputs.needs_annotations = true;
    const std::string& folder = options.bop;

    if (!writes_bop_pictures(batch)) outputs.add_image(Output::color, folder + "/rgb/{frame:06}.png", batch);
    outputs.formats[Output::depth] = PixelFormat::r32f;
    outputs.files.push_back({NamePattern(folder + "/depth/{frame:06}.png"),
                             OutputKind::png,
                             {},
                             [&options](const FrameContent& content) {
                                 return encode_bop_depth(content.frame[Output::depth], options);
                             }});
    outputs.add_index(
        {folder + "/scene_camera.json", folder + "/scene_gt.json", folder + "/scene_gt_info.json"},
        OutputKind::bop, folder + "/scene.frames",
        [&options](const FrameContent& content) { return bytes_of_record(bop_record(content, options)); },
        [] { return std::make_unique<BopBuilder>(); }, bop_masks());
}

}  // namespace tessera
