// tessera-import reads one model with assimp, for the library, which starts it: see io/imported/wire.hpp.
#include <cstdlib>
#include <iostream>
#include <memory>
#include <new>
#include <stdexcept>

#include <assimp/BaseImporter.h>
#include <assimp/IOSystem.hpp>
#include <assimp/Importer.hpp>
#include <assimp/MemoryIOWrapper.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <unistd.h>

#include "io/assimp/collada_text.hpp"
#include "io/assimp/confinement.hpp"
#include "io/assimp/conversion.hpp"
#include "io/imported/wire.hpp"

namespace tessera {
namespace {

using FileBytes = std::vector<std::uint8_t>;

/// If the library has gone, there is nobody left to tell.
template <class Byte, class Call>
void move_all(std::span<Byte> bytes, const Call& call) {
    while (!bytes.empty()) {
        const ssize_t count = call(STDIN_FILENO, bytes.data(), bytes.size());
        if (count <= 0) std::_Exit(EXIT_FAILURE);
        bytes = bytes.subspan(std::size_t(count));
    }
}

void send_header(wire::Kind kind, std::uint64_t length) {
    const wire::Header header{kind, length};
    move_all(std::as_bytes(std::span(&header, 1)), ::write);
}

void send_text(wire::Kind kind, std::string_view text) {
    text = text.substr(0, wire::longest_text);
    send_header(kind, text.size());
    move_all(std::span(text), ::write);
}

std::optional<FileBytes> receive_file() {
    wire::Header header{};
    move_all(std::as_writable_bytes(std::span(&header, 1)), ::read);
    if (header.kind != wire::Kind::file) return std::nullopt;
    FileBytes bytes(header.length);
    move_all(std::span(bytes), ::read);
    return bytes;
}

void send_scene(ImportedScene& scene) {
    std::uint64_t length = 0;
    wire::write(scene, [&](std::span<const std::byte> bytes) { length += bytes.size(); });
    send_header(wire::Kind::scene, length);

    // Small pieces are gathered, since a scene has very many.
    constexpr std::size_t batch_bytes = 1 << 16;
    std::vector<std::byte> batch;
    wire::write(scene, [&](std::span<const std::byte> bytes) {
        if (batch.size() + bytes.size() <= batch_bytes) {
            batch.insert(batch.end(), bytes.begin(), bytes.end());
            return;
        }
        move_all(std::span(batch), ::write);
        move_all(bytes, ::write);
        batch.clear();
    });
    move_all(std::span(batch), ::write);
}

/// All that assimp sees of the disk: the model, and whatever else the library agrees to send.
class ServedFiles : public Assimp::IOSystem {
public:
    explicit ServedFiles(const std::string& model) {
        std::optional<FileBytes>& file = files_[model] = receive_file();
        if (file && model.ends_with(".dae")) mend_collada(*file);
    }

    bool Exists(const char* name) const override { return fetch(name).has_value(); }
    [[nodiscard]] char getOsSeparator() const override { return '/'; }
    Assimp::IOStream* Open(const char* name, const char* /*mode*/) override {
        const std::optional<FileBytes>& file = fetch(name);
        return file ? new Assimp::MemoryIOStream(file->data(), file->size()) : nullptr;
    }
    void Close(Assimp::IOStream* stream) override { delete stream; }

private:
    const std::optional<FileBytes>& fetch(const char* name) const {
        const auto [file, is_new] = files_.try_emplace(name);
        if (is_new) {
            send_text(wire::Kind::request, name);
            file->second = receive_file();
        }
        return file->second;
    }

    mutable std::map<std::string, std::optional<FileBytes>> files_;
};

/// The library has told the format. Left to guess, assimp could take a damaged file for any other.
void keep_only_reader_of(const std::string& extension, Assimp::Importer& importer) {
    const Assimp::BaseImporter* const wanted = importer.GetImporter(extension.c_str());
    if (wanted == nullptr) throw std::runtime_error("this build of assimp has no reader for " + extension);
    for (std::size_t index = importer.GetImporterCount(); index-- > 0;) {
        if (importer.GetImporter(index) != wanted) importer.UnregisterLoader(importer.GetImporter(index));
    }
}

[[noreturn]] void import_and_exit(const std::string& name) {
    const std::string extension = name.substr(name.rfind('.'));
    Assimp::Importer importer;
    importer.SetIOHandler(new ServedFiles(name));
    keep_only_reader_of(extension, importer);
    importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    // The library triangulates, joins vertices and makes normals, far faster. The texture transforms of FBX
    // and COLLADA are as ours, and those of the others turn about a texture's middle, so assimp applies them.
    const bool is_fbx = extension == ".fbx";
    const bool is_modern = is_fbx || extension == ".dae";
    const unsigned steps = is_modern ? 0 : aiProcess_GenUVCoords | aiProcess_TransformUVCoords;
    const aiScene* source = importer.ReadFile(name, steps);
    if (source == nullptr) {
        send_text(wire::Kind::failure, importer.GetErrorString());
    } else {
        if (is_fbx) mend_fbx_skins(*source);
        ImportedScene scene;
        const NodesByName nodes = convert_nodes(*source, is_fbx, scene);
        convert_meshes(*source, nodes, scene);
        convert_materials(*source, !is_modern, scene);
        convert_animations(*source, nodes, scene);
        send_scene(scene);
    }
    // Freeing a large scene piece by piece takes a good part of the time that reading it did.
    std::_Exit(EXIT_SUCCESS);
}

}  // namespace
}  // namespace tessera

int main(int count, char** words) try {
    if (count != 5 || words[1] != tessera::wire::version) {
        std::cerr
            << "Tessera starts this program itself, to read FBX, COLLADA and other models with assimp.\n";
        return tessera::wire::other_version_status;
    }
    // assimp would catch std::bad_alloc, and report it like damage.
    std::set_new_handler([] { std::_Exit(tessera::wire::out_of_memory_status); });
    tessera::confine_this_process(std::stoull(words[3]), std::stoull(words[4]));
    tessera::import_and_exit(words[2]);
} catch (const std::exception& failure) {
    tessera::send_text(tessera::wire::Kind::failure, failure.what());
    return EXIT_FAILURE;
}
