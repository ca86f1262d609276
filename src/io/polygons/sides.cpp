#include "io/polygons/sides.hpp"

#include <algorithm>
#include <atomic>

#include <glm/geometric.hpp>

#include "io/parallel.hpp"
#include "io/polygons/doubled_faces.hpp"
#include "io/polygons/face_blocks.hpp"

namespace tessera {
namespace {

/// How the mean of a face's normals lies to its winding: within 60 degrees of its front or its back, or
/// neither.
enum class Agreement : std::uint8_t { front, back, across, unknown };

Agreement agreement_with_normals(const Polygons& polygons, Face face) {
    glm::dvec3 sum(0);
    for (std::size_t corner = face.begin; corner < face.end; ++corner) sum += polygons.normal_at(corner);
    const glm::dvec3 area = area_vector(polygons, face);
    const double squares = glm::dot(area, area) * glm::dot(sum, sum);
    const double along = glm::dot(area, sum);
    if (4 * along * along > squares) return along > 0 ? Agreement::front : Agreement::back;
    return squares > 0 ? Agreement::across : Agreement::unknown;
}

/// The faces whose normals point out of their backs. None, if many normals lie across their faces, as when
/// a program turned the positions and forgot the normals.
std::vector<std::uint32_t> find_backward_faces(const Polygons& polygons) {
    if (polygons.normals.empty()) return {};
    const std::vector<FaceRun> blocks = polygon_blocks(polygons);
    std::vector<std::vector<std::uint32_t>> found(blocks.size());
    std::atomic<std::size_t> clear = 0;
    std::atomic<std::size_t> unclear = 0;
    run_jobs(blocks.size(), [&](std::size_t index) {
        std::size_t own_clear = 0;
        std::size_t own_unclear = 0;
        for (std::size_t face = blocks[index].begin; face < blocks[index].end; ++face) {
            const Agreement agreement = agreement_with_normals(polygons, polygons.face(face));
            if (agreement == Agreement::back) found[index].push_back(std::uint32_t(face));
            own_clear += std::size_t{agreement == Agreement::front || agreement == Agreement::back};
            own_unclear += std::size_t{agreement == Agreement::across};
        }
        clear += own_clear;
        unclear += own_unclear;
    });
    if (4 * unclear > clear) return {};
    std::vector<std::uint32_t> faces;
    for (const std::vector<std::uint32_t>& some : found) faces.insert(faces.end(), some.begin(), some.end());
    return faces;
}

void reverse_winding(Polygons& polygons, Face face) {
    for (std::vector<std::uint32_t>* indices :
         {&polygons.corners, &polygons.corner_uvs, &polygons.corner_normals}) {
        if (!indices->empty()) std::reverse(indices->data() + face.begin, indices->data() + face.end);
    }
}

void reverse_normals(Polygons& polygons, Face face) {
    if (polygons.corner_normals.empty()) polygons.corner_normals = polygons.corners;
    for (std::size_t corner = face.begin; corner < face.end; ++corner) {
        polygons.normals.push_back(-polygons.normal_at(corner));
        polygons.corner_normals[corner] = std::uint32_t(polygons.normals.size() - 1);
    }
}

/// Whether to search for doubled faces. If a face and its copy look alike, it does no harm to draw both. A
/// heavy mesh of one material is taken for a scan, which has no such copies.
bool copies_could_differ(const Polygons& polygons) {
    constexpr std::size_t most_faces_of_one_material = 1 << 20;
    const auto has_other_material = [&](const FaceRun& run) {
        return run.material != polygons.runs[0].material;
    };
    if (std::ranges::any_of(polygons.runs, has_other_material)) return true;
    return polygons.face_count() <= most_faces_of_one_material &&
           (polygons.has_colors() || !polygons.uvs.empty() || !polygons.normals.empty());
}

std::vector<FaceRun> split_by_doubling(std::span<const FaceRun> runs, const std::vector<bool>& doubled) {
    std::vector<FaceRun> split;
    for (const FaceRun& run : runs) {
        for (std::size_t face = run.begin; face < run.end; ++face) {
            if (face == run.begin || doubled[face] != doubled[face - 1]) {
                split.push_back(run);
                split.back().begin = face;
                split.back().is_doubled = doubled[face];
            }
            split.back().end = face + 1;
        }
    }
    return split;
}

}  // namespace

void settle_sides(Polygons& polygons) {
    const bool searches = copies_could_differ(polygons);
    std::vector<bool> doubled = searches ? find_doubled_faces(polygons) : std::vector<bool>();
    bool any_rewound = false;
    for (const std::uint32_t face : find_backward_faces(polygons)) {
        // A copy often keeps its original's normals, and rewinding it would make the two face the same way.
        if (!doubled.empty() && doubled[face]) {
            reverse_normals(polygons, polygons.face(face));
        } else {
            reverse_winding(polygons, polygons.face(face));
            any_rewound = true;
        }
    }
    // Or a copy keeps the winding, and reverses the normals.
    if (searches && any_rewound) doubled = find_doubled_faces(polygons);
    if (!doubled.empty()) polygons.runs = split_by_doubling(polygons.runs, doubled);
}

}  // namespace tessera
