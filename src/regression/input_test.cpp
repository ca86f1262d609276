#include "regression/input_test.hpp"

#include <algorithm>
#include <functional>

#include <glm/geometric.hpp>

#include <tessera/error.hpp>
#include <tessera/io/image_file.hpp>
#include <tessera/io/scene_file.hpp>
#include <tessera/render/renderer.hpp>
#include <tessera/scene/counts.hpp>
#include <tessera/scene/framing.hpp>

#include "io/formats.hpp"
#include "io/naming.hpp"
#include "io/scene/json_text.hpp"
#include "regression/record_changes.hpp"
#include "regression/stored_picture.hpp"
#include "regression/views.hpp"

namespace tessera {
namespace {

namespace fs = std::filesystem;

std::string joined(const std::vector<std::string>& parts, std::string_view separator) {
    std::string text;
    for (const std::string& part : parts) text.append(text.empty() ? "" : separator).append(part);
    return text;
}

std::string options_in_words(const std::vector<std::string>& options) {
    return options.empty() ? "no options" : joined(options, " ");
}

/// Version 1 records measure a scene from the centre of its first OBJ, PLY or STL model in survey
/// coordinates. This moves the scene there, unless loading an old scene file has done so already.
Scene in_version_1_coordinates(const Scene& loaded, const TestRecord& stored) {
    Scene scene = loaded;
    std::optional<glm::dvec3> anchor;
    for (Object& object : scene.objects) {
        const Model& model = *object.model;
        if (model.origin == glm::dvec3(0) || format_by_extension(model.source) == ModelFormat::gltf) continue;
        if (!anchor) anchor = model.origin;
        const auto moved = std::make_shared<Model>(model);
        moved->origin -= *anchor;
        object.model = moved;
    }
    if (!anchor || !stored.bounds) return loaded;
    const auto distance_from_record = [&](const Scene& candidate) {
        return glm::distance(scene_bounds(candidate).center(), stored.bounds->center());
    };
    return distance_from_record(scene) < distance_from_record(loaded) ? scene : loaded;
}

/// Version 1 split the vertices of OBJ, PLY and STL files a little differently: at faces with no area, and
/// where rounding decides whether two generated normals are equal. So small a difference is no change.
void forgive_version_1_vertex_count(const Scene& scene, TestRecord& stored) {
    const auto joins_corners = [](const Object& object) {
        return format_by_extension(object.model->source) != ModelFormat::gltf;
    };
    const auto count = stored.counts.find("vertices");
    if (count == stored.counts.end() || std::ranges::none_of(scene.objects, joins_corners)) return;
    const std::uint64_t now = count_scene(scene).vertices;
    if (std::max(now, count->second) - std::min(now, count->second) <= now / 16) count->second = now;
}

/// A scene held against its stored files.
struct Findings {
    TestRecord record;
    /// The picture, and for a bare model its contact sheet.
    std::vector<StoredPicture> pictures;
    /// What fails the test; empty if it passes.
    std::vector<std::string> changes;
};

class InputTest {
public:
    InputTest(FolderTest test, const TestBoundary& boundary, const TestFiles& files)
        : test_(std::move(test)), boundary_(boundary), files_(files), is_model_(!is_scene_file(files.input)) {
        for (const fs::path* file : {&files.input, &files.image, &files.views, &files.record})
            boundary.check_found(*file);
        if (fs::exists(files.record)) stored_ = load_record(files.record);
        if (test_.options.empty() && !stored_.options.empty() && test_.use_options) use_recorded_options();
    }

    TestResult run() {
        Scene scene = load();
        return naming(files_.input.string(), [&] {
            if (test_.adjust) test_.adjust(scene);
            const bool is_version_1 = stored_.has_baseline() && stored_.version == 1;
            if (is_version_1) forgive_version_1_vertex_count(scene, stored_);
            const Findings findings = is_version_1 ? examine(in_version_1_coordinates(scene, stored_), false)
                                                   : examine(scene, is_model_);
            if (findings.changes.empty())
                return TestResult{files_.name, TestOutcome::passed, findings.pictures[0].message};
            if (test_.update == Update::no) return failure(findings);
            store(is_version_1 ? examine(scene, is_model_) : findings);
            return TestResult{files_.name, TestOutcome::updated,
                              stored_.has_baseline() ? joined(findings.changes, "; ") : "new"};
        });
    }

private:
    [[nodiscard]] std::function<void(const fs::path&)> confinement() const {
        return std::bind_front(&TestBoundary::check_named, &boundary_);
    }

    void use_recorded_options() {
        test_.options = stored_.options;
        test_.load.on_file = confinement();
        naming(files_.record.string(), [&] { test_.use_options(test_); });
    }

    [[nodiscard]] Scene load() const {
        LoadOptions options = test_.load;
        options.strict = false;
        options.on_progress = nullptr;
        options.images = ImageDecoding::at_once;  // So that a damaged one is found, seen or not.
        // A model is held to its own folder already. A scene file may name any path.
        options.on_file = is_model_ ? nullptr : confinement();
        // A texture that is missing when the image is stored must not become the expected picture.
        options.on_warning = [&](const std::string& warning) {
            if (!matches_any(test_.allowed_warnings, warning)) throw Error(warning);
        };
        return load_scene(files_.input, options);
    }

    [[nodiscard]] Findings examine(Scene scene, bool whole_model) {
        Findings findings{record_of(scene)};
        TestRecord& record = findings.record;
        if (!record.bounds && (test_.load.strict || is_model_)) throw Error("there is nothing to draw");
        if (whole_model) record_model(scene, record);
        record.tolerance = stored_.tolerance;
        for (const std::string& option : test_.options)
            record.options.push_back(scene_format::valid_utf8(option));
        findings.changes = stored_.has_baseline() ? record_changes(stored_, record)
                                                  : std::vector<std::string>{"nothing is recorded yet"};

        const Tolerance tolerance = stored_.tolerance.value_or(test_.tolerance);
        // From where the camera stood before, the picture shows a move as well.
        if (stored_.has_baseline() && bounds_moved(stored_, record) && test_.update == Update::no)
            scene.camera = stored_.camera;
        findings.pictures.push_back(compare_with_stored(renderer_.render(scene), files_.image, tolerance));
        if (whole_model) findings.pictures.push_back(compare_views(scene, tolerance));
        for (const StoredPicture& picture : findings.pictures) {
            if (!picture.matches)
                findings.changes.push_back((picture.file == files_.image ? "image: " : "views: ") +
                                           picture.message);
        }
        return findings;
    }

    [[nodiscard]] StoredPicture compare_views(const Scene& scene, const Tolerance& tolerance) {
        const ContactSheet sheet(scene, renderer_);
        StoredPicture picture = compare_with_stored(sheet.image(), files_.views, {});
        if (!picture.matches && picture.expected) {
            picture.message = sheet.changes_from(*picture.expected, tolerance);
            picture.matches = picture.message.empty();
        }
        return picture;
    }

    [[nodiscard]] TestResult failure(const Findings& findings) const {
        std::vector<std::string> clauses = findings.changes;
        if (stored_.version > 1 && stored_.options != findings.record.options) {
            clauses.push_back("it was stored with " + options_in_words(stored_.options) + ", and run with " +
                              options_in_words(findings.record.options));
        }
        if (stored_.has_baseline() && stored_.version == 1 && !findings.pictures[0].matches)
            clauses.emplace_back(
                "it was stored by an earlier Tessera, whose automatic framing and lights were different");
        clauses.emplace_back("if the new result is right, run with --update");

        const auto failed = std::ranges::find(findings.pictures, false, &StoredPicture::matches);
        const StoredPicture& shown = failed != findings.pictures.end() ? *failed : findings.pictures[0];
        TestResult result{files_.name, TestOutcome::failed, joined(clauses, "; ")};
        result.actual = encode_png(shown.actual);
        if (shown.expected) {
            result.expected = encode_png(*shown.expected);
            result.difference = encode_png(difference_map(*shown.expected, shown.actual));
        }
        return result;
    }

    void store(const Findings& findings) const {
        // All are checked before any is written, so that a refusal leaves no half of a baseline.
        for (const fs::path* file : {&files_.image, &files_.views, &files_.record}) {
            boundary_.check_written(*file);
            if (fs::exists(*file) && !fs::is_regular_file(*file))
                throw Error(ErrorKind::output, file->string() + ": cannot write: it is not a regular file");
        }
        for (const StoredPicture& picture : findings.pictures) {
            if (!picture.matches) save_png(picture.actual, picture.file);
        }
        if (findings.record != stored_) save_record(findings.record, files_.record);
    }

    FolderTest test_;
    const TestBoundary& boundary_;
    const TestFiles& files_;
    bool is_model_;
    TestRecord stored_;
    Renderer renderer_;
};

}  // namespace

TestResult test_input(const FolderTest& test, const TestBoundary& boundary, const TestFiles& files) {
    return InputTest(test, boundary, files).run();
}

}  // namespace tessera
