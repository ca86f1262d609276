// Chooses among many items by weight, with one lookup. Unlike an alias table it keeps the items' order, so
// evenly spread numbers give evenly spread choices.
#pragma once

#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include <tessera/pipeline/detail/attributes.hpp>

namespace tessera::detail::inline TESSERA_ISA {

class ChoiceTable {
public:
    ChoiceTable() = default;
    /// Each item gets a whole number of the table's entries, so a very light one may get none.
    ChoiceTable(std::span<const float> weights, std::size_t entries) : chances_(weights.size()) {
        const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
        if (!(total > 0 && total < 1e300)) return;
        items_.resize(entries);
        std::size_t item = 0;
        double passed = weights[0];
        for (std::size_t entry = 0; entry < entries; ++entry) {
            const double place = (double(entry) + 0.5) * (total / double(entries));
            while (passed <= place && item + 1 < weights.size()) passed += weights[++item];
            items_[entry] = std::int32_t(item);
            chances_[item] += 1 / float(entries);
        }
    }

    /// True if no item has any weight.
    [[nodiscard]] bool empty() const { return items_.empty(); }
    /// For a number from 0 up to 1.
    [[nodiscard]] TESSERA_INLINE Int choose(Float number) const {
        return gather(items_.data(), clamp(to_int(number * float(items_.size())), 0, int(items_.size()) - 1));
    }
    [[nodiscard]] float chance_of(std::size_t item) const { return chances_[item]; }

private:
    std::vector<std::int32_t> items_;
    std::vector<float> chances_;
};

}  // namespace tessera::detail::inline TESSERA_ISA
