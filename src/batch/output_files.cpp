#include "batch/output_files.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <tessera/error.hpp>
#include <tessera/io/camera_file.hpp>
#include <tessera/io/data_file.hpp>
#include <tessera/io/image_file.hpp>
#include <tessera/render/renderer.hpp>
#include <tessera/scene/framing.hpp>
#include <tessera/scene/ids.hpp>

#include "batch/data_sets/formats.hpp"
#include "io/scene/json_text.hpp"

namespace tessera {
namespace {

using Bytes = std::vector<std::byte>;

/// The usual colouring, (n + 1) / 2, and see-through where there is no surface.
Bytes encode_normals_png(const Image& normals) {
    Image picture(normals.width(), normals.height(), PixelFormat::rgba8);
    std::ranges::transform(normals.pixels<glm::vec4>(), picture.pixels().begin(),
                           [](const glm::vec3& normal) {
                               if (normal == glm::vec3(0)) return Rgba8(0);
                               return Rgba8(glm::clamp(normal * 127.5f + 128.f, 0.f, 255.f), 255);
                           });
    return encode_png(picture);
}

struct Encoding {
    Output output;
    std::string_view extension;
    PixelFormat format;
    Bytes (*encode)(const Image& image, const Batch& batch);
};

Bytes as_png(const Image& image, const Batch&) { return encode_png(image); }
template <PictureFormat format>
Bytes as_picture(const Image& image, const Batch& batch) {
    return encode_picture(image, format, batch.image_quality);
}
Bytes as_png16(const Image& image, const Batch&) { return encode_png16(image); }
Bytes as_depth_png(const Image& image, const Batch& batch) { return encode_png16(image, batch.depth_scale); }
Bytes as_normals_png(const Image& image, const Batch&) { return encode_normals_png(image); }
template <int channels>
Bytes as_npy(const Image& image, const Batch&) {
    return encode_npy(image, channels);
}
template <char... channels>
Bytes as_exr(const Image& image, const Batch&) {
    return encode_exr(image, std::string{channels...});
}

/// An output's first row serves names with no extension. EXR depth is in Y, since OpenCV misreads a lone Z.
constexpr auto encodings = std::to_array<Encoding>({
    {Output::color, ".png", PixelFormat::srgb8, as_png},
    {Output::color, ".jpg", PixelFormat::srgb8, as_picture<PictureFormat::jpeg>},
    {Output::color, ".jpeg", PixelFormat::srgb8, as_picture<PictureFormat::jpeg>},
    {Output::color, ".webp", PixelFormat::srgb8, as_picture<PictureFormat::webp>},
    {Output::color, ".gif", PixelFormat::srgb8, as_picture<PictureFormat::gif>},
    {Output::color, ".npy", PixelFormat::srgb8, as_npy<4>},
    {Output::color, ".exr", PixelFormat::rgba32f, as_exr<'R', 'G', 'B', 'A'>},
    {Output::depth, ".npy", PixelFormat::r32f, as_npy<1>},
    {Output::depth, ".exr", PixelFormat::r32f, as_exr<'Y'>},
    {Output::depth, ".png", PixelFormat::r32f, as_depth_png},
    {Output::normals, ".npy", PixelFormat::rgba32f, as_npy<3>},
    {Output::normals, ".exr", PixelFormat::rgba32f, as_exr<'R', 'G', 'B'>},
    {Output::normals, ".png", PixelFormat::rgba32f, as_normals_png},
    {Output::uvs, ".npy", PixelFormat::rgba32f, as_npy<2>},
    {Output::uvs, ".exr", PixelFormat::rgba32f, as_exr<'R', 'G'>},
    {Output::albedo, ".npy", PixelFormat::rgba32f, as_npy<3>},
    {Output::albedo, ".exr", PixelFormat::rgba32f, as_exr<'R', 'G', 'B'>},
    {Output::albedo, ".png", PixelFormat::srgb8, as_png},
    {Output::ids, ".npy", PixelFormat::r32u, as_npy<1>},
    {Output::ids, ".exr", PixelFormat::r32u, as_exr<'Y'>},
    {Output::ids, ".png", PixelFormat::r32u, as_png16},
    {Output::triangles, ".npy", PixelFormat::r32u, as_npy<1>},
    {Output::triangles, ".exr", PixelFormat::r32u, as_exr<'Y'>},
    {Output::triangles, ".png", PixelFormat::r32u, as_png16},
});

const Encoding& encoding_for(Output output, const std::string& name) {
    const std::string extension = format_extension(name);
    std::string offered;
    for (const Encoding& encoding : encodings) {
        if (encoding.output != output) continue;
        if (extension.empty() || extension == encoding.extension) return encoding;
        offered.append(offered.empty() ? "" : " or ").append(encoding.extension);
    }
    const bool is_video = extension == ".mp4" || extension == ".webm" || extension == ".mov";
    throw Error(name + ": this output cannot be written as " + extension + "; use " + offered +
                (is_video ? ". For a video, pipe -o - into ffmpeg" : ""));
}

OutputKind kind_of(const Encoding& encoding) {
    using enum OutputKind;
    const std::map<std::string_view, OutputKind> kinds{{".png", png},   {".jpg", jpeg}, {".jpeg", jpeg},
                                                       {".webp", webp}, {".gif", gif},  {".exr", exr},
                                                       {".npy", npy}};
    return kinds.at(encoding.extension);
}

/// Several frames under one name make an animation, where the format allows.
void join_frames_if_possible(OutputFile& file, const Sequence& sequence) {
    if (sequence.frame_count() == 1 || file.pattern.has_frame()) return;
    if (file.kind == OutputKind::gif) file.animation = PictureFormat::gif;
    if (file.kind == OutputKind::webp) file.animation = PictureFormat::webp;
    file.once_per_input = file.animation.has_value();
}

std::string describe_ids(const Scene& scene) {
    using namespace scene_format;
    std::vector<std::string> rows;
    for (const IdEntry& entry : id_table(scene)) {
        const Object& object = scene.objects[entry.object];
        std::vector<std::string> members = {
            json_member("id", std::to_string(entry.id)),
            json_member("object", std::to_string(entry.object)),
            json_member("instance", std::to_string(entry.instance)),
            json_member("name", json_string(name_of(object))),
        };
        if (entry.node)
            members.push_back(json_member("node", json_string(object.model->nodes[*entry.node].name)));
        rows.push_back(json_object(members));
    }
    return json_list(rows) + '\n';
}

void add_data_set_files(const Batch& batch, OutputFiles& outputs) {
    const DataSet& options = batch.data_set;
    for (const std::string& name : {options.coco, options.bop, options.bop_models, options.nerf}) {
        if (name == standard_output_name || (!name.empty() && NamePattern(name).has_frame()))
            throw Error(name +
                        ": this describes all the frames, so it needs a name on the disk, without {frame}");
    }
    if (!std::isnormal(options.mm_per_unit / options.bop_depth_scale) || options.mm_per_unit < 0 ||
        options.bop_depth_scale < 0)
        throw Error("mm_per_unit and bop_depth_scale must be positive numbers");
    add_bop_files(batch, outputs);
    add_bop_model_files(batch, outputs);
    add_coco_files(batch, outputs);
    add_nerf_files(batch, outputs);
    // Records name the pictures.
    for (const Index& index : outputs.indexes) {
        OutputFile& records = outputs.files[index.records];
        for (const OutputFile& file : outputs.files) {
            if (file.image)
                records.job_details +=
                    path_from_index(records.pattern.name_for("input", 0), file.pattern.name_for("input", 0));
        }
    }
}

}  // namespace

Bytes bytes_of_text(const std::string& text) {
    const auto bytes = std::as_bytes(std::span(text));
    return {bytes.begin(), bytes.end()};
}

Camera FrameContent::camera() const {
    const Scene& scene = *frame.scene;
    if (frame.images.empty()) return resolve_camera(scene, scene.width, scene.height);
    return resolve_camera(scene, frame.renderer->stage(), scene.width, scene.height);
}

const Category& FrameContent::category_of(const InstanceAnnotation& instance) const {
    const auto found = categories.find(instance.category);
    if (found == categories.end())
        throw Error("no object of the first frame has the category " + std::to_string(instance.category));
    return found->second;
}

void OutputFiles::add_image(Output output, const std::string& name, const Batch& batch) {
    const Encoding& encoding = encoding_for(output, name);
    if (formats.try_emplace(output, encoding.format).first->second != encoding.format)
        throw Error(name + ": one batch cannot write its pictures both in floats and in bytes");
    const auto encode = [&encoding, &batch](const FrameContent& content) {
        Image& image = content.frame[encoding.output];
        if (encoding.output == Output::normals && batch.normal_axes)
            turn_normals_to_camera(image, content.camera(), *batch.normal_axes);
        return encoding.encode(image, batch);
    };
    files.push_back({NamePattern(name), kind_of(encoding), output, encode});
    join_frames_if_possible(files.back(), batch.sequence);
}

const NamePattern& OutputFiles::pictures_for(const std::string& index) const {
    const auto file = std::ranges::find(files, Output::color, &OutputFile::image);
    if (file == files.end() || file->animation || file->pattern.name_for("input", 0) == standard_output_name)
        throw Error(index +
                    ": it lists a picture for each frame, so name those, as in -o 'images/{frame}.png'");
    return file->pattern;
}

void OutputFiles::add_index(const std::vector<std::string>& names, OutputKind kind,
                            const std::string& record_folder, OutputFile::Encoder encode,
                            std::function<std::unique_ptr<IndexBuilder>()> make_builder,
                            std::optional<Companions> companions) {
    indexes.push_back({{names.begin(), names.end()}, kind, files.size(), std::move(make_builder)});
    files.push_back({.pattern = NamePattern(record_folder + "/{frame:06}.jsonl"),
                     .kind = OutputKind::record,
                     .encode = std::move(encode),
                     .companions = std::move(companions)});
}

OutputFiles choose_output_files(const Batch& batch) {
    OutputFiles outputs;
    for (const auto& [output, name] : batch.images) outputs.add_image(output, name, batch);
    if (!batch.camera_file.empty()) {
        const auto encode = [](const FrameContent& content) {
            return bytes_of_text(
                describe_camera(content.camera(), content.frame.scene->width, content.frame.scene->height));
        };
        outputs.files.push_back({NamePattern(batch.camera_file), OutputKind::camera, {}, encode});
    }
    if (!batch.id_table_file.empty()) {
        const NamePattern pattern(batch.id_table_file);
        const auto encode = [](const FrameContent& content) {
            return bytes_of_text(describe_ids(*content.frame.scene));
        };
        outputs.files.push_back({pattern, OutputKind::id_table, {}, encode, !pattern.has_frame()});
    }
    add_data_set_files(batch, outputs);
    return outputs;
}

}  // namespace tessera
