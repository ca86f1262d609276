#pragma once

#include "view/document.hpp"

namespace tessera::view {

/// Shows the selection's material, and edits it.
class MaterialSection {
public:
    /// What a change applies to.
    enum class Scope : std::uint8_t { object, material, instance };

    void run(Document& document, std::span<const ShadingModel> models);

private:
    Scope scope_ = Scope::instance;
};

}  // namespace tessera::view
