// A COLMAP sparse model: `cameras` holds the lenses and `images` the poses, as text or binary. Nearly all of
// `images` is feature points, which are skipped, so neither file is held whole.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <map>

#include <glm/gtc/quaternion.hpp>

#include "io/cameras/calibrated_cameras.hpp"
#include "io/files.hpp"
#include "io/limits.hpp"
#include "io/naming.hpp"
#include "io/text.hpp"
#include "io/text_file.hpp"

namespace tessera {
namespace {

struct ColmapLensModel {
    std::string_view name;
    /// The parameters are one or two focal lengths, then the principal point, and then the coefficients.
    std::size_t focal_lengths;
    std::vector<double Distortion::*> coefficients;

    [[nodiscard]] std::size_t parameter_count() const { return focal_lengths + 2 + coefficients.size(); }
};

/// By their numbers in a binary file. Those that are missing cannot be put in OpenCV's terms.
const std::map<std::int32_t, ColmapLensModel>& colmap_lens_models() {
    using D = Distortion;
    static const std::map<std::int32_t, ColmapLensModel> models = {
        {0, {"SIMPLE_PINHOLE", 1, {}}},
        {1, {"PINHOLE", 2, {}}},
        {2, {"SIMPLE_RADIAL", 1, {&D::k1}}},
        {3, {"RADIAL", 1, {&D::k1, &D::k2}}},
        {4, {"OPENCV", 2, {&D::k1, &D::k2, &D::p1, &D::p2}}},
        {5, {"OPENCV_FISHEYE", 2, {&D::k1, &D::k2, &D::k3, &D::k4}}},
        {6, {"FULL_OPENCV", 2, {&D::k1, &D::k2, &D::p1, &D::p2, &D::k3, &D::k4, &D::k5, &D::k6}}},
        {8, {"SIMPLE_RADIAL_FISHEYE", 1, {&D::k1}}},
        {9, {"RADIAL_FISHEYE", 1, {&D::k1, &D::k2}}},
        {10, {"THIN_PRISM_FISHEYE", 2, {&D::k1, &D::k2, &D::p1, &D::p2, &D::k3, &D::k4, &D::s1, &D::s3}}},
        {14, {"SIMPLE_FISHEYE", 1, {}}},
        {15, {"FISHEYE", 2, {}}},
    };
    return models;
}

[[noreturn]] void refuse_lens_model(const std::string& name) {
    throw Error("the camera model " + name +
                " is not supported; colmap image_undistorter turns it into PINHOLE");
}

struct ColmapImage {
    std::string name;
    /// A quaternion as w, x, y, z and a translation, which take the world to the camera.
    std::array<double, 7> pose{};
    std::uint32_t camera = 0;
};

struct ColmapModel {
    std::map<std::uint32_t, Calibration> lenses;
    std::vector<ColmapImage> images;

    void add_lens(std::uint32_t id, const ColmapLensModel& model, const glm::dvec2& size,
                  std::span<const double> parameters) {
        check_limit(lenses.size() + 1, limits::cameras, "cameras");
        if (parameters.size() != model.parameter_count()) {
            throw Error(std::string(model.name) + " has " + std::to_string(model.parameter_count()) +
                        " parameters, not " + std::to_string(parameters.size()));
        }
        if (std::min(size.x, size.y) < 1 || std::max(size.x, size.y) > (1 << 24))
            throw Error("camera " + std::to_string(id) + " has no sensible width and height");
        const std::size_t center = model.focal_lengths;
        Calibration lens{size,
                         {parameters[0], parameters[center - 1]},
                         {parameters[center], parameters[center + 1]},
                         {.fisheye = model.name.ends_with("FISHEYE")}};
        for (std::size_t i = 0; i < model.coefficients.size(); ++i)
            lens.distortion.*model.coefficients[i] = parameters[center + 2 + i];
        if (!lenses.emplace(id, lens).second) throw Error("camera " + std::to_string(id) + " is given twice");
    }

    void add_image(ColmapImage image) {
        check_limit(images.size() + 1, limits::cameras, "images");
        images.push_back(std::move(image));
    }
};

/// Reads a file from start to end, a piece at a time.
class PieceReader {
public:
    PieceReader(const InputFile& file, std::uint64_t start) : file_(file), offset_(start) {}

    [[nodiscard]] std::uint64_t bytes_left() const { return file_.size() - offset_; }

    /// Little-endian, as COLMAP writes them everywhere.
    template <class Number>
    Number number() {
        Number value{};
        const std::string_view bytes = ahead(sizeof value);
        skip(1, sizeof value);
        std::memcpy(&value, bytes.data(), sizeof value);
        return value;
    }

    void skip(std::uint64_t count, std::size_t bytes_each) {
        if (count > bytes_left() / bytes_each) throw Error("the file ends too soon");
        offset_ += count * bytes_each;
        piece_.remove_prefix(std::min<std::uint64_t>(count * bytes_each, piece_.size()));
    }

    /// Reads up to the next `end`, and past it. Only the start of a long text, such as a line of points, is
    /// kept.
    std::string text_before(char end) {
        constexpr std::size_t longest_kept = 4096;
        std::string text;
        while (bytes_left() > 0) {
            const std::string_view piece = ahead(1);
            const std::size_t length = std::min(piece.find(end), piece.size());
            text += piece.substr(0, std::min(length, longest_kept - text.size()));
            skip(std::min(length + 1, piece.size()), 1);
            if (length < piece.size()) break;
        }
        return text;
    }

private:
    std::string_view ahead(std::size_t least) {
        if (piece_.size() < least) piece_ = file_.read(offset_, 1 << 16, buffer_);
        return piece_;
    }

    const InputFile& file_;
    std::uint64_t offset_;
    std::string buffer_;
    std::string_view piece_;
};

void read_binary_lenses(PieceReader in, ColmapModel& out) {
    const auto count = in.number<std::uint64_t>();
    check_limit(count, limits::cameras, "cameras");
    for (std::uint64_t i = 0; i < count; ++i) {
        const auto id = in.number<std::uint32_t>();
        const auto number = in.number<std::int32_t>();
        const auto model = colmap_lens_models().find(number);
        if (model == colmap_lens_models().end()) refuse_lens_model("number " + std::to_string(number));
        const glm::dvec2 size{double(in.number<std::uint64_t>()), double(in.number<std::uint64_t>())};
        std::vector<double> parameters(model->second.parameter_count());
        for (double& parameter : parameters) parameter = in.number<double>();
        out.add_lens(id, model->second, size, parameters);
    }
}

void read_binary_images(PieceReader in, ColmapModel& out) {
    const auto count = in.number<std::uint64_t>();
    check_limit(count, limits::cameras, "images");
    for (std::uint64_t i = 0; i < count; ++i) {
        in.skip(1, sizeof(std::uint32_t));  // Its id.
        ColmapImage image;
        for (double& value : image.pose) value = in.number<double>();
        image.camera = in.number<std::uint32_t>();
        image.name = in.text_before('\0');
        constexpr std::size_t bytes_per_point = 24;
        in.skip(in.number<std::uint64_t>(), bytes_per_point);
        out.add_image(std::move(image));
    }
}

double take_colmap_number(std::string_view& line) {
    const std::string_view word = take_word(line);
    const std::optional<double> number = parse_number(word);
    if (!number || !std::isfinite(*number))
        throw Error(word.empty() ? "the line ends too soon" : "expected a number, found " + in_quotes(word));
    return *number;
}

std::uint32_t take_colmap_integer(std::string_view& line) {
    const double number = take_colmap_number(line);
    if (number < 0 || number > UINT32_MAX || number != std::floor(number))
        throw Error("an id or a size must be a whole number");
    return std::uint32_t(number);
}

/// Calls use(line) for each that is no comment, blank ones included.
template <class Use>
void for_each_colmap_line(PieceReader in, const Use& use) {
    for (std::size_t number = 1; in.bytes_left() > 0; ++number) {
        const std::string line = in.text_before('\n');
        if (!trimmed(line).starts_with('#'))
            naming("line " + std::to_string(number), [&] { use(trimmed(line)); });
    }
}

void read_text_lenses(const PieceReader& in, ColmapModel& out) {
    for_each_colmap_line(in, [&](std::string_view line) {
        if (line.empty()) return;
        const std::uint32_t id = take_colmap_integer(line);
        const std::string_view name = take_word(line);
        const auto model = std::ranges::find(colmap_lens_models(), name,
                                             [](const auto& entry) { return entry.second.name; });
        if (model == colmap_lens_models().end()) refuse_lens_model(in_quotes(name));
        const glm::dvec2 size{take_colmap_integer(line), take_colmap_integer(line)};
        std::vector<double> parameters;
        while (!line.empty()) parameters.push_back(take_colmap_number(line));
        out.add_lens(id, model->second, size, parameters);
    });
}

/// Points come as three numbers each, and an image as nine numbers and a name.
bool is_line_of_points(std::string_view line) {
    for (int word = 0; word < 9; ++word) take_word(line);
    const std::string_view tenth = take_word(line);
    return tenth.empty() || (parse_number(tenth) && parse_number(take_word(line)));
}

void read_text_images(const PieceReader& in, ColmapModel& out) {
    // Each image's line is followed by one of its points. Files that scripts write often leave that out.
    bool follows_image = false;
    for_each_colmap_line(in, [&](std::string_view line) {
        const bool holds_points = follows_image && is_line_of_points(line);
        follows_image = false;
        if (holds_points || line.empty()) return;
        take_colmap_integer(line);  // Its id.
        ColmapImage image;
        for (double& value : image.pose) value = take_colmap_number(line);
        image.camera = take_colmap_integer(line);
        image.name = trimmed(line);
        out.add_image(std::move(image));
        follows_image = true;
    });
}

glm::dmat4 colmap_camera_to_world(const ColmapImage& image) {
    const auto [w, x, y, z, tx, ty, tz] = image.pose;
    const glm::dquat rotation(w, x, y, z);
    if (!(std::abs(glm::length(rotation) - 1) < 0.01)) throw Error("its quaternion must have a length of 1");
    glm::dmat4 pose = glm::mat4_cast(glm::conjugate(glm::normalize(rotation)));
    pose[3] = pose * glm::dvec4(-tx, -ty, -tz, 1);
    return pose;
}

/// The file of poses. A folder may be the model's, or the project's that holds it.
std::filesystem::path find_images_file(const std::filesystem::path& path) {
    std::error_code missing;
    if (!std::filesystem::is_directory(path, missing))
        return path.parent_path() / ("images" + path.extension().string());
    for (const char* folder : {"", "0", "sparse", "sparse/0"}) {
        for (const char* name : {"images.bin", "images.txt"}) {
            if (identity_of(path / folder / name)) return path / folder / name;
        }
    }
    throw file_error(ErrorKind::bad_file, path,
                     "this folder holds no COLMAP model: it has no images.bin or images.txt");
}

}  // namespace

bool is_colmap_model(const std::filesystem::path& path) {
    std::error_code missing;
    const bool is_model_file = (path.stem() == "cameras" || path.stem() == "images") &&
                               (path.extension() == ".bin" || path.extension() == ".txt");
    if (!is_model_file) return std::filesystem::is_directory(path, missing);
    if (path.extension() == ".bin" || !identity_of(path)) return true;
    // A list of cameras in JSON may have any name.
    const std::vector<std::byte> start = read_file_start(path, 256);
    const std::string_view text = as_text(start);
    const std::size_t first = text.find_first_of("#0123456789[{/");
    return first == std::string_view::npos || text[first] == '#' || is_digit(text[first]);
}

CameraList load_colmap_cameras(const std::filesystem::path& path, std::optional<glm::ivec2> size) {
    const std::filesystem::path images = find_images_file(path);
    const std::filesystem::path lenses = images.parent_path() / ("cameras" + images.extension().string());
    ColmapModel model;
    const auto read_part = [&](const std::filesystem::path& file, auto read_binary, auto read_text) {
        reading(file.string(), [&] {
            if (file.extension() == ".bin") return read_binary(PieceReader(InputFile(file), 0), model);
            const InputFile text = as_utf8(InputFile(file));
            read_text(PieceReader(text, text_start(text)), model);
        });
    };
    read_part(lenses, read_binary_lenses, read_text_lenses);
    read_part(images, read_binary_images, read_text_images);

    std::ranges::stable_sort(model.images, {}, &ColmapImage::name);
    if (model.images.empty()) throw file_error(ErrorKind::bad_file, images, "there are no images");
    CameraList list{.files = {lenses, images}};
    for (const ColmapImage& image : model.images) {
        reading(images.string() + ": the image " + in_quotes(image.name), [&] {
            const auto lens = model.lenses.find(image.camera);
            if (lens == model.lenses.end())
                throw Error("its camera, " + std::to_string(image.camera) + ", is not in " +
                            lenses.filename().string());
            add_calibrated_camera(list, lens->second, colmap_camera_to_world(image), CameraAxes::opencv,
                                  size);
        });
    }
    return list;
}

}  // namespace tessera
