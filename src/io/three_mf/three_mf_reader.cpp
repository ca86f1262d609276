#include "io/three_mf/three_mf_reader.hpp"

#include <algorithm>
#include <utility>

#include "io/checks.hpp"
#include "io/gltf/uri.hpp"
#include "io/limits.hpp"
#include "io/naming.hpp"
#include "io/text.hpp"
#include "io/three_mf/model_part.hpp"
#include "io/three_mf/xml.hpp"

namespace tessera {
namespace {

class ThreeMfReader {
public:
    ThreeMfReader(const Archive& package, LoadContext& context) : package_(package), context_(context) {}

    ImportedScene read() && {
        scene_.is_faceted = true;
        scene_.materials.emplace_back();
        const three_mf::ModelPart& root = part_at(root_path());
        // 3MF has Z up.
        const double unit = root.metres_per_unit;
        scene_.nodes.push_back(
            {.matrix = {{unit, 0, 0, 0}, {0, 0, -unit, 0}, {0, unit, 0, 0}, {0, 0, 0, 1}}});
        for (const three_mf::Placement& item : root.build) place(item, root, 0);
        if (root.build.empty()) throw Error("holds nothing to draw: its <build> is empty");
        return std::move(scene_);
    }

private:
    template <class Parse>
    auto parse_member(const std::filesystem::path& member, const Parse& parse) {
        const std::vector<std::byte> bytes = context_.read(member);
        return naming(in_quotes(member.string()), [&] { return parse(as_text(bytes)); });
    }

    std::string root_path() {
        std::string target = "3D/3dmodel.model";
        const auto note_model = [&](const XmlElement& element) {
            if (element.name == "Relationship" && element["Type"].ends_with("/3dmodel"))
                target = element["Target"];
        };
        parse_member(package_.find("_rels/.rels").value(),
                     [&](std::string_view xml) { parse_xml(xml, note_model, [](std::string_view) {}); });
        return target;
    }

    const three_mf::ModelPart& part_at(const std::string& path) {
        const std::filesystem::path member = gltf::resolve_uri(path, context_);
        if (const auto known = parts_.find(member); known != parts_.end()) return known->second;
        return parts_[member] = parse_member(member, [&](std::string_view xml) {
                   return three_mf::parse_model_part(xml, scene_, context_);
               });
    }

    void place(const three_mf::Placement& placement, const three_mf::ModelPart& from, std::uint32_t parent) {
        const three_mf::ModelPart& part = placement.path.empty() ? from : part_at(placement.path);
        const auto found = part.objects.find(placement.object);
        const std::string id = std::to_string(placement.object);
        if (found == part.objects.end()) throw Error("the object " + id + " is missing");
        const three_mf::Object& object = found->second;
        if (std::ranges::count(ancestors_, &object) > 0)
            throw Error("the object " + id + " is a component of itself, in a cycle");
        check_limit(ancestors_.size(), limits::xml_depth, "levels of components");
        check_limit(placements_ += 1 + object.meshes.size(), 2 * limits::placements_in_3mf,
                    "placed objects and meshes");

        const auto node = std::uint32_t(scene_.nodes.size());
        scene_.nodes.push_back({.name = object.name.empty() ? "object " + id : bounded_name(object.name),
                                .parent = parent,
                                .matrix = placement.transform,
                                .meshes = object.meshes});
        ancestors_.push_back(&object);
        for (const three_mf::Placement& component : object.components) place(component, part, node);
        ancestors_.pop_back();
    }

    const Archive& package_;
    LoadContext& context_;
    ImportedScene scene_;
    std::map<std::filesystem::path, three_mf::ModelPart> parts_;
    std::vector<const three_mf::Object*> ancestors_;
    std::size_t placements_ = 0;
};

}  // namespace

ImportedScene parse_3mf(const Archive& package, LoadContext& context) {
    return ThreeMfReader(package, context).read();
}

}  // namespace tessera
