#include "view/notices.hpp"

#include <algorithm>

#include "common/program.hpp"

namespace tessera::view {

void Notices::add(Notice::Kind kind, std::string text) {
    const bool is_repeat =
        std::erase_if(shown_, [&](const Notice& notice) { return notice.text == text; }) > 0;
    if (!is_repeat && kind == Notice::Kind::warning) app::print_warning(text);
    if (!is_repeat && kind == Notice::Kind::error) app::print_error(text);

    constexpr std::size_t most_shown = 4;
    if (shown_.size() == most_shown) shown_.erase(shown_.begin());
    const std::chrono::seconds lifetime(kind == Notice::Kind::news ? 3 : 10);
    shown_.push_back({kind, std::move(text), kind == Notice::Kind::error ? never : Clock::now() + lifetime});
}

Time Notices::expire() {
    std::erase_if(shown_, [now = Clock::now()](const Notice& notice) { return notice.expires <= now; });
    return shown_.empty() ? never : std::ranges::min(shown_, {}, &Notice::expires).expires;
}

}  // namespace tessera::view
