#include "io/obj/obj_reader.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "geometry/large_arrays.hpp"
#include "io/checks.hpp"
#include "io/chunk_reader.hpp"
#include "io/limits.hpp"
#include "io/obj/material_library.hpp"
#include "io/obj/mtl_materials.hpp"
#include "io/obj/obj_chunk.hpp"
#include "io/polygons/model_building.hpp"
#include "io/text.hpp"
#include "io/text_file.hpp"

namespace tessera {
namespace {

/// Follows the statements that apply to the faces after them.
class ObjState {
public:
    /// `first_face` is the number of faces before the statement's chunk.
    void apply(const ObjStatement& statement, std::size_t first_face) {
        end_run(first_face + statement.face);
        const std::string& argument = statement.argument;
        switch (statement.kind) {
            case ObjStatement::Kind::library: libraries.push_back(argument); break;
            case ObjStatement::Kind::material: material_ = {argument}; break;
            case ObjStatement::Kind::topology: run_.topology = statement.topology; break;
            case ObjStatement::Kind::smoothing: set_smoothing(argument); break;
            case ObjStatement::Kind::group: group_ = {std::string(without_comment(argument))}; break;
            case ObjStatement::Kind::object: object_ = {std::string(without_comment(argument))}; group_ = {};
        }
    }

    void end_run(std::size_t end) {
        if (end == run_.begin) return;
        if (!material_.index) material_.index = material_named(material_.name);
        if (!object_.index) object_.index = child_named(0, object_.name);
        if (!group_.index) group_.index = child_named(*object_.index, group_.name);
        run_.material = *material_.index;
        run_.node = *group_.index;
        if (!runs.empty() && continues(runs.back())) {
            runs.back().end = end;
        } else {
            run_.end = end;
            runs.push_back(run_);
        }
        run_.begin = end;
    }

    std::vector<FaceRun> runs;
    std::vector<std::string> libraries;
    /// Of the materials that faces use, by FaceRun::material. Empty stands for none.
    std::vector<std::string> material_names;
    /// The root, its objects, and their groups.
    std::vector<Node> nodes = std::vector<Node>(1);

private:
    /// It gets its index when a face first uses it.
    struct Named {
        std::string name;
        std::optional<std::size_t> index;
    };

    std::size_t material_named(const std::string& name) {
        const auto [material, is_new] = materials_.try_emplace(name, material_names.size());
        if (is_new) material_names.push_back(name);
        check_limit(material_names.size(), limits::materials, "materials");
        return material->second;
    }

    [[nodiscard]] bool continues(const FaceRun& earlier) const {
        return earlier.material == run_.material && earlier.node == run_.node &&
               earlier.smoothing == run_.smoothing && earlier.topology == run_.topology;
    }

    void set_smoothing(std::string_view argument) {
        // In a file that uses smoothing groups, they are off until the first.
        if (!std::exchange(has_smoothing_, true)) {
            for (FaceRun& run : runs) run.smoothing = FaceRun::flat;
        }
        const std::string_view name = take_word(argument);
        const bool is_off =
            name.empty() || is_keyword(name, "off") || is_keyword(name, "null") || parse_number(name) == 0;
        run_.smoothing =
            is_off ? FaceRun::flat
                   : smoothing_groups_
                         .try_emplace(std::string(name), std::uint32_t(smoothing_groups_.size() + 1))
                         .first->second;
    }

    /// The parent itself, if the name is empty.
    std::size_t child_named(std::size_t parent, const std::string& name) {
        if (name.empty()) return parent;
        const auto [child, is_new] = children_.try_emplace({parent, name}, nodes.size());
        if (is_new) nodes.push_back({name, parent});
        check_limit(nodes.size(), limits::nodes, "objects and groups");
        return child->second;
    }

    FaceRun run_;
    bool has_smoothing_ = false;
    Named material_, object_, group_;
    std::map<std::string, std::size_t> materials_;
    std::map<std::string, std::uint32_t> smoothing_groups_;
    std::map<std::pair<std::size_t, std::string>, std::size_t> children_;
};

/// Completes the indices into one of the file's lists, and checks them once its length is known.
class ObjIndexList {
public:
    /// `earlier` is how many values the chunks before this one hold.
    void add(const ObjChunk& chunk, const ObjReferences& references, std::span<std::uint32_t> indices,
             std::size_t earlier) {
        for (const std::uint32_t corner : references.relative_corners)
            indices[corner] += std::uint32_t(earlier);
        const auto keep = [&](ObjIndex index) {
            index.offset += chunk.offset;
            index.values_before += earlier;
            doubtful_.push_back(index);
        };
        if (references.farthest_back.reach() > std::int64_t(earlier)) keep(references.farthest_back);
        if (std::size_t(references.highest.written) > earlier) keep(references.highest);
    }

    void check(std::size_t count, const char* what, const InputFile& file) const {
        for (const ObjIndex& index : doubtful_) {
            if (index.written > 0 && std::size_t(index.written) <= count) continue;
            const std::size_t available = index.written < 0 ? index.values_before : count;
            throw Error(at_line(file, index.offset,
                                index_out_of_range(what, std::to_string(index.written), available)));
        }
    }

private:
    std::vector<ObjIndex> doubtful_;
};

/// Checks the indices of UVs or normals, and drops values that no corner uses.
template <class T>
void settle_values(std::vector<T>& values, std::vector<std::uint32_t>& indices, const ObjIndexList& list,
                   const char* what, const InputFile& file, LoadContext& context) {
    if (!values.empty()) list.check(values.size(), what, file);
    // Some exporters write all three indices whatever they have.
    if (values.empty() && !indices.empty())
        context.warn("faces refer to texture coordinates or normals that the file does not have");
    if (values.empty()) release(indices);
    if (indices.empty()) release(values);
}

void scale_colors(std::vector<glm::vec4>& colors) {
    float brightest = 0;
    for (const glm::vec4& color : colors) brightest = std::max({brightest, color.r, color.g, color.b});
    const float white = white_level(brightest);
    for (glm::vec4& color : colors)
        color = color.a < 0 ? glm::vec4(1) : glm::vec4(glm::vec3(color) / white, 1);
}

Polygons parse_obj(const InputFile& file, ObjState& state, LoadContext& context) {
    std::string buffer;
    if (std::ranges::count(file.read(0, 16, buffer), '\0') > 1)
        throw Error("is not Wavefront OBJ text: it is binary, or UTF-16 without a byte-order mark");
    Polygons all;
    ObjIndexList positions, uvs, normals;
    bool warned = false;
    constexpr std::size_t chunk_bytes = 1 << 17;
    ChunkReader reader(file, 0, chunk_bytes, context);
    reader.read<ObjChunk>(
        [&](const ChunkReader::Window& window, ObjChunk& chunk) {
            chunk.offset = reader.offset();
            return window.reaches_end ? window.bytes.size() : length_of_whole_statements(window.bytes);
        },
        parse_obj_chunk,
        [&](ObjChunk& chunk) {
            if (!chunk.warning.empty() && !std::exchange(warned, true))
                context.warn(at_line(file, chunk.offset + chunk.warning_offset, chunk.warning));
            for (const ObjStatement& statement : chunk.statements) state.apply(statement, all.face_count());
            positions.add(chunk, chunk.references[0], chunk.polygons.corners, all.position_count());
            uvs.add(chunk, chunk.references[1], chunk.polygons.corner_uvs, all.uvs.size());
            normals.add(chunk, chunk.references[2], chunk.polygons.corner_normals, all.normals.size());
            all.append(chunk.polygons);
        });
    if (all.position_count() == 0) throw Error("holds nothing to draw: it is empty of vertices (`v` lines)");
    state.end_run(all.face_count());
    all.runs = std::move(state.runs);
    positions.check(all.position_count(), "vertex", file);
    settle_values(all.uvs, all.corner_uvs, uvs, "texture coordinate", file, context);
    const bool is_cloud_with_normals = all.runs.empty() && all.normals.size() == all.position_count();
    if (!is_cloud_with_normals)
        settle_values(all.normals, all.corner_normals, normals, "normal", file, context);
    scale_colors(all.colors);
    return all;
}

}  // namespace

Model read_obj(InputFile file, LoadContext& context) {
    ObjState state;
    Polygons polygons = parse_obj(as_utf8(std::move(file)), state, context);
    if (polygons.runs.empty()) state.material_names.emplace_back();
    const Material plain = plain_material(polygons);
    const FoundMaterials found = find_materials(state.libraries, state.material_names, context);
    for (FaceRun& run : polygons.runs) run.material = found.entry_of_name[run.material];
    PolygonModel source{std::move(polygons), [&] { return make_materials(found.entries, plain, context); },
                        std::move(state.nodes)};
    if (context.options().images != ImageDecoding::never)
        std::ranges::transform(found.entries, std::back_inserter(source.tangents), wanted_tangents);
    return build_model(std::move(source), context);
}

}  // namespace tessera
