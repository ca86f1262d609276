#include <limits>
#include <string>
#include <utility>

#include <tessera/error.hpp>
#include <tessera/pipeline/pass.hpp>

#include "loops.hpp"
#include "pipeline/draw_plan.hpp"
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

/// `format` is the one that the target's samples must have.
void check_kept_samples(const Target& target, PixelFormat format, int samples, glm::ivec2& size) {
    if (target.samples == nullptr) return;
    if (target.samples->samples() != samples)
        throw Error("a MultisampleImage and its pass differ in samples");
    check_pass_image(target.samples->view(0), size);
    if (target.samples->view(0).format != format) {
        throw Error(
            "a MultisampleImage must be r32f for depth, r32u for the stencil or an r32u target, "
            "and rgba32f for any other target");
    }
}

void check_depth_reads(const PassSetup& setup, int size) {
    const bool has_others = std::ranges::any_of(setup.targets, &Target::is_used) || setup.stencil.is_used() ||
                            setup.depth.samples != nullptr || setup.has_annotations();
    if (has_others || !setup.depth.image || setup.samples != 1 || setup.depth.is_kept() ||
        setup.depth.clear.x != 0)
        throw Error("a pass with depth reads draws only a depth image, with one sample, cleared to 0");
    if (size < 1 || size > max_image_size)
        throw Error("the squares of depth reads are from 1 texel to the largest image's size");
}

glm::ivec2 checked_size(const PassSetup& setup) {
    detail::check_sample_count(setup.samples);
    glm::ivec2 size(0);
    for (const Target& target : setup.targets) {
        if (target.samples != nullptr && !target.image)
            throw Error("a colour target with samples needs an image too");
        check_pass_image(target.image, size);
        const bool holds_integers = target.image.format == PixelFormat::r32u;
        check_kept_samples(target, holds_integers ? PixelFormat::r32u : PixelFormat::rgba32f, setup.samples,
                           size);
    }
    for (const ImageView& image : {setup.depth.image, setup.cost}) {
        check_pass_image(image, size);
        if (image && image.format != PixelFormat::r32f) throw Error("depth and cost targets must be r32f");
    }
    check_kept_samples(setup.depth, PixelFormat::r32f, setup.samples, size);

    const Target& stencil = setup.stencil;
    check_pass_image(stencil.image, size);
    check_kept_samples(stencil, PixelFormat::r32u, setup.samples, size);
    if (stencil.image && stencil.image.format != PixelFormat::r32u)
        throw Error("a stencil target must be r32u");
    if (stencil.is_kept() && stencil.samples == nullptr && setup.samples > 1)
        throw Error(
            "a stencil that is kept with several samples needs a MultisampleImage in `stencil.samples`");
    for (const ImageView& image : setup.annotations) {
        check_pass_image(image, size);
        if (image && image.format != PixelFormat::r32f && image.format != PixelFormat::r32u)
            throw Error("annotations must be r32f or r32u");
    }
    if (size.x == 0) throw Error("a pass needs a target");
    if (setup.depth_reads) check_depth_reads(setup, setup.depth_reads->size);
    return size;
}

void check_outputs(const detail::Draw& draw, const PassSetup& setup, int target_count) {
    const detail::Program& program = *draw.program;
    if (program.fragments == nullptr || target_count == 0) return;
    for (int i = 0; i < target_count; ++i) {
        const ImageView& image = setup.targets[i].image;
        const TargetBlend& rule = draw.merger->targets[i];
        if (!image || rule.color_write == Channels::none) continue;
        if (i >= program.output_count)
            throw Error("the shader has no output for target " + std::to_string(i));
        const bool integer = (program.integer_outputs >> i & 1) != 0;
        if (integer != (image.format == PixelFormat::r32u)) {
            throw Error("target " + std::to_string(i) +
                        " does not suit the shader: Int outputs, and only those, go to r32u");
        }
        if (integer && rule.blend != Blend::none) throw Error("an r32u target cannot be blended");
    }
    if (program.output_count > target_count && !program.optional_outputs) {
        throw Error("the pass has no target for output " + std::to_string(target_count) +
                    " of the shader; add one, or put `static constexpr bool optional_outputs = true;` "
                    "in its struct of outputs");
    }
}

/// An image holds one depth for each pixel, so only one of a sloping surface's samples could be equal to it.
void check_equal_depths_can_match(const DrawState& state, const PassSetup& setup) {
    if (state.depth_test == DepthTest::equal && setup.samples > 1 && setup.depth.is_kept() &&
        setup.depth.samples == nullptr) {
        throw Error(
            "DepthTest::equal needs the depth of every sample, and the kept depth image has one a pixel; "
            "give both passes the same MultisampleImage in `depth.samples`");
    }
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
    annotation_ = {};
    draws_.clear();
    kept_.clear();
    primitive_count_ = 0;
    loops::parallel_for(std::size_t{0}, std::exchange(secondaries_used_, 0),
                        [&](std::size_t i) { secondaries_[i].kept_.clear(); });
}

void Pass::record_in_parallel(std::size_t count, const std::function<void(Pass&, std::size_t)>& record) {
    constexpr std::size_t per_secondary = 128;
    const auto record_from = [&](std::size_t first, Pass& secondary) {
        for (std::size_t index = first; index < std::min(first + per_secondary, count); ++index)
            record(secondary, index);
    };
    if (count <= per_secondary) return record_from(0, *this);

    const std::size_t secondary_count = (count + per_secondary - 1) / per_secondary;
    secondaries_used_ += secondary_count;
    secondaries_.resize(std::max(secondaries_.size(), secondaries_used_));
    const std::span secondaries =
        std::span(secondaries_).subspan(secondaries_used_ - secondary_count, secondary_count);
    loops::parallel_for(std::size_t{0}, secondary_count, [&](std::size_t i) {
        secondaries[i].reset(setup_);
        record_from(i * per_secondary, secondaries[i]);
    });
    for (const Pass& secondary : secondaries) {
        for (const detail::Draw& draw : secondary.draws_) append(draw);
        if (secondary.finish_.apply != nullptr) finish_ = secondary.finish_;
    }
}

void Pass::add(detail::Draw& draw, const DrawState& state) {
    // A plain draw is recognised by this address. It must be set here, since the default in Draw may point to
    // the copy of the variable in a program's own shader files.
    draw.merger = &detail::plain_merger;
    if (!detail::has_plain_merger(state)) {
        const detail::OutputMerger merger = detail::merger_for(draw, state, setup_);
        const bool repeats = !draws_.empty() && draws_.back().merger != &detail::plain_merger &&
                             *draws_.back().merger == merger;
        draw.merger = repeats ? draws_.back().merger : keep(merger);
    }
    detail::plan_draw(draw, state, setup_, target_count_);
    check_outputs(draw, setup_, target_count_);
    check_equal_depths_can_match(state, setup_);
    if (setup_.depth_reads &&
        (state.depth_test != DrawState{}.depth_test || state.stencil != Stencil{} || state.back_stencil))
        throw Error(
            "the draws of a pass with depth reads must keep the default depth test, and use no stencil");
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

void Pass::append(const detail::Draw& draw) {
    const std::uint64_t total =
        primitive_count_ + std::uint64_t{draw.instances.count} * draw.primitives_per_instance;
    if (total >= std::numeric_limits<std::uint32_t>::max()) {
        throw Error(ErrorKind::limit,
                    "a pass is past the limit of 4294967294 primitives, counting each instance");
    }
    std::uint32_t group = 0;
    if (!draws_.empty()) {
        const bool joins = !is_annotated(draws_.size() - 1) && detail::can_share_group(draws_.back(), draw);
        group = draws_.back().group + (joins ? 0 : 1);
    }
    detail::Draw& added = draws_.emplace_back(draw);
    added.group = group;
    added.first_number = primitive_count_;
    primitive_count_ = std::uint32_t(total);
}

void Pass::check_annotation(int output_count, unsigned integer_outputs) const {
    const bool are_plain = draws_.empty() || (draws_.back().group == 0 && detail::is_plain_opaque(draws_[0]));
    if (setup_.samples != 1 || !are_plain)
        throw Error("only opaque draws with one depth state, in a pass with one sample, can be annotated");
    for (int i = 0; i < max_annotations; ++i) {
        const PixelFormat suits = (integer_outputs >> i & 1) != 0 ? PixelFormat::r32u : PixelFormat::r32f;
        if (setup_.annotations[i] && (i >= output_count || setup_.annotations[i].format != suits))
            throw Error("annotation " + std::to_string(i) +
                        " needs a Float for an r32f image, or an Int for an r32u one");
    }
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
