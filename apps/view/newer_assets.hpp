// Carries an edited scene over to the newer versions of the files that it uses.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include <tessera/scene/scene.hpp>

namespace tessera::view {

/// The models and images of a scene that was just loaded, by their files.
class NewerAssets {
public:
    /// It leaves the scene as it is.
    explicit NewerAssets(Scene& loaded);

    /// Each swaps in whatever came from the same file. The first leaves the scene's objects alone.
    void update_settings(Scene& scene);
    void update(Object& object);

private:
    /// One spelling for each file.
    const std::string& identity_of(const std::filesystem::path& file);
    bool update(TextureMap& map);

    std::map<std::string, std::string> identities_;
    std::map<std::pair<std::string, UpAxis>, std::shared_ptr<const Model>> models_;
    std::map<std::pair<std::string, PixelFormat>, std::shared_ptr<const Texture>> textures_;
    std::optional<Environment> environment_;
};

/// Gives an object another version of its model. Edits to parts that this one lacks stay, by name, since a
/// later export may bring those parts back.
void replace_model(Object& object, const std::shared_ptr<const Model>& model);
/// Removes those edits, which would keep the object from being drawn or saved.
void drop_edits_of_missing_parts(Object& object);

}  // namespace tessera::view
