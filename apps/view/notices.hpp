#pragma once

#include <string>
#include <vector>

#include "view/clock.hpp"

namespace tessera::view {

struct Notice {
    enum class Kind : std::uint8_t { news, warning, error };
    Kind kind = Kind::news;
    std::string text;
    Time expires = never;
};

/// The messages shown over the picture. An error stays until it is dismissed; the others time out.
class Notices {
public:
    /// Warnings and errors go to standard error too.
    void add(Notice::Kind kind, std::string text);
    void dismiss_all() { shown_.clear(); }
    /// Drops those that have timed out, and returns when the next will.
    Time expire();

    [[nodiscard]] const std::vector<Notice>& shown() const { return shown_; }

private:
    std::vector<Notice> shown_;
};

}  // namespace tessera::view
