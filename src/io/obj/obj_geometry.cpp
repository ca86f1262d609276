#include "io/obj/obj_geometry.hpp"

#include <algorithm>
#include <atomic>
#include <istream>
#include <limits>
#include <streambuf>

#include <tessera/error.hpp>

#include "io/parallel.hpp"

// A private copy under a name of its own: it is built with our floating-point rules, and cannot clash with
// the single-precision tinyobjloader that many host programs link.
#define TINYOBJLOADER_IMPLEMENTATION
#define TINYOBJLOADER_USE_DOUBLE
#define tinyobj tessera_tinyobj  // NOLINT(readability-identifier-naming)
#include <tiny_obj_loader.h>

namespace tessera {
namespace {

/// Receives one chunk's statements from tinyobjloader.
class ChunkParser : private std::streambuf {
public:
    ChunkParser(ObjChunk& chunk, const ObjCounts& total, Polygons& polygons, LoadContext& context)
        : chunk_(chunk), total_(total), next_(chunk.before), polygons_(polygons), context_(context) {
        setg(chunk.text.data(), chunk.text.data(), chunk.text.data() + chunk.text.size());
    }

    void parse() {
        tinyobj::callback_t callbacks;
        callbacks.vertex_cb = [](void* self, double x, double y, double z, double) {
            from(self).add_position({x, y, z});
        };
        callbacks.normal_cb = [](void* self, double x, double y, double z) {
            from(self).add_normal({x, y, z});
        };
        callbacks.texcoord_cb = [](void* self, double u, double v, double) { from(self).add_uv(u, v); };
        callbacks.index_cb = [](void* self, tinyobj::index_t* corners, int count) {
            from(self).add_face({corners, std::size_t(count)});
        };
        std::istream stream(this);
        tinyobj::LoadObjWithCallback(stream, callbacks, this);

        for (const std::size_t index : chunk_.non_finite_positions) {
            polygons_.positions[chunk_.before.positions + index].x = std::numeric_limits<double>::quiet_NaN();
        }
        for (const std::size_t index : chunk_.non_finite_normals) {
            polygons_.normals[chunk_.before.normals + index] = glm::vec3(0);
        }
    }

private:
    static ChunkParser& from(void* self) { return *static_cast<ChunkParser*>(self); }

    void add_position(const glm::dvec3& position) { polygons_.positions[next_.positions++] = position; }
    void add_normal(const glm::vec3& normal) { polygons_.normals[next_.normals++] = normal; }
    void add_uv(double u, double v) { polygons_.uvs[next_.uvs++] = flipped_uv(u, v); }

    void add_face(std::span<const tinyobj::index_t> corners) {
        for (const tinyobj::index_t& corner : corners) {
            polygons_.corners[next_.corners++] = {
                locate(corner.vertex_index, next_.positions, total_.positions, "vertex"),
                locate_optional(corner.texcoord_index, next_.uvs, total_.uvs, "texture coordinate"),
                locate_optional(corner.normal_index, next_.normals, total_.normals, "normal")};
        }
        polygons_.face_starts[++next_.faces] = std::uint32_t(next_.corners);
    }

    /// Positive indices count from 1, and negative ones back from the latest.
    std::uint32_t locate(int written, std::size_t so_far, std::size_t total, const char* what) {
        const std::size_t index = written < 0 ? so_far + std::size_t(written) : std::size_t(written) - 1;
        if (index < total) return std::uint32_t(index);
        note_bad_index(written, written < 0 ? so_far : total, what);
        return 0;
    }

    std::uint32_t locate_optional(int written, std::size_t so_far, std::size_t total, const char* what) {
        if (written == 0) return PolygonCorner::absent;
        if (total > 0) return locate(written, so_far, total, what);
        // Some exporters write all three indices whatever they have.
        if (std::exchange(warned_, true)) return PolygonCorner::absent;
        context_.warn("faces refer to texture coordinates or normals that the file does not have");
        return PolygonCorner::absent;
    }

    void note_bad_index(int written, std::size_t available, const char* what) {
        if (chunk_.error.place != nullptr) return;
        const char* place = gptr() - 1;
        while (*place == '\n' || *place == '\r') --place;
        chunk_.error = {place,
                        std::string(what) + " index " + std::to_string(written) + " is out of range: " +
                            (written == 0 ? "indices start at 1" : "there are " + std::to_string(available))};
    }

    ObjChunk& chunk_;
    const ObjCounts& total_;
    ObjCounts next_;
    Polygons& polygons_;
    LoadContext& context_;
    bool warned_ = false;
};

std::vector<glm::vec4> gather_colors(std::span<const ObjChunk> chunks, std::size_t positions) {
    float brightest = -1;
    for (const ObjChunk& chunk : chunks) {
        for (const glm::vec3& color : chunk.colors)
            brightest = std::max({brightest, color.r, color.g, color.b});
    }
    if (brightest < 0) return {};
    // Scanners overshoot 1 a little; only well past it do the numbers mean bytes.
    const float white = brightest > 2 ? 255 : 1;
    std::vector<glm::vec4> colors(positions, glm::vec4(1));
    for (const ObjChunk& chunk : chunks) {
        for (std::size_t i = 0; i < chunk.colors.size(); ++i) {
            if (chunk.colors[i].r >= 0)
                colors[chunk.before.positions + i] = glm::vec4(chunk.colors[i] / white, 1);
        }
    }
    return colors;
}

}  // namespace

Polygons parse_obj_geometry(std::span<ObjChunk> chunks, const ObjCounts& total, LoadContext& context) {
    Polygons polygons;
    polygons.positions.resize(total.positions);
    polygons.uvs.resize(total.uvs);
    polygons.normals.resize(total.normals);
    polygons.corners.resize(total.corners);
    polygons.face_starts.resize(total.faces + 1);
    std::atomic<std::size_t> done = 0;
    run_jobs(chunks.size(), [&](std::size_t index) {
        ChunkParser(chunks[index], total, polygons, context).parse();
        context.progress(0.1f + 0.5f * float(++done) / float(chunks.size()));
    });
    for (const ObjChunk& chunk : chunks) {
        if (chunk.error.place != nullptr) throw Error(describe_fault(chunks, chunk.error));
    }
    polygons.position_colors = gather_colors(chunks, total.positions);
    return polygons;
}

}  // namespace tessera
