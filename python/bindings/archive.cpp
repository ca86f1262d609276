#include "archive.hpp"

#include <algorithm>
#include <cstring>
#include <map>

#include "members.hpp"
#include "texels.hpp"
#include "texture.hpp"

namespace tessera::python {
namespace {

template <class T, template <class...> class Template>
constexpr bool is_a = false;
template <template <class...> class Template, class... Arguments>
constexpr bool is_a<Template<Arguments...>, Template> = true;

/// Numbers, and glm's vectors, matrices and quaternions: they have no pointers and no padding.
template <class T>
concept Numeric = std::is_arithmetic_v<T> || std::is_enum_v<T> || requires {
    T::length();
};
template <class T>
concept FixedArray = requires(const T& array) {
    std::tuple_size<T>::value + array.size();
};
template <class T>
concept AssetPointer = std::is_constructible_v<Asset, T>;
template <class T>
concept Code = is_a<T, PassFunction> || std::is_same_v<T, ObjectShader>;

/// Calls visit(index, member) for each member of a material that an override can change.
template <class Visit>
void for_each_changeable_member(const Visit& visit) {
    int index = 0;
    visit(index++, &Material::model);
    visit(index++, &Material::shader);
    for_each_field<Material>([&](const auto& field) { visit(index++, field.member); });
}

[[noreturn]] void refuse_pickle() {
    throw Error("the pickle is damaged, or was made by another version of Tessera");
}

class Packer {
public:
    explicit Packer(std::vector<Asset>& assets) : assets_(assets) {}

    std::string bytes;

    template <class... Values>
    requires(sizeof...(Values) != 1) void put(const Values&... values) { (put(values), ...); }

    template <class T>
    void put(const T& value) {
        if constexpr (Numeric<T>) {
            bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
        } else if constexpr (Code<T>) {
            throw Error("a shader or pass written in C++ cannot be pickled");
        } else if constexpr (is_a<T, std::shared_ptr>) {
            put_shared(value);
        } else if constexpr (is_a<T, std::optional>) {
            put(value.has_value());
            if (value) put(*value);
        } else if constexpr (is_a<T, std::variant>) {
            put(value.index());
            std::visit([&](const auto& held) { this->put(held); }, value);
        } else if constexpr (FixedArray<T>) {
            for (const auto& element : value) put(element);
        } else if constexpr (std::ranges::range<T>) {
            put_range(value);
        } else if constexpr (is_a<T, std::pair>) {
            put(value.first, value.second);
        } else {
            static_assert(std::is_aggregate_v<T>, "a class needs a put() and a get() of its own");
            // The count tells a pickle from a build in which the struct was another.
            std::apply([&](const auto&... all) { this->put(std::uint8_t{sizeof...(all)}, all...); },
                       members_of(value));
        }
    }

    void put(const std::filesystem::path& path) { put(path.native()); }
    void put(const Parameter& parameter) { put(parameter.key, parameter.value); }
    void put(const Mesh& mesh) { put(data_of(mesh), mesh.attribute<BakedOcclusion>()); }
    void put(const Image& image) {
        put(image.width(), image.height(), image.format(), image.pixels<std::byte>());
    }
    void put(const Texture& texture) { put(smallest_image_of(texture), Mipmaps{texture.levels() > 1}); }
    void put(const CubeMap& map) { put(map.size(), sharp_texels_of(map)); }

    void put(const ShadingModel& model) {
        if (!model.held().is_built_in) throw Error("a shading model written in C++ cannot be pickled");
        put(model.name(), model.is_by_name() ? std::nullopt : std::optional(model.parameters()));
    }

    void put(const MaterialOverride& changes) {
        put(changes.changes().size());
        for_each_changeable_member([&](int index, auto member) {
            if (const auto* value = changes.find(member)) this->put(index, *value);
        });
        put(changes.parameters());
    }

private:
    template <class Range>
    void put_range(const Range& range) {
        put(std::size_t{range.size()});
        if constexpr (std::ranges::contiguous_range<Range> && Numeric<std::ranges::range_value_t<Range>>) {
            const auto all = std::as_bytes(std::span(range));
            bytes.append(reinterpret_cast<const char*>(all.data()), all.size());
        } else {
            for (const auto& element : range) put(element);
        }
    }

    /// A number that counts from 1, or 0 for null. What is no asset follows its number's first appearance.
    template <class T>
    void put_shared(const std::shared_ptr<T>& pointer) {
        if (!pointer) return put(std::size_t{0});
        auto& numbers = AssetPointer<std::shared_ptr<T>> ? asset_numbers_ : shared_numbers_;
        const auto [known, is_new] = numbers.try_emplace(pointer.get(), numbers.size() + 1);
        put(known->second);
        if (!is_new) return;
        if constexpr (AssetPointer<std::shared_ptr<T>>) {
            assets_.emplace_back(pointer);
        } else {
            put(*pointer);
        }
    }

    std::vector<Asset>& assets_;
    std::map<const void*, std::size_t> asset_numbers_, shared_numbers_;
};

class Unpacker {
public:
    Unpacker(std::string_view bytes, const std::vector<Asset>& assets) : bytes_(bytes), assets_(assets) {}

    template <class T>
    T get() {
        return get(std::type_identity<std::remove_cvref_t<T>>());
    }

private:
    template <class T>
    T get(std::type_identity<T> /*type*/) {
        if constexpr (Numeric<T>) {
            T value;
            take(std::span(&value, 1));
            return value;
        } else if constexpr (is_a<T, PassFunction>) {
            refuse_pickle();
        } else if constexpr (is_a<T, std::shared_ptr>) {
            return get_shared<typename T::element_type>();
        } else if constexpr (is_a<T, std::optional>) {
            return get<bool>() ? T(get<typename T::value_type>()) : T();
        } else if constexpr (is_a<T, std::variant>) {
            return get_alternative<T>(get<std::size_t>());
        } else if constexpr (FixedArray<T>) {
            T array;
            for (auto& element : array) element = get<typename T::value_type>();
            return array;
        } else if constexpr (std::ranges::range<T>) {
            return get_range<T>();
        } else if constexpr (is_a<T, std::pair>) {
            return T{get<std::remove_const_t<typename T::first_type>>(), get<typename T::second_type>()};
        } else {
            return get_members<T>(std::type_identity<decltype(members_of(std::declval<T>()))>());
        }
    }

    std::filesystem::path get(std::type_identity<std::filesystem::path> /*type*/) {
        return get<std::string>();
    }

    Parameter get(std::type_identity<Parameter> /*type*/) {
        const auto key = get<std::string>();
        const auto value = get<ParameterValue>();
        if (parameters_.empty()) {
            for (const ShadingModel& model : named_models())
                std::ranges::copy(model.parameters(), std::back_inserter(parameters_));
        }
        const auto known = std::ranges::find(parameters_, key, &Parameter::key);
        if (known == parameters_.end()) refuse_pickle();
        return {*known, value};
    }

    Mesh get(std::type_identity<Mesh> /*type*/) {
        Mesh mesh(get<MeshData>());
        if (auto baked = get<std::vector<BakedOcclusion>>(); !baked.empty())
            mesh.set_attribute(std::move(baked));
        return mesh;
    }

    Image get(std::type_identity<Image> /*type*/) {
        const auto [width, height] = get<std::pair<int, int>>();
        const auto format = get<PixelFormat>();
        Image image = width == 0 ? Image() : Image(width, height, format);
        if (get<std::size_t>() != image.pixels<std::byte>().size()) refuse_pickle();
        take(image.pixels<std::byte>());
        return image;
    }

    Texture get(std::type_identity<Texture> /*type*/) {
        const auto image = get<Image>();
        return Texture(image, get<Mipmaps>());
    }

    CubeMap get(std::type_identity<CubeMap> /*type*/) {
        const int size = get<int>();
        return cube_map_of(size, get<std::vector<std::uint16_t>>());
    }

    ShadingModel get(std::type_identity<ShadingModel> /*type*/) {
        const ShadingModel named = Shading{get<std::string>()};
        const auto parameters = get<std::optional<std::vector<Parameter>>>();
        return parameters ? named.with(*parameters) : named;
    }

    MaterialOverride get(std::type_identity<MaterialOverride> /*type*/) {
        MaterialOverride changes;
        for (auto left = get<std::size_t>(); left > 0; --left) {
            const int changed = get<int>();
            for_each_changeable_member([&]<class Value>(int index, Value Material::*member) {
                if (index == changed) changes.set(member, this->get<Value>());
            });
        }
        for (const Parameter& parameter : get<std::vector<Parameter>>()) changes.set(parameter);
        return changes;
    }

    template <class T, class... Members>
    T get_members(std::type_identity<std::tuple<const Members&...>> /*members*/) {
        if (get<std::uint8_t>() != sizeof...(Members)) refuse_pickle();
        return T{get<Members>()...};  // Braces evaluate in order.
    }

    template <class Variant, std::size_t candidate = 0>
    Variant get_alternative(std::size_t index) {
        if constexpr (candidate == std::variant_size_v<Variant>) {
            refuse_pickle();
        } else {
            if (index != candidate) return get_alternative<Variant, candidate + 1>(index);
            return Variant(std::in_place_index<candidate>,
                           get<std::variant_alternative_t<candidate, Variant>>());
        }
    }

    template <class Range>
    Range get_range() {
        using Element = typename Range::value_type;
        const auto size = get<std::size_t>();
        if (size > bytes_.size()) refuse_pickle();
        Range range;
        if constexpr (std::ranges::contiguous_range<Range> && Numeric<Element>) {
            range.resize(size);
            take(std::span(range));
        } else {
            for (std::size_t i = 0; i < size; ++i) range.insert(range.end(), get<Element>());
        }
        return range;
    }

    template <class T>
    std::shared_ptr<T> get_shared() {
        const auto number = get<std::size_t>();
        if (number == 0) return nullptr;
        if constexpr (AssetPointer<std::shared_ptr<T>>) {
            const auto* asset =
                number <= assets_.size() ? std::get_if<std::shared_ptr<T>>(&assets_[number - 1]) : nullptr;
            if (asset != nullptr) return *asset;
        } else if constexpr (!Code<std::remove_const_t<T>>) {
            if (!shared_.contains(number))
                shared_[number] = std::make_shared<T>(get<std::remove_const_t<T>>());
            return std::static_pointer_cast<T>(shared_[number]);
        }
        refuse_pickle();
    }

    template <class T>
    void take(std::span<T> values) {
        if (values.size_bytes() > bytes_.size()) refuse_pickle();
        std::copy_n(bytes_.data(), values.size_bytes(), reinterpret_cast<char*>(values.data()));
        bytes_.remove_prefix(values.size_bytes());
    }

    std::string_view bytes_;
    const std::vector<Asset>& assets_;
    std::map<std::size_t, std::shared_ptr<const void>> shared_;
    /// Those of all the built-in models, once any is needed.
    std::vector<Parameter> parameters_;
};

template <class T>
std::vector<T> vector_of(std::span<const T> values) {
    return {values.begin(), values.end()};
}

}  // namespace

MeshData data_of(const Mesh& mesh) {
    MeshData data{.positions = vector_of(mesh.positions()),
                  .indices = vector_of(mesh.indices()),
                  .uvs = vector_of(mesh.uvs()),
                  .second_uvs = vector_of(mesh.second_uvs()),
                  .tangents = vector_of(mesh.tangents()),
                  .colors = vector_of(mesh.stored_colors()),
                  .topology = mesh.topology(),
                  .srgb_colors = vector_of(mesh.srgb_colors()),
                  .faceted = mesh.is_faceted()};
    if (!mesh.normals_are_generated()) data.normals = vector_of(mesh.stored_normals());
    if (mesh.submesh_count() == 0) return data;
    for (const Mesh& submesh : mesh.submeshes())
        data.submesh_starts.push_back(std::uint32_t(submesh.first_primitive()));
    return data;
}

template <class T>
std::string pack(const T& value, std::vector<Asset>& assets) {
    Packer packer(assets);
    packer.put(std::string_view(TESSERA_VERSION), value);
    return std::move(packer.bytes);
}

template <class T>
T unpack(std::string_view bytes, const std::vector<Asset>& assets) {
    Unpacker unpacker(bytes, assets);
    if (unpacker.get<std::string>() != TESSERA_VERSION) refuse_pickle();
    return unpacker.get<T>();
}

// NOLINTBEGIN(*-macro-usage, *-macro-parentheses)
#define TESSERA_PACKS(T)                                      \
    template std::string pack(const T&, std::vector<Asset>&); \
    template T unpack(std::string_view, const std::vector<Asset>&)
// NOLINTEND(*-macro-usage, *-macro-parentheses)

TESSERA_PACKS(Scene);
TESSERA_PACKS(Object);
TESSERA_PACKS(Camera);
TESSERA_PACKS(Light);
TESSERA_PACKS(MaterialOverride);
TESSERA_PACKS(ImageForms);
TESSERA_PACKS(Model);
TESSERA_PACKS(Texture);
TESSERA_PACKS(CubeMap);

}  // namespace tessera::python
