#include "io/obj/obj_reader.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "io/limits.hpp"
#include "io/obj/material_library.hpp"
#include "io/obj/mtl_materials.hpp"
#include "io/obj/obj_geometry.hpp"
#include "io/parallel.hpp"
#include "io/text.hpp"
#include "io/text_file.hpp"

namespace tessera {
namespace {

/// Tells each chunk what comes before it, and returns the sum of all.
ObjCounts add_up_chunks(std::span<ObjChunk> chunks) {
    ObjCounts total;
    for (ObjChunk& chunk : chunks) {
        if (chunk.error.place != nullptr) throw Error(describe_fault(chunks, chunk.error));
        chunk.before = total;
        total.positions += chunk.counts.positions;
        total.uvs += chunk.counts.uvs;
        total.normals += chunk.counts.normals;
        total.faces += chunk.counts.faces;
        total.corners += chunk.counts.corners;
    }
    check_limit(std::max({total.positions, total.uvs, total.normals}), limits::elements, "vertices");
    check_limit(total.faces, limits::elements, "faces");
    check_limit(total.corners, limits::corners, "corners of faces");
    return total;
}

/// Follows the `usemtl` and `s` statements through a file.
class RunTracker {
public:
    RunTracker(std::span<const ObjChunk> chunks, std::size_t face_count) {
        const auto sets_smoothing = [](const ObjSwitch& change) {
            return change.kind == ObjSwitch::Kind::smoothing;
        };
        for (const ObjChunk& chunk : chunks) {
            // In a file that uses smoothing groups, they are off until the first.
            if (std::any_of(chunk.switches.begin(), chunk.switches.end(), sets_smoothing))
                run_.smoothing = FaceRun::flat;
        }
        for (const ObjChunk& chunk : chunks) {
            for (const ObjSwitch& change : chunk.switches) {
                end_run(chunk.before.faces + change.face);
                apply(change);
            }
        }
        end_run(face_count);
    }

    std::vector<FaceRun> runs;
    /// Of the materials that faces use, by FaceRun::material. Empty stands for none.
    std::vector<std::string_view> material_names;

private:
    void apply(const ObjSwitch& change) {
        switch (change.kind) {
            case ObjSwitch::Kind::material: material_name_ = change.argument; break;
            case ObjSwitch::Kind::topology: run_.topology = change.topology; break;
            case ObjSwitch::Kind::smoothing: run_.smoothing = group_named(change.argument); break;
        }
    }

    std::uint32_t group_named(std::string_view name) {
        if (name.empty() || is_keyword(name, "off") || is_keyword(name, "null") || parse_number(name) == 0)
            return FaceRun::flat;
        return groups_.try_emplace(name, std::uint32_t(groups_.size() + 1)).first->second;
    }

    void end_run(std::size_t end) {
        if (end == run_.begin) return;
        const auto [material, is_new] = materials_.try_emplace(material_name_, material_names.size());
        if (is_new) material_names.push_back(material_name_);
        check_limit(material_names.size(), limits::materials, "materials");
        run_.material = material->second;
        run_.end = end;
        runs.push_back(run_);
        run_.begin = end;
    }

    FaceRun run_;
    std::string_view material_name_;
    std::map<std::string_view, std::size_t> materials_;
    std::map<std::string_view, std::uint32_t> groups_;
};

std::vector<Material> load_obj_materials(std::span<const ObjChunk> chunks,
                                         std::span<const std::string_view> names, LoadContext& context) {
    std::vector<std::string_view> libraries;
    bool has_colors = false;
    for (const ObjChunk& chunk : chunks) {
        libraries.insert(libraries.end(), chunk.libraries.begin(), chunk.libraries.end());
        has_colors |= !chunk.colors.empty();
    }
    Material plain;
    if (has_colors) plain.albedo = glm::vec3(1);
    return make_materials(find_materials(libraries, names, context), plain, context);
}

}  // namespace

Model read_obj(std::vector<std::byte> bytes, LoadContext& context) {
    const std::string_view text = decode_text(bytes);
    const std::string_view opening = text.substr(0, 16);
    if (std::count(opening.begin(), opening.end(), '\0') > 1) {
        throw Error("is not Wavefront OBJ text: it is binary, or UTF-16 without a byte-order mark");
    }
    std::vector<ObjChunk> chunks =
        split_obj(std::span(reinterpret_cast<char*>(bytes.data()), bytes.size()).last(text.size()));
    run_jobs(chunks.size(), [&](std::size_t index) { normalize_obj(chunks[index]); });
    const ObjCounts total = add_up_chunks(chunks);
    if (total.positions == 0) throw Error("holds nothing to draw: it is empty of vertices (`v` lines)");
    const auto warned = std::find_if(chunks.begin(), chunks.end(),
                                     [](const ObjChunk& chunk) { return chunk.warning.place != nullptr; });
    if (warned != chunks.end()) context.warn(describe_fault(chunks, warned->warning));
    context.progress(0.1f);

    RunTracker tracker(chunks, total.faces);
    if (total.faces == 0) tracker.material_names.emplace_back();
    Model model;
    std::vector<Material> materials;
    run_both(
        [&] {
            Polygons polygons = parse_obj_geometry(chunks, total, context);
            polygons.runs = std::move(tracker.runs);
            if (total.faces == 0) polygons.add_point_cloud();
            model = build_model(std::move(polygons), context);
        },
        [&] { materials = load_obj_materials(chunks, tracker.material_names, context); });
    model.materials = std::move(materials);
    return model;
}

}  // namespace tessera
