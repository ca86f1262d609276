// transforms.json, with the keys of the original NeRF, Instant NGP and Nerfstudio. A record is the kind of
// lens, its numbers, and the frame. A lens that all frames share goes at the top of the file, where every
// reader looks.
#include <tessera/scene/camera_pose.hpp>
#include <tessera/simd/portable_math.hpp>

#include "batch/data_sets/formats.hpp"
#include "io/scene/json_text.hpp"

namespace tessera {
namespace {

using scene_format::json_member;
using scene_format::json_number;
using scene_format::json_string;

std::string nerf_lens(const Camera& camera, int width, int height) {
    const std::optional<Intrinsics> pinhole = intrinsics_of(camera.lens, width, height);
    if (!pinhole) throw Error("transforms.json cannot hold an orthographic camera");
    const auto full_angle = [](int pixels, float focal_length) {
        return json_number(2 * portable::atan2(float(pixels) / 2, focal_length));
    };
    std::vector<std::string> members{
        json_member("camera_angle_x", full_angle(width, pinhole->fx)),
        json_member("camera_angle_y", full_angle(height, pinhole->fy)),
        json_member("fl_x", json_number(pinhole->fx)), json_member("fl_y", json_number(pinhole->fy)),
        // These tools put the top-left corner of the picture at (0, 0), and OpenCV the centre of that pixel.
        json_member("cx", json_number(double(pinhole->cx) + 0.5)),
        json_member("cy", json_number(double(pinhole->cy) + 0.5)), json_member("w", std::to_string(width)),
        json_member("h", std::to_string(height))};

    const Distortion d = camera.distortion.value_or(Distortion{});
    const Distortion held{.k1 = d.k1,
                          .k2 = d.k2,
                          .k3 = d.k3,
                          .k4 = d.fisheye ? d.k4 : 0,
                          .p1 = d.p1,
                          .p2 = d.p2,
                          .fisheye = d.fisheye,
                          .depth_along_rays = d.depth_along_rays};
    if (held != d) throw Error("transforms.json cannot hold rational, thin prism or tilt coefficients");
    for (const auto& [name, value] :
         {std::pair("k1", d.k1), {"k2", d.k2}, {"k3", d.k3}, {"k4", d.k4}, {"p1", d.p1}, {"p2", d.p2}}) {
        if (camera.distortion) members.push_back(json_member(name, json_number(value)));
    }
    return line_object(members);
}

/// The readers that look for transforms_train.json and its like add ".png" themselves.
std::string nerf_picture_path(const std::filesystem::path& index, std::filesystem::path picture) {
    const std::filesystem::path name = index.filename();
    const bool is_split =
        name == "transforms_train.json" || name == "transforms_val.json" || name == "transforms_test.json";
    if (is_split && picture.extension() == ".png") picture.replace_extension();
    return json_string(path_from_index(index, picture));
}

class NerfBuilder final : public IndexBuilder {
public:
    [[nodiscard]] std::size_t least_lines() const override { return 3; }

    void add(std::size_t /*frame*/, const Record& record) override {
        records_.push_back(record);
        shares_lens_ &= record[0] == records_[0][0] && record[1] == records_[0][1];
    }

    std::vector<std::string> finish() override {
        std::string frames;
        for (const Record& record : records_)
            append_line(frames, shares_lens_ ? record[2]
                                             : line_object({members_of(record[2]), members_of(record[0]),
                                                            members_of(record[1])}));
        const std::string lens = shares_lens_ ? members_of(records_[0][1]) + ",\n" : "";
        return {'{' + members_of(records_[0][0]) + ",\n" + lens +
                json_member("frames", '[' + frames + "\n]") + "}\n"};
    }

private:
    std::vector<Record> records_;
    bool shares_lens_ = true;
};

}  // namespace

void add_nerf_files(const Batch& batch, OutputFiles& outputs) {
    const std::string& name = batch.data_set.nerf;
    if (name.empty()) return;
    const NamePattern index(name), pictures = outputs.pictures_for(name);
    const auto depth = batch.images.find(Output::depth);
    const auto depths =
        depth != batch.images.end() ? std::optional(NamePattern(depth->second)) : std::nullopt;
    const auto encode = [=](const FrameContent& content) {
        const Camera camera = content.camera();
        const bool is_fisheye = camera.distortion && camera.distortion->fisheye;
        std::vector<std::string> frame{
            json_member("file_path", nerf_picture_path(content.name_of(index), content.name_of(pictures)))};
        if (depths)
            frame.push_back(
                json_member("depth_file_path",
                            json_string(path_from_index(content.name_of(index), content.name_of(*depths)))));
        frame.push_back(
            json_member("transform_matrix", line_of_rows(camera_to_world(camera, CameraAxes::opengl))));
        return bytes_of_record(
            {line_object({json_member("camera_model", json_string(is_fisheye ? "OPENCV_FISHEYE" : "OPENCV")),
                          json_member("is_fisheye", is_fisheye ? "true" : "false")}),
             nerf_lens(camera, content.frame.scene->width, content.frame.scene->height), line_object(frame)});
    };
    outputs.add_index({name}, OutputKind::nerf, name + ".frames", encode,
                      [] { return std::make_unique<NerfBuilder>(); });
}

}  // namespace tessera
