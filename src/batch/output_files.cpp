#include "batch/output_files.hpp"

#include <algorithm>
#include <array>

#include <tessera/error.hpp>
#include <tessera/io/camera_file.hpp>
#include <tessera/io/data_file.hpp>
#include <tessera/io/image_file.hpp>
#include <tessera/scene/framing.hpp>
#include <tessera/scene/ids.hpp>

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

Camera camera_used(const Frame& frame) {
    return resolve_camera(*frame.scene, frame.scene->width, frame.scene->height);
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
            json_member("name", json_string(object.name.empty() ? object.model->source.stem().string()
                                                                : object.name)),
        };
        if (entry.node)
            members.push_back(json_member("node", json_string(object.model->nodes[*entry.node].name)));
        rows.push_back(json_object(members));
    }
    return json_list(rows) + '\n';
}

Bytes bytes_of_text(const std::string& text) {
    const auto bytes = std::as_bytes(std::span(text));
    return {bytes.begin(), bytes.end()};
}

}  // namespace

OutputFiles choose_output_files(const Batch& batch) {
    OutputFiles outputs;
    for (const auto& [output, name] : batch.images) {
        const Encoding& encoding = encoding_for(output, name);
        outputs.formats[output] = encoding.format;
        const auto encode = [&encoding, &batch](Frame& frame) {
            Image& image = frame[encoding.output];
            if (encoding.output == Output::normals && batch.normal_axes)
                turn_normals_to_camera(image, camera_used(frame), *batch.normal_axes);
            return encoding.encode(image, batch);
        };
        outputs.files.push_back({NamePattern(name), kind_of(encoding), output, encode});
        join_frames_if_possible(outputs.files.back(), batch.sequence);
    }
    if (!batch.camera_file.empty()) {
        const auto encode = [](const Frame& frame) {
            return bytes_of_text(
                describe_camera(camera_used(frame), frame.scene->width, frame.scene->height));
        };
        outputs.files.push_back({NamePattern(batch.camera_file), OutputKind::camera, {}, encode});
    }
    if (!batch.id_table_file.empty()) {
        const NamePattern pattern(batch.id_table_file);
        const auto encode = [](const Frame& frame) { return bytes_of_text(describe_ids(*frame.scene)); };
        outputs.files.push_back({pattern, OutputKind::id_table, {}, encode, !pattern.has_frame()});
    }
    return outputs;
}

}  // namespace tessera
