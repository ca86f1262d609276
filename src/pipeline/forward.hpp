// The draws that the visibility buffer cannot settle alone: those whose fragment function discards or gives a
// depth, and those that must go primitive by primitive. Their samples are listed as candidates, and then
// tested, shaded and written a batch at a time.
#pragma once

#include "pipeline/tile_colors.hpp"
#include "pipeline/visibility.hpp"

namespace tessera::detail::inline TESSERA_ISA {

class ForwardRenderer {
public:
    ForwardRenderer(Visibility& visibility, ShadeBatch& batch, TileColors& colors)
        : visibility_(visibility), tile_(visibility.buffers()), batch_(batch), colors_(colors) {}

    /// For DrawPath::forward. The nearer meshlets come first, the less is shaded.
    void draw_in_any_order(const Pass& pass, std::span<const BinnedMeshlet> meshlets);
    /// For DrawPath::in_order. The meshlets belong to one draw, and are sorted by instance.
    void draw_in_order(const Pass& pass, std::span<const BinnedMeshlet> meshlets);

private:
    using Fragments = std::span<Candidates::Fragment>;
    /// The consecutive candidates of one triangle.
    struct TriangleRange {
        std::int32_t id;
        std::uint32_t first, end;
    };

    /// Meshlets do not keep the order of a mesh's primitives, so this restores it.
    void sort_candidates();
    /// Tests, shades and writes all the candidates, which belong to one draw, and forgets them.
    void settle(std::uint32_t draw);
    /// For a fragment function whose outputs the tests need.
    void shade_then_test(std::uint32_t draw, Fragments fragments);
    void test_then_shade(std::uint32_t draw, Fragments fragments);
    [[nodiscard]] bool shades(const Draw& draw) const;

    const Pass* pass_ = nullptr;
    Visibility& visibility_;
    TileBuffers& tile_;
    ShadeBatch& batch_;
    TileColors& colors_;
    Buffer<TriangleRange> ranges_;
    Buffer<Candidates::Fragment> sorted_;
    Buffer<Span> spans_;
};

}  // namespace tessera::detail::inline TESSERA_ISA
