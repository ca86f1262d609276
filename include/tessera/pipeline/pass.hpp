#pragma once

#include <functional>
#include <memory>
#include <memory_resource>
#include <ranges>
#include <span>
#include <vector>

#include <tessera/pipeline/detail/kernels.hpp>

#pragma GCC visibility push(default)
namespace tessera::inline TESSERA_ISA {

/// An instance is a glm::mat4 (affine, from the mesh to the world),
/// or your own struct with one named `transform`.
template <class T>
concept InstanceType = std::same_as<T, glm::mat4> || std::same_as<decltype(T::transform), glm::mat4>;

/// An array of instances that outlives the call: not a temporary container.
template <class Range>
concept InstanceArray = std::ranges::contiguous_range<Range> && std::ranges::borrowed_range<Range> &&
    InstanceType<std::ranges::range_value_t<Range>>;

/// A list of draws into one set of targets.
/// Nothing is drawn until Pipeline::run, which may be called many times.
///
/// A pass copies shaders, states and single transforms. It only points to meshes, instance arrays and
/// targets: those, and whatever the shaders point to, must stay alive and unchanged until the run returns.
class Pass {
public:
    /// Throws Error if the targets are missing, differ in size or have the wrong format,
    /// or if the sample count is not 1, 4 or 8.
    explicit Pass(const PassSetup& setup);
    /// One that draws nothing until it is reset.
    Pass();
    Pass(Pass&&) noexcept;
    Pass& operator=(Pass&&) = delete;
    ~Pass();

    /// Forgets the draws and starts over, keeping the memory.
    void reset(const PassSetup& setup);

    /// Draws the mesh once for each instance. Throws Error if the shader's outputs do not suit the targets,
    /// if it tests for equal depths against samples that were not kept, or if the pass would hold more than
    /// 2^32 - 2 primitives.
    template <InstanceArray Instances, class S>
    void draw(const Mesh& mesh, Instances&& instances, const S& shader, const DrawState& state = {}) {
        if constexpr (check_shader<S>()) {
            detail::Draw record{&mesh, list_of(std::ranges::data(instances), std::ranges::size(instances)),
                                &detail::program_of<S>, keep(shader)};
            if constexpr (HasDisplacementBound<S>) record.max_displacement = shader.max_displacement;
            add(record, state);
        }
    }
    template <class S>
    void draw(const Mesh& mesh, const glm::mat4& transform, const S& shader, const DrawState& state = {}) {
        draw(mesh, std::span(keep(transform), 1), shader, state);
    }
    template <class S>
    void draw(const Mesh& mesh, const S& shader, const DrawState& state = {}) {
        draw(mesh, glm::mat4(1), shader, state);
    }
    /// A temporary mesh would be gone before the pass runs.
    template <class... Arguments>
    void draw(const Mesh&& mesh, Arguments&&...) = delete;

    /// Runs `function(const Pixel&)` over the viewport, as a surface on the far plane. By default it covers
    /// everything drawn so far; with DepthTest::closer_or_equal it fills only what
    /// stays empty, as a sky does.
    template <std::invocable<const Pixel&> Function>
    void fill(Function function,
              const DrawState& state = {.depth_test = DepthTest::always, .depth_write = false}) {
        draw(screen_quad(), FullScreen<Function>{std::move(function)}, state);
    }

    /// For thousands of draws: calls `record(secondary, index)` for each index below `count`, on the threads
    /// of the caller's TBB arena. Like Vulkan's secondary command buffers, what is drawn or filled in each
    /// `secondary` joins this pass, in the order of the indices. If `record` throws, any of the draws may be
    /// missing.
    void record_in_parallel(std::size_t count,
                            const std::function<void(Pass& secondary, std::size_t index)>& record);

    /// Applies `Vec4 function(const Vec4&)` to each sample of the first target, after blending
    /// and before the samples are averaged: the place for tone mapping.
    template <std::invocable<const Vec4&> Function>
    void finish(Function function) {
        finish_ = {
            [](const void* kept, Vec4& color) { color = (*static_cast<const Function*>(kept))(color); },
            keep(function)};
    }

    /// Runs `function(const Pixel&)` on the nearest surface of the draws so far, and writes the Floats or
    /// Ints that it returns to the setup's annotations, in order. Later draws do not change them. This costs
    /// far less than a second pass. Throws Error unless the pass has one sample and those draws are opaque,
    /// with one depth state.
    template <std::invocable<const Pixel&> Function>
    void annotate(Function function) {
        using Types =
            decltype(detail::with_outputs(function(std::declval<const Pixel&>()), detail::NameOutputTypes()));
        static_assert(Types::count <= max_annotations && !Types::discards &&
                          Types::depth_source == detail::DepthSource::triangle,
                      "An annotation returns up to three Floats or Ints.");
        check_annotation(Types::count, Types::integer_bits);
        annotation_ = {&detail::annotation_kernel<Function>, keep(function), draws_.size()};
    }

    [[nodiscard]] const PassSetup& setup() const { return setup_; }
    [[nodiscard]] glm::ivec2 size() const { return size_; }

    // For the pipeline.
    [[nodiscard]] const detail::Projection& projection() const { return projection_; }
    [[nodiscard]] std::span<const detail::Draw> draws() const { return draws_; }
    [[nodiscard]] const detail::Finish& finishing() const { return finish_; }
    [[nodiscard]] const detail::Annotation& annotation() const { return annotation_; }
    [[nodiscard]] bool is_annotated(std::size_t draw) const { return draw < annotation_.draw_count; }
    [[nodiscard]] std::uint32_t primitive_count() const { return primitive_count_; }
    /// One more than the index of the last target that has an image.
    [[nodiscard]] int target_count() const { return target_count_; }
    /// The pixels that the pass owns, and those that a draw may touch.
    [[nodiscard]] const Rect& area() const { return area_; }
    [[nodiscard]] Rect area_of(const detail::Draw& draw) const {
        return area_.intersect(projection_.viewport).intersect(draw.state.scissor.value_or(area_));
    }

private:
    template <class Function>
    struct FullScreen {
        using Varyings = NoVaryings;
        Function function;

        Vec4 vertex(const Vertex& in, Varyings& /*out*/) const { return {in.position(), 1}; }
        auto fragment(const Fragment<Varyings>& in) const { return function(in); }
    };

    template <class Instance>
    static detail::InstanceList list_of(const Instance* first, std::size_t count) {
        detail::InstanceList list{reinterpret_cast<const std::byte*>(first), count, sizeof(Instance), 0,
                                  &typeid(Instance)};
        if constexpr (!std::same_as<Instance, glm::mat4>) {
            if (count > 0)
                list.transform_offset = reinterpret_cast<const std::byte*>(&first->transform) - list.first;
        }
        return list;
    }

    template <class T>
    const T* keep(const T& value) {
        auto copy = std::allocate_shared<T>(std::pmr::polymorphic_allocator<T>(pool_.get()), value);
        const T* address = copy.get();
        kept_.push_back(std::move(copy));
        return address;
    }

    void add(detail::Draw& draw, const DrawState& state);
    /// Numbers a checked draw after those so far.
    void append(const detail::Draw& draw);
    const Mesh& screen_quad();
    void check_annotation(int output_count, unsigned integer_outputs) const;

    PassSetup setup_;
    glm::ivec2 size_{0};
    Rect area_;
    int target_count_ = 0;
    detail::Projection projection_;
    detail::Finish finish_;
    detail::Annotation annotation_;
    std::vector<detail::Draw> draws_;
    std::uint32_t primitive_count_ = 0;
    std::unique_ptr<const Mesh> screen_quad_;
    std::unique_ptr<std::pmr::memory_resource> pool_;
    std::vector<std::shared_ptr<const void>> kept_;
    /// They keep the shaders of draws that were recorded in parallel.
    std::vector<Pass> secondaries_;
    std::size_t secondaries_used_ = 0;
};

}  // namespace tessera::inline TESSERA_ISA
#pragma GCC visibility pop
