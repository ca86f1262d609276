#include <tessera/io/scene_file.hpp>
#include <tessera/scene/stage.hpp>

#include "gltf_file.hpp"
#include "support/catch.hpp"

using namespace tessera;
using namespace tessera::test;

namespace {

std::string mappings(const std::string& list) {
    return ",'extensions':{'KHR_materials_variants':{'mappings':[" + list + "]}}";
}

/// A seat that is grey, or red in "Ruby" and "Berry"; and legs that are grey, or textured in "Berry".
struct Chair : GltfFile {
    Chair() {
        set("extensionsRequired", "['KHR_materials_variants']");
        set("extensions",
            "{'KHR_materials_variants':{'variants':[{'name':'Ruby'},{'name':'Berry'},{'name':'Ruby'},{}]}}");
        add("materials", "'name':'grey'");
        add("materials", "'name':'red'");
        add("materials", "'name':'wood','emissiveTexture':{'index':" + texture({1, 2, 3, 255}) + "}");
        const std::string geometry = "'attributes':{" + triangle() + "},'material':0";
        draw(geometry + mappings("{'material':1,'variants':[0,1]}"));
        draw(geometry + mappings("{'material':2,'variants':[1]}"));
    }
};

std::string staged_materials(const Scene& scene) {
    const Stage stage(scene);
    std::string names;
    for (const StagedBatch& batch : stage.batches()) names += batch.material->name + " ";
    return names;
}

}  // namespace

TEST_CASE_METHOD(Chair, "each object shows its own variant of a model, and other parts keep their material") {
    const auto model = load();
    CHECK(warnings.empty());
    Scene scene;
    for (const char* variant : {"", "Ruby", "Berry", "Ruby 2", "variant 3"})
        scene.objects.push_back({.model = model, .variant = variant});
    CHECK(staged_materials(scene) == "grey grey red grey red wood grey grey grey grey ");

    scene.objects[1].variant = "Teal";
    CHECK_THROWS_WITH(Stage(scene), ContainsSubstring("no variant named 'Teal'; it has 'Ruby', 'Berry'"));
}

TEST_CASE_METHOD(Chair, "a scene file names a variant, and is saved with it") {
    const std::filesystem::path folder = write("chair.glb", glb()).parent_path();
    save_scene(parse_scene(R"({"objects": [{"model": "chair.glb", "variant": "Berry"}]})", folder),
               folder / "saved.json");
    CHECK(staged_materials(load_scene(folder / "saved.json")) == "red wood ");
    CHECK_THROWS_WITH(parse_scene(R"({"objects": [{"model": "chair.glb", "variant": "Teal"}]})", folder),
                      ContainsSubstring("objects[0].variant") && ContainsSubstring("'Ruby', 'Berry'"));
}

TEST_CASE_METHOD(Chair, "an image that only variants use is not decoded by the load") {
    const auto is_put_off = [&] {
        return load()->materials.at(2).emission_map.texture->on_demand_texels() != nullptr;
    };
    CHECK(is_put_off());
    draw("'attributes':{" + triangle() + "},'material':2");
    CHECK(!is_put_off());
}

TEST_CASE_METHOD(Chair, "a mapping to a variant that the file lacks is refused") {
    draw("'attributes':{" + triangle() + "}" + mappings("{'material':0,'variants':[4]}"));
    CHECK_THROWS_WITH(load(), ContainsSubstring("is index 4 of variants, but the file has 4"));
}

TEST_CASE_METHOD(Chair, "a mesh holds the texture coordinates that only a variant reads") {
    const std::string material = add("materials", "'emissiveTexture':{'index':0,'texCoord':3}");
    draw("'attributes':{" + triangle() + ",'TEXCOORD_3':" + floats({7, 7, 7, 7, 7, 7}, "VEC2") + "}" +
         mappings("{'material':" + material + ",'variants':[0]}"));
    const auto model = load();
    REQUIRE(model->materials.back().emission_map.uv_set == 0);
    CHECK(copy_of(model->parts.back().mesh.uvs()) == std::vector(3, glm::vec2(7)));
    CHECK(warnings.empty());
}

TEST_CASE("extensions that draw nothing give no warning") {
    GltfFile file;
    file.set("extensionsUsed",
             "['KHR_xmp','KHR_xmp_json_ld','KHR_node_selectability','EXT_structural_metadata']");
    file.draw("'attributes':{" + file.triangle() + "}");
    CHECK(file.load()->parts.size() == 1);
    CHECK(file.warnings.empty());
}
