#include <cstdint>
#include <random>

#include <tessera/error.hpp>
#include <tessera/scene/pose.hpp>

#include "gltf_file.hpp"
#include "support/catch.hpp"

using namespace tessera;
using namespace tessera::test;

TEST_CASE("a fault in the JSON is refused by name") {
    // Each case replaces one top-level key of a good file.
    const auto [key, value, cause] = GENERATE(table<std::string, std::string, std::string>({
        {"asset", "{'version':'1.0'}", "version \"1.0\""},
        {"asset", "{'version':'2.1','minVersion':'2.1'}", "version \"2.1\""},
        {"asset", "{}", "asset.version"},
        {"nodes", "[{", "valid JSON"},
        {"nodes", "{}", "nodes must be an array"},
        {"nodes", "[{'mesh':7}]", "nodes[0].mesh is index 7"},
        {"nodes", "[{'mesh':4294967296}]", "nodes[0].mesh is index 4294967296"},
        {"nodes", "[{'mesh':'0'}]", "whole number"},
        {"nodes", "[{'matrix':[1,0,0]}]", "16 items"},
        {"nodes", "[{'scale':[1e300,1,1]}]", "too large"},
        {"nodes", "[{'extensions':{'KHR_lights_punctual':{'light':0}}}]", "index 0 of lights"},
        {"nodes", "[{'children':[0]}]", "cycle"},
        {"nodes", "[{'children':[1]},{'children':[2]},{'children':[1]}]", "cycle"},
        {"nodes", "[{'children':[2]},{'children':[2]},{}]", "two parents"},
        {"cameras", "[{'type':'fisheye'}]", "fisheye"},
        {"meshes", "[{'primitives':[{}]}]", "attributes is missing"},
        {"meshes", "[{'primitives':[{'attributes':{'POSITION':0},'mode':7}]}]", "mode 7"},
        {"meshes", "[{'primitives':[{'attributes':{'POSITION':0,'TEXCOORD_0':0}}]}]",
         "does not suit attribute TEXCOORD_0"},
        {"bufferViews", "[{'buffer':0,'byteOffset':4,'byteLength':36}]", "past the 36 bytes of buffer 0"},
        {"bufferViews", "[{'buffer':0,'byteLength':36,'byteStride':4}]", "stride"},
        {"accessors", "[{'bufferView':0,'componentType':5126,'type':'VEC3','count':4}]",
         "past the 36 bytes of buffer view 0"},
        {"accessors", "[{'bufferView':0,'componentType':5130,'type':'VEC3','count':1}]",
         "component type 5130"},
        {"accessors", "[{'componentType':5126,'type':'VEC3','count':4000000000}]", "limit"},
        {"accessors", "[{'componentType':5126,'type':'VEC3','count':120000000}]", "limit"},
        {"accessors",
         "[{'componentType':5126,'type':'VEC3','count':3,'sparse':{'count':1,'values':{'bufferView':0},"
         "'indices':{'bufferView':0,'byteOffset':12,'componentType':5125}}}]",
         "sparse index"},
        {"accessors",
         "[{'componentType':5126,'type':'VEC3','count':9,'sparse':{'count':4,'values':{'bufferView':0},"
         "'indices':{'bufferView':0,'componentType':5121}}}]",
         "sparse data"},
        {"animations", "[{'channels':[{'sampler':0,'target':{'node':0,'path':'scale'}}]}]",
         "sampler index 0"},
    }));
    GltfFile file;
    file.draw("'attributes':{" + file.triangle() + "}");
    file.set(key, value);
    CHECK_THROWS_WITH(file.load(), ContainsSubstring("model.glb") && ContainsSubstring(cause));
}

TEST_CASE("data that does not fit together is refused by name") {
    GltfFile file;
    const std::string attributes = "'attributes':{" + file.triangle();
    std::string cause;
    SECTION("an index") {
        file.draw(attributes +
                  "},'indices':" + file.accessor<std::uint8_t>({0, 1, 3}, unsigned_byte, "SCALAR"));
        cause = "vertex index 3";
    }
    SECTION("a short attribute") {
        file.draw(attributes + ",'NORMAL':" + file.floats({0, 0, 1}, "VEC3") + "}");
        cause = "NORMAL has 1 values for 3";
    }
    SECTION("a joint") {
        const std::string ones = file.accessor(std::vector<std::uint8_t>(12, 1), unsigned_byte, "VEC4");
        file.draw(attributes + ",'JOINTS_0':" + ones + ",'WEIGHTS_0':" + ones + "}", ",'skin':0");
        file.add("skins", "'joints':[0]");
        cause = "joint index 1";
    }
    const auto animate = [&](const std::vector<float>& times) {
        file.draw(attributes + "}");
        file.add(
            "animations",
            "'channels':[{'sampler':0,'target':{'node':0,'path':'scale'}}],'samplers':[{'output':0,'input':" +
                file.floats(times, "SCALAR") + "}]");
    };
    SECTION("key times") {
        animate({0, 2, 1});
        cause = "do not increase";
    }
    SECTION("key values") {
        animate({0, 1});
        cause = "3 values for 2 keys";
    }
    CHECK_THROWS_WITH(file.load(), ContainsSubstring(cause));
}

TEST_CASE("instances are counted before they are made") {
    GltfFile file;
    std::string primitives = "'attributes':{" + file.triangle() + "}";
    for (int i = 0; i < 6; ++i) primitives += "},{" + primitives;
    file.draw(primitives, ",'extensions':{'EXT_mesh_gpu_instancing':{'attributes':{'SCALE':" +
                              file.describe(100000, float32, "VEC3") + "}}}");
    CHECK_THROWS_WITH(file.load(), ContainsSubstring("6400000 instances"));
}

TEST_CASE("an accessor that is used over and over is refused before it is copied") {
    GltfFile file;
    const std::string positions = "{'POSITION':" + file.floats(std::vector<float>(90000), "VEC3") + "}";
    std::string targets = positions;
    for (int i = 0; i < 13; ++i) targets += "," + targets;
    // Reading any of the mesh would find the unknown mode first.
    file.draw("'mode':9,'attributes':" + positions + ",'targets':[" + targets + "]");
    CHECK_THROWS_WITH(file.load(), ContainsSubstring("the limit for a model of this size"));
}

TEST_CASE("a GLB file cut anywhere is refused") {
    GltfFile file;
    file.draw("'attributes':{" + file.triangle() + "}");
    const std::string whole = file.glb();
    for (std::size_t length = 4; length < whole.size(); length += 3) {
        CHECK_THROWS_WITH(file.load(file.write("cut.glb", whole.substr(0, length))),
                          ContainsSubstring("truncated"));
    }
}

TEST_CASE("a morph target's name, which each primitive copies, is cut short") {
    GltfFile file;
    const std::string mesh =
        file.add("meshes", "'extras':{'targetNames':['" + std::string(1000, 'x') +
                               "']},'primitives':[{'targets':[{}],'attributes':{" + file.triangle() + "}}]");
    file.add("nodes", "'mesh':" + mesh);
    CHECK(file.load()->parts.at(0).morph_targets.at(0).name == std::string(256, 'x'));
}

TEST_CASE("a file with any digit changed gives an Error or a model that can be posed") {
    GltfFile file;
    const std::string ones = file.accessor(std::vector<std::uint8_t>(12, 1), unsigned_byte, "VEC4");
    const std::string indices = file.accessor<std::uint8_t>({0, 1, 2}, unsigned_byte, "SCALAR");
    const std::string times = file.floats({0, 1, 2}, "SCALAR");
    file.draw("'attributes':{" + file.triangle() + ",'JOINTS_0':" + ones + ",'WEIGHTS_0':" + ones +
                  "},'mode':4,'targets':[{'POSITION':3}],'indices':" + indices,
              ",'skin':0,'children':[1]");
    file.add("nodes", "'scale':[1,2,3]");
    file.add("skins", "'joints':[0,1]");
    file.add("animations",
             "'channels':[{'sampler':0,'target':{'node':0,'path':'weights'}}],'samplers':[{'input':" + times +
                 ",'output':" + times + "}]");

    const std::string whole = file.glb();
    std::mt19937 random(1);
    int posed = 0;
    int refused = 0;
    for (std::size_t at = 0; at < whole.size(); ++at) {
        for (int round = 0; round < 3 && whole[at] >= '0' && whole[at] <= '9'; ++round) {
            std::string changed = whole;
            changed[at] = char('0' + random() % 6);
            std::shared_ptr<Model> model;
            try {
                model = file.load(file.write("changed.glb", changed));
            } catch (const Error&) {
                ++refused;
                continue;
            }
            CHECK_NOTHROW(pose_model(*model, 0, 0.5f));
            ++posed;
        }
    }
    CHECK(posed > 20);
    CHECK(refused > 20);
}
