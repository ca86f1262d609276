#pragma once

#include <tessera/pipeline/detail/attributes.hpp>
#include <tessera/pipeline/varyings.hpp>

#pragma GCC visibility push(default)
namespace tessera::inline TESSERA_ISA {

/// What a fragment function reads besides its varyings. Each lane is a pixel, though not a neighbour
/// of the next lane's, and everything is evaluated at the pixel's centre.
class Pixel {
public:
    /// Column and row, from the target's top-left corner.
    [[nodiscard]] TESSERA_INLINE Int x() const { return xy_ & 0xffff; }
    [[nodiscard]] TESSERA_INLINE Int y() const { return xy_ >> 16; }
    /// The centre: (0.5, 0.5) in the top-left pixel.
    [[nodiscard]] TESSERA_INLINE Vec2 position() const { return Vec2(to_float(x()), to_float(y())) + 0.5f; }
    /// From (0, 0) at the viewport's top-left corner to (1, 1), for sampling an earlier pass.
    [[nodiscard]] TESSERA_INLINE Dual<Vec2> screen_uv() const {
        const Rect& viewport = projection_->viewport;
        const Vec2 size(viewport.width, viewport.height);
        return {(position() - Vec2(viewport.x, viewport.y)) / size, {1 / size.x, 0}, {0, 1 / size.y}};
    }
    /// From 1 at the near plane to 0 at the far plane, without bias.
    [[nodiscard]] TESSERA_INLINE Float depth() const { return z_ / w_; }
    /// The depth that a point in the world has in this pass, for a FragmentDepth.
    [[nodiscard]] TESSERA_INLINE Float depth_of(const Vec3& world) const {
        const Vec4 screen = projection_->to_screen(world);
        return screen.z / screen.w;
    }
    /// Clip-space w: in perspective, the distance along the view axis.
    [[nodiscard]] TESSERA_INLINE Float clip_w() const { return w_; }
    /// Always true of lines and points.
    [[nodiscard]] TESSERA_INLINE Mask front_facing() const { return primitive_ > -1; }

    /// The primitive's index in its mesh, and the instance's in its draw.
    [[nodiscard]] TESSERA_INLINE Int primitive_index() const { return primitive_ & ~detail::back_facing_bit; }
    [[nodiscard]] TESSERA_INLINE Int instance_index() const { return instance_; }
    /// As Vertex::instance. A Flat varying is quicker, since it is fetched once a triangle.
    template <class Struct, class Member>
    [[nodiscard]] TESSERA_INLINE auto instance(Member Struct::*member) const {
        return detail::gather_instance_member(draw_->instances, member, instance_);
    }

    [[nodiscard]] const Mesh& mesh() const { return *draw_->mesh; }
    [[nodiscard]] const View& view() const { return projection_->view; }
    /// As View::eye.
    [[nodiscard]] const glm::vec4& eye() const { return projection_->eye; }

protected:
    Int xy_, primitive_, instance_;
    Float z_, w_;
    const detail::Draw* draw_ = nullptr;
    const detail::Projection* projection_ = nullptr;
};

/// A Pixel with its varyings, which `->` reaches: `in->normal`.
template <class Varyings>
class Fragment : public Pixel {
public:
    TESSERA_INLINE const Varyings* operator->() const { return varyings_; }
    TESSERA_INLINE const Varyings& operator*() const { return *varyings_; }

    /// The same pixel with other varyings, for a shader that wraps another. It only points to them.
    TESSERA_INLINE Fragment(const Pixel& pixel, const Varyings& varyings)
        : Pixel(pixel), varyings_(&varyings) {}
    Fragment(const Pixel& pixel, const Varyings&& varyings) = delete;

    /// Interpolates the packet of pixels that starts at `first`. The varyings are kept apart, so that a
    /// shader can pass them on by address while the compiler still drops whatever else goes unused.
    TESSERA_INLINE Fragment(const detail::Draw& draw, const detail::Projection& projection,
                            const detail::PixelRun& run, int first, Varyings& varyings)
        : varyings_(&varyings) {
        draw_ = &draw;
        projection_ = &projection;
        xy_ = Int::load(run.pixels + first);
        const std::int32_t* triangles = run.triangles + first;
        if (triangles[0] == triangles[lane_count - 1]) {
            const std::ptrdiff_t column = triangles[0] - run.first_triangle;
            interpolate(
                varyings, [&](int row) __attribute__((always_inline)) {
                    return Float(run.table[row].columns[column]);
                });
        } else {
            const simd::RunReader<simd::Parts<lane_count>> reader(triangles, run.first_triangle);
            interpolate(
                varyings, [&](int row) __attribute__((always_inline)) {
                    return reader(run.table[row].columns.data());
                });
        }
    }

private:
    /// The table holds each value as the first corner's, then the other two's differences from it.
    template <class ReadRow>
    struct Interpolator {
        ReadRow read;
        Dual<Float> weight1, weight2;
        int row;

        TESSERA_INLINE void smooth(Float& value) {
            value = fma(weight1.value, read(row + 1), fma(weight2.value, read(row + 2), read(row)));
            row += 3;
        }
        TESSERA_INLINE void dual(Float& value, Float& dx, Float& dy) {
            dx = fma(weight1.dx, read(row + 1), weight2.dx * read(row + 2));
            dy = fma(weight1.dy, read(row + 1), weight2.dy * read(row + 2));
            smooth(value);
        }
        TESSERA_INLINE void flat(Float& value) { value = read(row++); }
        TESSERA_INLINE void flat(Int& value) { value = as_int(read(row++)); }
    };

    /// Perspective-correct weights come from 2D homogeneous coordinates (Olano and Greer, 1997),
    /// so a triangle that crosses the near plane is shaded without being clipped.
    template <class ReadRow>
    TESSERA_INLINE void interpolate(Varyings& varyings, ReadRow read) {
        const Vec2 screen = Vec2(to_float(x()), to_float(y())) + (0.5f - glm::vec2(projection_->center));
        const Vec2 offset = screen - Vec2(read(detail::row_reference), read(detail::row_reference + 1));
        const auto plane = [&](int row) __attribute__((always_inline)) {
            return Dual<Float>(fma(read(row), offset.x, fma(read(row + 1), offset.y, read(row + 2))),
                               read(row), read(row + 1));
        };
        const Dual<Float> sum = plane(detail::row_weight_sum);
        const Float scale = 1 / sum.value;
        const auto weight = [&](int row) __attribute__((always_inline)) {
            const Dual<Float> own = plane(row);
            const Float share = own.value * scale;
            // With several samples the centre can lie outside the triangle, and far outside a sliver.
            return Dual<Float>(clamp(share, -1, 2), fma(-share, sum.dx, own.dx) * scale,
                               fma(-share, sum.dy, own.dy) * scale);
        };
        Interpolator<ReadRow> next{read, weight(detail::row_weight1), weight(detail::row_weight2),
                                   detail::row_z};
        next.smooth(z_);
        next.smooth(w_);
        next.flat(primitive_);
        next.flat(instance_);
        detail::visit_varying(varyings, next);
    }

    const Varyings* varyings_;
};

}  // namespace tessera::inline TESSERA_ISA
#pragma GCC visibility pop
