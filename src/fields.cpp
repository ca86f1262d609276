#include <array>
#include <charconv>

#include <tessera/fields.hpp>

namespace tessera {
namespace {

std::string number_in_words(double number) {
    std::array<char, 32> text{};
    return {
        text.data(),
        std::to_chars(text.data(), text.data() + text.size(), number, std::chars_format::general, 10).ptr};
}

}  // namespace

std::string Rule::range_in_words() const {
    const bool has_low = low > Rule{}.low;
    const bool has_high = high < Rule{}.high;
    if (!has_low && !has_high) return "that fits a 32-bit float";
    if (excludes_low)
        return "above " + number_in_words(low) + (has_high ? " and at most " + number_in_words(high) : "");
    return has_high ? "from " + number_in_words(low) + " to " + number_in_words(high)
                    : "of " + number_in_words(low) + " or more";
}

void detail::throw_broken_rule(std::string_view key, const Rule& rule, double number) {
    throw Error(std::string(key) + ": expected a number " + rule.range_in_words() + ", found " +
                number_in_words(number));
}

}  // namespace tessera
