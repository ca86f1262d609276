#include "view/lanes/gui_painter.hpp"

#include <algorithm>
#include <cstring>
#include <string_view>

#include <tessera/pipeline/pipeline.hpp>

namespace tessera::view {
namespace {

struct GuiShader {
    struct Varyings {
        Vec2 texel;
        Vec4 color;
    };
    const Texture* glyphs;
    glm::vec2 canvas_size;

    Vec4 vertex(const Vertex& in, Varyings& out) const {
        out = {in.uv() * glm::vec2(glyphs->width(), glyphs->height()), in.color()};
        return {in.position().x * (2 / canvas_size.x) - 1, 1 - in.position().y * (2 / canvas_size.y), 0.5f,
                1};
    }
    /// Glyphs lie on whole pixels, so they need no filter.
    [[nodiscard]] Vec4 fragment(const Fragment<Varyings>& in) const {
        return {in->color.rgb(), in->color.w * fetch(*glyphs, to_int(in->texel.x), to_int(in->texel.y)).w};
    }
};

/// One of Dear ImGui's draw commands.
struct GuiCommand {
    std::span<const ImDrawVert> vertices;
    /// Counted from `first_vertex` places before `vertices`.
    std::span<const ImDrawIdx> indices;
    ImDrawIdx first_vertex;
    /// The pixels that it may change. A pass costs by area, so small widgets far apart each get their own.
    Rect area;
};

Rect pixels_between(const glm::vec2& low, const glm::vec2& high) {
    constexpr auto limit = float(max_image_size);
    const glm::ivec2 first = glm::clamp(low, 0.0f, limit), end = glm::clamp(glm::ceil(high), 0.0f, limit);
    return {first.x, first.y, end.x - first.x, end.y - first.y};
}

std::vector<GuiCommand> commands_within(const ImDrawData& frame, const Rect& area) {
    std::vector<GuiCommand> commands;
    for (int i = 0; i < frame.CmdListsCount; ++i) {
        const ImDrawList& list = *frame.CmdLists[i];
        for (const ImDrawCmd& command : list.CmdBuffer) {
            if (command.ElemCount == 0) continue;
            const std::span indices(list.IdxBuffer.Data + command.IdxOffset, command.ElemCount);
            const auto [first, last] = std::ranges::minmax(indices);
            const std::span vertices(list.VtxBuffer.Data + command.VtxOffset + first, last - first + 1);
            Bounds box;
            for (const ImDrawVert& vertex : vertices) box.add({vertex.pos.x, vertex.pos.y, 0});
            const ImVec4& clip = command.ClipRect;
            const Rect touched = area.intersect(pixels_between({clip.x, clip.y}, {clip.z, clip.w}))
                                     .intersect(pixels_between(box.min, box.max));
            if (!touched.empty()) commands.push_back({vertices, indices, first, touched});
        }
    }
    return commands;
}

Mesh mesh_of(const GuiCommand& command) {
    MeshData data;
    for (const ImDrawVert& vertex : command.vertices) {
        const ImVec4 color = ImGui::ColorConvertU32ToFloat4(vertex.col);
        data.positions.emplace_back(vertex.pos.x, vertex.pos.y, 0);
        data.uvs.emplace_back(vertex.uv.x, vertex.uv.y);
        data.colors.emplace_back(color.z, color.y, color.x, color.w);
    }
    data.normals.assign(data.positions.size(), {0, 0, 1});
    for (const ImDrawIdx index : command.indices) data.indices.push_back(index - command.first_vertex);
    return Mesh(std::move(data), MeshUse::one_frame);
}

}  // namespace

struct GuiPainter::Memory {
    Pipeline pipeline{1};
    Texture glyphs{1, 1, PixelFormat::rgba8};
};

GuiPainter::GuiPainter() : memory_(std::make_unique<Memory>()) {}
GuiPainter::~GuiPainter() = default;

void GuiPainter::set_fonts(ImFontAtlas& fonts) {
    unsigned char* texels = nullptr;
    int width = 0, height = 0;
    fonts.Flags |= ImFontAtlasFlags_NoBakedLines;
    fonts.GetTexDataAsRGBA32(&texels, &width, &height);
    Image image(width, height, PixelFormat::rgba8);
    std::memcpy(image.view().pixels, texels, image.pixels().size_bytes());
    memory_->glyphs = Texture(image, Mipmaps::no);
}

std::size_t GuiPainter::fingerprint(const ImDrawData& frame, const Rect& area) {
    std::size_t hash = 0;
    const auto add = [&](std::span<const std::byte> bytes) {
        hash = hash * 31 +
               std::hash<std::string_view>()({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
    };
    for (const GuiCommand& command : commands_within(frame, area)) {
        add(std::as_bytes(command.vertices));
        add(std::as_bytes(std::span(&command.area, 1)));
    }
    return hash;
}

void GuiPainter::paint(const ImDrawData& frame, const Rect& area, const ImageView& canvas) {
    const GuiShader shader{&memory_->glyphs, {canvas.width, canvas.height}};
    for (const GuiCommand& command : commands_within(frame, area)) {
        const Mesh mesh = mesh_of(command);
        Pass pass({.targets = {Target{.image = canvas, .load = Load::keep}}, .area = command.area});
        pass.draw(mesh, shader, {.depth_test = DepthTest::always, .blend = Blend::alpha});
        memory_->pipeline.run(pass);
    }
}

}  // namespace tessera::view
