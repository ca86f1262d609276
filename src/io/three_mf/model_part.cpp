#include "io/three_mf/model_part.hpp"

#include <array>
#include <charconv>
#include <optional>
#include <utility>

#include <tessera/image/image.hpp>

#include "io/checks.hpp"
#include "io/limits.hpp"
#include "io/numbers.hpp"
#include "io/text_file.hpp"
#include "io/three_mf/xml.hpp"

namespace tessera::three_mf {
namespace {

[[noreturn]] void refuse_attribute(const XmlElement& element, std::string_view name,
                                   std::string_view wanted) {
    throw Error("<" + std::string(element.name) + "> needs " + std::string(wanted) + " for " +
                std::string(name) + ", and has " + in_quotes(element[name]));
}

template <int Base = 10>
std::optional<std::uint32_t> whole_number(std::string_view text) {
    std::uint32_t value = 0;
    const auto [stop, failure] = std::from_chars(text.data(), text.data() + text.size(), value, Base);
    return failure == std::errc() && stop == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

std::uint32_t index_of(const XmlElement& element, std::string_view name,
                       std::optional<std::uint32_t> fallback = {}) {
    const std::string_view text = trimmed(element[name]);
    const std::optional<std::uint32_t> value = text.empty() ? fallback : whole_number(text);
    if (!value) refuse_attribute(element, name, "an index");
    return *value;
}

float number_of(const XmlElement& element, std::string_view name) {
    std::string_view text = element[name];
    double value = 0;
    if (!take_plain_number(text, value)) {
        const std::optional<double> unusual = parse_number(trimmed(text));
        if (!unusual) refuse_attribute(element, name, "a number");
        value = *unusual;
    }
    return float(value);
}

/// #RRGGBB or #RRGGBBAA, in sRGB.
Rgba8 color_of(const XmlElement& element, std::string_view name) {
    std::string digits(trimmed(element[name]));
    if (digits.size() == 7) digits += "FF";
    const auto bits =
        digits.size() == 9 ? whole_number<16>(std::string_view(digits).substr(1)) : std::nullopt;
    if (!bits) refuse_attribute(element, name, "a colour");
    return {*bits >> 24, *bits >> 16, *bits >> 8, *bits};
}

Placement placement_of(const XmlElement& element) {
    Placement placement{std::string(element["path"]), index_of(element, "objectid")};
    std::string_view numbers = trimmed(element["transform"]);
    if (numbers.empty()) return placement;
    for (int column = 0; column < 4; ++column) {
        for (int row = 0; row < 3; ++row) {
            const std::optional<double> number = parse_number(take_word(numbers));
            if (!number) refuse_attribute(element, "transform", "12 numbers");
            placement.transform[column][row] = *number;
        }
    }
    return placement;
}

double metres_in(const XmlElement& model) {
    constexpr std::pair<std::string_view, double> units[] = {
        {"", 1e-3},       {"micron", 1e-6}, {"millimeter", 1e-3}, {"centimeter", 1e-2},
        {"inch", 0.0254}, {"foot", 0.3048}, {"meter", 1}};
    for (const auto& [name, metres] : units) {
        if (is_keyword(model["unit"], name)) return metres;
    }
    refuse_attribute(model, "unit", "a unit such as millimeter");
}

ImportedWrap wrap_of(std::string_view tile_style) {
    if (tile_style == "mirror") return ImportedWrap::mirror;
    return tile_style == "clamp" || tile_style == "none" ? ImportedWrap::clamp : ImportedWrap::repeat;
}

/// What a triangle's `pid` names. Each of its corners picks one entry, from whichever of the lists is filled.
struct PropertyGroup {
    /// For a group of colours or of texture coordinates.
    std::uint32_t material = 0;
    std::vector<std::uint32_t> materials;
    std::vector<Rgba8> colors;
    std::vector<glm::vec2> uvs;
    /// Layered properties are drawn as their top layer: entries of this other group.
    std::uint32_t top_layer = 0;
    std::vector<std::uint32_t> layered;
};

class ModelPartParser {
public:
    ModelPartParser(ImportedScene& scene, LoadContext& context) : scene_(scene), context_(context) {}

    void start(const XmlElement& element) {
        const std::string_view name = element.name;
        if (name == "triangle") return add_triangle(element);
        if (name == "vertex") {
            if (!is_in_object_) return;  // A slice stack has vertices too, in two dimensions.
            check_limit(vertices_.size() + 1, limits::elements, "vertices");
            vertices_.emplace_back(number_of(element, "x"), number_of(element, "y"), number_of(element, "z"));
        } else if (name == "model") {
            part.metres_per_unit = metres_in(element);
        } else if (name == "object") {
            start_object(element);
        } else if (name == "component" || name == "item") {
            check_limit(++placements_, limits::placements_in_3mf, "items and components");
            (name == "item" ? part.build : object_.components).push_back(placement_of(element));
        } else if (name == "beamlattice") {
            context_.warn("beam lattices are not drawn");
        } else {
            add_property(element);
        }
    }

    void end(std::string_view name) {
        if (name != "object") return;
        is_in_object_ = false;
        if (!shared_.corners.empty()) {
            shared_.positions = std::move(vertices_);
            add_mesh(std::move(shared_));
        }
        for (auto& [material, mesh] : by_material_) add_mesh(std::move(mesh));
        check_limit(part.objects.size() + 1, limits::placements_in_3mf, "objects");
        part.objects[object_id_] = std::exchange(object_, {});
        vertices_ = {};
        shared_ = {};
        by_material_.clear();
    }

    ModelPart part;

private:
    std::uint32_t add_material(ImportedMaterial material) {
        check_limit(scene_.materials.size() + 1, limits::materials, "materials");
        scene_.materials.push_back(std::move(material));
        return std::uint32_t(scene_.materials.size() - 1);
    }

    void start_group(const XmlElement& element, std::uint32_t material = 0) {
        check_limit(groups_.size() + 1, limits::materials, "groups of properties");
        group_ = &(groups_[index_of(element, "id")] = {material});
    }

    void add_property(const XmlElement& element) {
        const std::string_view name = element.name;
        if (name == "basematerials") {
            start_group(element);
        } else if (name == "colorgroup") {
            if (colored_ == 0) colored_ = add_material({"colours"});
            start_group(element, colored_);
        } else if (name == "texture2d") {
            check_limit(textures_.size() + 1, limits::materials, "textures");
            textures_[index_of(element, "id")] =
                add_material({.name = "texture " + std::string(element["id"]),
                              .diffuse_map = {.file = std::string(element["path"]),
                                              .wrap_u = wrap_of(element["tilestyleu"]),
                                              .wrap_v = wrap_of(element["tilestylev"])}});
        } else if (name == "texture2dgroup") {
            const auto texture = textures_.find(index_of(element, "texid"));
            if (texture == textures_.end()) refuse_attribute(element, "texid", "the id of a texture");
            start_group(element, texture->second);
        } else if (name == "multiproperties") {
            start_group(element);
            group_->top_layer = last_index_of(element, "pids");
        } else if (group_ != nullptr) {
            add_to_group(element);
        }
    }

    static std::uint32_t last_index_of(const XmlElement& element, std::string_view name) {
        const std::string_view list = trimmed(element[name]);
        const std::optional<std::uint32_t> last = whole_number(list.substr(list.find_last_of(' ') + 1));
        if (!last) refuse_attribute(element, name, "a list of indices");
        return *last;
    }

    void add_to_group(const XmlElement& element) {
        if (element.name == "base") {
            const Rgba8 color = color_of(element, "displaycolor");
            const auto linear = [](std::uint8_t byte) { return srgb_to_linear(float(byte) / 255); };
            group_->materials.push_back(
                add_material({.name = std::string(element["name"]),
                              .diffuse = glm::vec3(linear(color.r), linear(color.g), linear(color.b)),
                              // A printed part is never invisible.
                              .opacity = color.a == 0 ? 1 : float(color.a) / 255}));
        } else if (element.name == "color") {
            group_->colors.push_back(color_of(element, "color"));
        } else if (element.name == "tex2coord") {
            group_->uvs.emplace_back(number_of(element, "u"), number_of(element, "v"));
        } else if (element.name == "multi") {
            group_->layered.push_back(last_index_of(element, "pindices"));
        }
    }

    void start_object(const XmlElement& element) {
        is_in_object_ = true;
        object_id_ = index_of(element, "id");
        object_.name = element["name"];
        object_group_ = index_of(element, "pid", imported_none);
        object_entry_ = index_of(element, "pindex", 0);
    }

    /// Null for a kind of property that is not drawn, such as a mixture of materials.
    [[nodiscard]] const PropertyGroup* group_of(std::uint32_t id) const {
        const auto found = groups_.find(id);
        return found != groups_.end() ? &found->second : nullptr;
    }

    template <class T>
    static const T& entry_of(const std::vector<T>& values, std::uint32_t index, const char* what) {
        check_index_range(index, values.size(), what);
        return values[index];
    }

    void add_triangle(const XmlElement& element) {
        check_limit(++triangles_, limits::elements, "faces");
        const std::array corners{index_of(element, "v1"), index_of(element, "v2"), index_of(element, "v3")};
        for (const std::uint32_t corner : corners) check_index_range(corner, vertices_.size(), "vertex");
        const PropertyGroup* group =
            groups_.empty() ? nullptr : group_of(index_of(element, "pid", object_group_));
        std::array<std::uint32_t, 3> entries{};
        if (group != nullptr) {
            const std::uint32_t first = index_of(element, "p1", object_entry_);
            entries = {first, index_of(element, "p2", first), index_of(element, "p3", first)};
        }
        if (group != nullptr && !group->layered.empty()) {
            for (std::uint32_t& entry : entries) entry = entry_of(group->layered, entry, "property");
            group = group_of(group->top_layer);
        }
        const bool is_by_corner = group != nullptr && (!group->colors.empty() || !group->uvs.empty());
        const std::uint32_t material = group == nullptr ? 0
                                       : group->materials.empty()
                                           ? group->material
                                           : entry_of(group->materials, entries[0], "property");
        if (!is_by_corner && (shared_.corners.empty() || shared_.material == material)) {
            shared_.material = material;
            shared_.corners.insert(shared_.corners.end(), corners.begin(), corners.end());
            return;
        }
        ImportedMesh& mesh = by_material_[material];
        mesh.material = material;
        for (std::size_t i = 0; i < 3; ++i) {
            mesh.corners.push_back(std::uint32_t(mesh.positions.size()));
            mesh.positions.push_back(vertices_[corners[i]]);
            if (!is_by_corner) continue;
            if (!group->colors.empty())
                mesh.colors.push_back(entry_of(group->colors, entries[i], "property"));
            if (!group->uvs.empty()) mesh.uvs.push_back(entry_of(group->uvs, entries[i], "property"));
        }
    }

    void add_mesh(ImportedMesh mesh) {
        check_limit(scene_.meshes.size() + 1, limits::placements_in_3mf, "meshes");
        mesh.face_sizes.assign(mesh.corners.size() / 3, 3);
        object_.meshes.push_back(std::uint32_t(scene_.meshes.size()));
        scene_.meshes.push_back(std::move(mesh));
    }

    ImportedScene& scene_;
    LoadContext& context_;
    std::map<std::uint32_t, PropertyGroup> groups_;
    PropertyGroup* group_ = nullptr;
    /// The material of each texture, and the one that all groups of colours share.
    std::map<std::uint32_t, std::uint32_t> textures_;
    std::uint32_t colored_ = 0;
    std::size_t placements_ = 0;
    std::size_t triangles_ = 0;

    // The object that is being read.
    bool is_in_object_ = false;
    Object object_;
    std::uint32_t object_id_ = 0;
    std::uint32_t object_group_ = imported_none;
    std::uint32_t object_entry_ = 0;
    std::vector<glm::vec3> vertices_;
    /// The triangles of its first plain material, usually all of them, keep the vertices. Others copy theirs.
    ImportedMesh shared_;
    std::map<std::uint32_t, ImportedMesh> by_material_;
};

}  // namespace

ModelPart parse_model_part(std::string_view xml, ImportedScene& scene, LoadContext& context) {
    ModelPartParser parser(scene, context);
    parse_xml(
        xml, [&](const XmlElement& element) { parser.start(element); },
        [&](std::string_view name) { parser.end(name); });
    return std::move(parser.part);
}

}  // namespace tessera::three_mf
