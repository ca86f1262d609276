#include <string>

#include <tessera/io/model_file.hpp>

#include "support/catch.hpp"

TEST_CASE("Morph targets take their names from a glTF mesh's extras, which may hold anything") {
    const auto names_with = [](const std::string& extras) {
        const std::string file =
            R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
            "buffers": [{"byteLength": 36,
                         "uri": "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}],
            "bufferViews": [{"buffer": 0, "byteLength": 36}],
            "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "targets": [{"POSITION": 0}, {"POSITION": 0}]}],
                        "extras": )" +
            extras + "}]}";
        const auto model = tessera::parse_model(std::as_bytes(std::span(file)), "face.gltf");
        return model->parts.at(0).morph_targets.at(0).name + "," + model->parts[0].morph_targets.at(1).name;
    };
    CHECK(names_with(R"({"targetNames": ["smile", "blink", "spare"]})") == "smile,blink");
    CHECK(names_with(R"({"targetNames": ["smile"]})") == "smile,");
    CHECK(names_with(R"({"targetNames": [7, null]})") == ",");
    CHECK(names_with(R"("a note")") == ",");
}
