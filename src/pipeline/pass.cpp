#include <limits>
#include <string>
#include <utility>

#include <tessera/error.hpp>
#include <tessera/pipeline/pass.hpp>

#include "loops.hpp"
#include "pipeline/screen.hpp"

namespace tessera::inline TESSERA_ISA {
namespace {

/// Checks one image of a pass against `size`, which the first one sets.
void check_pass_image(const ImageView& image, glm::ivec2& size) {
    if (!image) return;
    check_image_size(image.width, image.height);
    if (size.x == 0) size = {image.width, image.height};
    if (size != glm::ivec2(image.width, image.height)) throw Error("the targets of a pass differ in size");
    if (image.stride != 0 &&
        std::abs(image.stride) < std::ptrdiff_t{image.width} * bytes_per_pixel(image.format)) {
        throw Error("a target's stride is shorter than its rows");
    }
}

glm::ivec2 checked_size(const PassSetup& setup) {
    glm::ivec2 size(0);
    for (const Target& target : setup.targets) check_pass_image(target.image, size);
    for (const ImageView& image : {setup.depth.image, setup.cost}) {
        check_pass_image(image, size);
        if (image && image.format != PixelFormat::r32f) throw Error("depth and cost targets must be r32f");
    }
    if (size.x == 0) throw Error("a pass needs a target");
    if (setup.samples != 1 && setup.samples != 4 && setup.samples != 8) {
        throw Error("the sample count is " + std::to_string(setup.samples) + "; it must be 1, 4 or 8");
    }
    return size;
}

void check_outputs(const detail::Draw& draw, const PassSetup& setup, int target_count) {
    const detail::Program& program = *draw.program;
    if (program.fragments == nullptr || target_count == 0) return;
    if (program.output_count > target_count && !program.optional_outputs) {
        throw Error("the pass has no target for output " + std::to_string(target_count) +
                    " of the shader; add one, or put `static constexpr bool optional_outputs = true;` in its struct of outputs");
    }
    for (int i = 0; i < target_count; ++i) {
        const ImageView& image = setup.targets[i].image;
        if (!image || (i > 0 && draw.blends())) continue;
        if (i >= program.output_count)
            throw Error("the shader has no output for target " + std::to_string(i));
        const bool integer = (program.integer_outputs >> i & 1) != 0;
        if (integer != (image.format == PixelFormat::r32u)) {
            throw Error("target " + std::to_string(i) +
                        " does not suit the shader: Int outputs, and only those, go to r32u");
        }
        if (integer && draw.blends()) throw Error("an r32u target cannot be blended");
    }
}

bool commute(const detail::Draw& a, const detail::Draw& b) {
    return a.state.depth_test == b.state.depth_test && a.writes_depth() == b.writes_depth() &&
           a.blends() == b.blends();
}

}  // namespace

Pass::Pass() : pool_(std::make_unique<std::pmr::unsynchronized_pool_resource>()) {}
Pass::Pass(const PassSetup& setup) : Pass() { reset(setup); }
Pass::Pass(Pass&&) noexcept = default;
Pass::~Pass() = default;

void Pass::reset(const PassSetup& setup) {
    size_ = checked_size(setup);
    setup_ = setup;
    const Rect whole{0, 0, size_.x, size_.y};
    area_ = whole.intersect(setup.area.value_or(whole));
    projection_ = detail::Projection(setup.view, setup.viewport.value_or(whole), size_);
    target_count_ = max_targets;
    while (target_count_ > 0 && !setup.targets[target_count_ - 1].image) --target_count_;
    finish_ = {};
    draws_.clear();
    kept_.clear();
    primitive_count_ = 0;
    loops::parallel_for(std::size_t{0}, std::exchange(parts_used_, 0),
                        [&](std::size_t part) { parts_[part].kept_.clear(); });
}

void Pass::record_in_parallel(std::size_t count, const std::function<void(Pass&, std::size_t)>& record) {
    constexpr std::size_t per_part = 128;
    const auto record_from = [&](std::size_t first, Pass& part) {
        for (std::size_t index = first; index < std::min(first + per_part, count); ++index)
            record(part, index);
    };
    if (count <= per_part) return record_from(0, *this);

    const std::size_t part_count = (count + per_part - 1) / per_part;
    parts_used_ += part_count;
    parts_.resize(std::max(parts_.size(), parts_used_));
    const std::span parts = std::span(parts_).subspan(parts_used_ - part_count, part_count);
    loops::parallel_for(std::size_t{0}, part_count, [&](std::size_t part) {
        parts[part].reset(setup_);
        record_from(part * per_part, parts[part]);
    });
    for (const Pass& part : parts) {
        for (const detail::Draw& draw : part.draws_) append(draw);
        if (part.finish_.apply != nullptr) finish_ = part.finish_;
    }
}

void Pass::add(detail::Draw draw) {
    check_outputs(draw, setup_, target_count_);
    if (!(draw.state.thickness >= 0 && draw.state.thickness <= detail::max_thickness)) {
        throw Error("the thickness of lines and points must be from 0 to 1024 pixels");
    }
    // Lanes address instances by 32-bit word.
    if (draw.instances.count * draw.instances.stride / 4 > std::size_t{INT32_MAX}) {
        throw Error(ErrorKind::limit, "a draw's instances are past the limit of 8 GiB");
    }
    // A shader that moves vertices may move them along their normals, and so tear the facets apart.
    if (draw.mesh->is_faceted() && draw.max_displacement != 0) draw.mesh = &draw.mesh->unfaceted();
    draw.primitives_per_instance = std::uint32_t(draw.mesh->primitive_count());
    draw.is_fill = draw.mesh == screen_quad_.get();
    draw.meshlet_count = std::uint32_t(draw.mesh->meshlet_count());
    append(draw);
}

void Pass::append(detail::Draw draw) {
    const std::uint64_t total =
        primitive_count_ + std::uint64_t{draw.instances.count} * draw.primitives_per_instance;
    if (total >= std::numeric_limits<std::uint32_t>::max()) {
        throw Error(ErrorKind::limit,
                    "a pass is past the limit of 4294967294 primitives, counting each instance");
    }
    draw.first_number = primitive_count_;
    primitive_count_ = std::uint32_t(total);
    draw.group = draws_.empty() ? 0 : draws_.back().group + (commute(draws_.back(), draw) ? 0 : 1);
    draws_.push_back(draw);
}

const Mesh& Pass::screen_quad() {
    if (!screen_quad_) {
        screen_quad_ = std::make_unique<Mesh>(
            MeshData{{{-1, -1, 0}, {1, -1, 0}, {1, 1, 0}, {-1, 1, 0}}, {0, 1, 2, 0, 2, 3}},
            MeshUse::one_frame);
    }
    return *screen_quad_;
}

}  // namespace tessera::inline TESSERA_ISA
