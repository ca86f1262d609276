// Draws an object of a scene with a shader of your own. Add the file with tessera_add_shaders().
//
//     object.material.set(&Material::shader, object_shader(Stripes{}));
//
// To change only how a surface reflects light, Material::model is simpler.
#pragma once

#include <memory>
#include <utility>

#include <tessera/render/detail/data_shader.hpp>

#pragma GCC visibility push(default)
namespace tessera::inline TESSERA_ISA {

/// The renderer calls it for each batch in each pass, possibly on several threads at once.
class LaneObjectShader : public ObjectShader {
public:
    LaneObjectShader() { instruction_set = compiled_instruction_set; }

    /// For colour, and for shadow maps, whose passes have no target and get a Lighting without lights.
    virtual void draw(Pass& pass, const StagedBatch& batch, const Lighting& lighting,
                      const DrawState& state) const = 0;
    /// Writes DataOutputs.
    virtual void draw_data(Pass& pass, const StagedBatch& batch, const DrawState& state) const = 0;
};

}  // namespace tessera::inline TESSERA_ISA

namespace tessera::detail::inline TESSERA_ISA {

/// Draws the data outputs for an object that has a user's shader. That shader places the vertices, so the
/// data line up with the colour, while the values come from the mesh and its material.
template <class Own>
struct DataInShapeOf {
    struct Varyings {
        typename Own::Varyings own;
        DataShader::Varyings surface;
    };
    Own own;
    DataShader data;

    TESSERA_INLINE auto vertex(const Vertex& in, Varyings& out) const {
        data.vertex(in, out.surface);
        return own.vertex(in, out.own);
    }
    TESSERA_INLINE void per_triangle(std::array<Varyings, 3>& corners) const requires
        HasTriangleFunction<Own> {
        std::array<typename Own::Varyings, 3> owns{corners[0].own, corners[1].own, corners[2].own};
        own.per_triangle(owns);
        for (int i = 0; i < 3; ++i) corners[i].own = owns[i];
    }
    [[nodiscard]] TESSERA_INLINE DataOutputs fragment(const Fragment<Varyings>& in) const {
        return data.fragment({in, in->surface});
    }
};

template <class Own>
struct DataInCutShapeOf : DataInShapeOf<Own> {
    [[nodiscard]] TESSERA_INLINE Mask
    coverage(const Fragment<typename DataInShapeOf<Own>::Varyings>& in) const {
        return this->own.coverage({in, in->own});
    }
};

template <class Make>
class ObjectShaderFrom final : public LaneObjectShader {
public:
    explicit ObjectShaderFrom(Make make) : make_(std::move(make)) {}

    void draw(Pass& pass, const StagedBatch& batch, const Lighting& lighting,
              const DrawState& state) const override {
        pass.draw(*batch.mesh, batch.placements, make_(batch, lighting), state);
    }

    void draw_data(Pass& pass, const StagedBatch& batch, const DrawState& state) const override {
        using Own = decltype(make_(batch, unlit_));
        const DataInShapeOf<Own> shader{make_(batch, unlit_), data_shader(batch)};
        if constexpr (HasCoverageFunction<Own>) {
            pass.draw(*batch.mesh, batch.placements, DataInCutShapeOf<Own>{shader}, state);
        } else {
            pass.draw(*batch.mesh, batch.placements, shader, state);
        }
    }

private:
    Make make_;
    Lighting unlit_;
};

}  // namespace tessera::detail::inline TESSERA_ISA

namespace tessera::inline TESSERA_ISA {

/// `make(const StagedBatch&, const Lighting&)` returns the shader, which may point to the batch's material
/// and to the lighting. Its instances are Placements. Its vertex and coverage functions also shape shadows
/// and data outputs.
template <std::invocable<const StagedBatch&, const Lighting&> Make>
std::shared_ptr<const ObjectShader> object_shader(Make make) {
    return std::make_shared<detail::ObjectShaderFrom<Make>>(std::move(make));
}

/// The same, for a shader that needs neither the batch nor the lighting.
template <Shader S>
std::shared_ptr<const ObjectShader> object_shader(const S& shader) {
    return object_shader([shader](const StagedBatch&, const Lighting&) { return shader; });
}

}  // namespace tessera::inline TESSERA_ISA
#pragma GCC visibility pop
