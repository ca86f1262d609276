#pragma once

namespace tessera {

/// Empties a nlohmann::json value from its leaves up. Its own destructor allocates a list of the children,
/// and so ends the process if it runs when memory has run out. The depth must be limited, since this
/// recurses.
template <class Json>
// NOLINTNEXTLINE(bugprone-exception-escape): only iterating over a value that is not structured throws
void release_json(Json& json) noexcept {
    if (!json.is_structured()) return;
    for (Json& child : json) release_json(child);
    json.clear();
}

}  // namespace tessera
