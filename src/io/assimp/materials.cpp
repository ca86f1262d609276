#include <algorithm>
#include <array>
#include <initializer_list>
#include <span>

#include <assimp/commonMetaData.h>
#include <assimp/material.h>

#include "io/assimp/conversion.hpp"

namespace tessera {
namespace {

/// assimp keeps either a whole image file, or raw texels. A TGA header in front makes those a file too.
std::vector<std::byte> file_of(const aiTexture& texture) {
    const auto* data = reinterpret_cast<const std::byte*>(texture.pcData);
    if (texture.mHeight == 0) return {data, data + texture.mWidth};
    constexpr unsigned true_color = 2;
    constexpr unsigned bits_and_order = 0x2820;  // 32 bits a texel; 8 of alpha, and rows from the top.
    const std::array<std::uint16_t, 9> header{0,
                                              true_color,
                                              0,
                                              0,
                                              0,
                                              0,
                                              std::uint16_t(texture.mWidth),
                                              std::uint16_t(texture.mHeight),
                                              bits_and_order};
    std::vector<std::byte> file(sizeof header + sizeof(aiTexel) * texture.mWidth * texture.mHeight);
    std::copy_n(data, file.size() - sizeof header,
                std::ranges::copy(std::as_bytes(std::span(header)), file.begin()).out);
    return file;
}

ImportedWrap wrap_of(aiTextureMapMode mode) {
    if (mode == aiTextureMapMode_Mirror) return ImportedWrap::mirror;
    return mode == aiTextureMapMode_Clamp || mode == aiTextureMapMode_Decal ? ImportedWrap::clamp
                                                                            : ImportedWrap::repeat;
}

class MaterialConverter {
public:
    MaterialConverter(const aiScene& scene, const aiMaterial& source) : scene_(scene), source_(source) {}

    [[nodiscard]] ImportedMaterial convert() const {
        ImportedMaterial material{source_.GetName().C_Str()};
        set_maps(material);
        // assimp makes these up for meshes that have none.
        if (material.name != AI_DEFAULT_MATERIAL_NAME && material.name != "%%%DEFAULT") set_factors(material);
        return material;
    }

private:
    // The AI_MATKEY macros stand for three arguments.
    template <class T>
    std::optional<T> value(const char* key, unsigned type, unsigned index) const {
        T found{};
        return source_.Get(key, type, index, found) == aiReturn_SUCCESS ? std::optional(found) : std::nullopt;
    }

    std::optional<glm::vec3> color(const char* key, unsigned type, unsigned index) const {
        const std::optional<aiColor3D> found = value<aiColor3D>(key, type, index);
        return found ? std::optional(glm::vec3(found->r, found->g, found->b)) : std::nullopt;
    }

    void set_factors(ImportedMaterial& material) const {
        material.diffuse = color(AI_MATKEY_BASE_COLOR);
        if (!material.diffuse) material.diffuse = color(AI_MATKEY_COLOR_DIFFUSE);
        material.emission = color(AI_MATKEY_COLOR_EMISSIVE);
        material.opacity = value<float>(AI_MATKEY_OPACITY);
        material.roughness = value<float>(AI_MATKEY_ROUGHNESS_FACTOR);
        material.metallic = value<float>(AI_MATKEY_METALLIC_FACTOR);

        const int shading = value<int>(AI_MATKEY_SHADING_MODEL).value_or(aiShadingMode_Phong);
        material.is_unlit = shading == aiShadingMode_NoShading;
        if (material.is_unlit || shading == aiShadingMode_Gouraud || shading == aiShadingMode_Flat) return;
        material.shininess = value<float>(AI_MATKEY_SHININESS);
        material.specular = color(AI_MATKEY_COLOR_SPECULAR);
        if (material.specular) *material.specular *= value<float>(AI_MATKEY_SHININESS_STRENGTH).value_or(1);
    }

    void set_maps(ImportedMaterial& material) const {
        material.diffuse_map = map({aiTextureType_BASE_COLOR, aiTextureType_DIFFUSE});
        material.specular_map = map({aiTextureType_SPECULAR});
        material.emission_map = map({aiTextureType_EMISSION_COLOR, aiTextureType_EMISSIVE});
        material.opacity_map = map({aiTextureType_OPACITY});
        material.normal_map = map({aiTextureType_NORMALS, aiTextureType_NORMAL_CAMERA, aiTextureType_HEIGHT});
        material.shininess_map = map({aiTextureType_SHININESS});
        material.roughness_map = map({aiTextureType_DIFFUSE_ROUGHNESS});
        material.metallic_map = map({aiTextureType_METALNESS});
        material.occlusion_map = map({aiTextureType_AMBIENT_OCCLUSION});
    }

    /// The bottom layer of the first of these kinds that it has.
    [[nodiscard]] ImportedMap map(std::initializer_list<aiTextureType> types) const {
        for (const aiTextureType type : types) {
            const std::optional<aiString> file = value<aiString>(AI_MATKEY_TEXTURE(type, 0));
            if (!file || file->length == 0 || text_of(*file).starts_with("$texture_dummy")) continue;
            const auto mode = [](std::optional<int> number) {
                return wrap_of(aiTextureMapMode(number.value_or(0)));
            };
            const auto transform =
                value<aiUVTransform>(AI_MATKEY_UVTRANSFORM(type, 0)).value_or(aiUVTransform());
            ImportedMap result{.file = file->C_Str(),
                               .scale = {transform.mScaling.x, transform.mScaling.y},
                               .offset = {transform.mTranslation.x, transform.mTranslation.y},
                               .wrap_u = mode(value<int>(AI_MATKEY_MAPPINGMODE_U(type, 0))),
                               .wrap_v = mode(value<int>(AI_MATKEY_MAPPINGMODE_V(type, 0))),
                               .uv_set = std::uint32_t(value<int>(AI_MATKEY_UVWSRC(type, 0)).value_or(0))};
            if (const aiTexture* embedded = scene_.GetEmbeddedTexture(file->C_Str());
                embedded != nullptr && embedded->mWidth > 0) {
                const std::span all(scene_.mTextures, scene_.mNumTextures);
                result.image = std::uint32_t(std::ranges::find(all, embedded) - all.begin());
                if (embedded->mFilename.length > 0) result.file = embedded->mFilename.C_Str();
            }
            return result;
        }
        return {};
    }

    const aiScene& scene_;
    const aiMaterial& source_;
};

}  // namespace

void convert_materials(const aiScene& source, bool is_fixed_function, ImportedScene& scene) {
    aiString generator;
    scene.is_from_blender = source.mMetaData != nullptr &&
                            source.mMetaData->Get(AI_METADATA_SOURCE_GENERATOR, generator) &&
                            text_of(generator).starts_with("Blender");
    for (const aiTexture* texture : std::span(source.mTextures, source.mNumTextures))
        scene.images.push_back(file_of(*texture));
    for (const aiMaterial* material : std::span(source.mMaterials, source.mNumMaterials)) {
        ImportedMaterial& made = scene.materials.emplace_back(MaterialConverter(source, *material).convert());
        // Blender writes how metallic a surface is as its reflectivity.
        if (float metallic = 0; scene.is_from_blender && !made.metallic &&
                                material->Get(AI_MATKEY_REFLECTIVITY, metallic) == aiReturn_SUCCESS)
            made.metallic = metallic;
        const bool glows = made.emission.value_or(glm::vec3(0)) != glm::vec3(0);
        if (is_fixed_function && glows && made.emission_map.file.empty())
            made.emission_map = made.diffuse_map;
    }
    if (scene.materials.empty()) scene.materials.emplace_back();
}

}  // namespace tessera
