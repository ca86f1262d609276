// Double-precision truths that several suites compare against.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include <glm/glm.hpp>

namespace tessera::testing {

inline double exact_srgb(double linear) {
    return linear <= 0.0031308 ? linear * 12.92 : 1.055 * std::pow(linear, 1 / 2.4) - 0.055;
}

inline double exact_linear(double encoded) {
    return encoded <= 0.04045 ? encoded / 12.92 : std::pow((encoded + 0.055) / 1.055, 2.4);
}

/// The largest difference seen so far. NaN counts as infinitely wrong, where std::max would lose it.
struct WorstError {
    double value = 0;

    void add(double actual, double expected) {
        const double error = std::abs(actual - expected);
        value = std::isnan(error) ? std::numeric_limits<double>::infinity() : std::max(value, error);
    }
    template <glm::length_t N, class A, class B>
    void add(const glm::vec<N, A>& actual, const glm::vec<N, B>& expected) {
        for (int i = 0; i < N; ++i) add(actual[i], expected[i]);
    }
};

template <class A, class B>
double difference(const A& actual, const B& expected) {
    WorstError error;
    error.add(actual, expected);
    return error.value;
}

}  // namespace tessera::testing
