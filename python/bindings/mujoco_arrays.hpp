// Checked views of the arrays that MuJoCo's Python objects expose.
#pragma once

#include <span>
#include <string>

#include <nanobind/ndarray.h>

#include <tessera/error.hpp>

#include "bindings.hpp"

namespace tessera::python {

template <class T>
struct ScalarOf {
    using Type = T;
};
template <class T>
requires requires { typename T::value_type; }
struct ScalarOf<T> {
    using Type = typename T::value_type;
};

[[noreturn]] inline void refuse_mujoco_array(const char* name) {
    throw Error(std::string("this version of MuJoCo is not supported: its `") + name +
                "` has an unknown layout");
}

/// An array that is an attribute of `owner`, and lives as long as that does. T is a number or a glm type.
template <class T>
class MujocoArray {
public:
    MujocoArray(nb::handle owner, const char* name) : name_(name) {
        using Scalar = typename ScalarOf<T>::Type;
        nb::ndarray<nb::ro, nb::c_contig, nb::device::cpu> array;
        if (!nb::try_cast(nb::getattr(owner, name, nb::none()), array, false) || !array.is_valid())
            refuse_mujoco_array(name);
        // A flag is a bool in some versions, and a byte in others.
        const bool is_flag = sizeof(Scalar) == 1 && array.dtype() == nb::dtype<bool>();
        if (array.dtype() != nb::dtype<Scalar>() && !is_flag) refuse_mujoco_array(name);
        values_ = {static_cast<const T*>(array.data()), array.nbytes() / sizeof(T)};
    }

    [[nodiscard]] std::size_t size() const { return values_.size(); }
    /// Each throws Error outside the array.
    [[nodiscard]] const T& operator[](std::int64_t index) const { return range(index, 1)[0]; }
    [[nodiscard]] std::span<const T> range(std::int64_t first, std::int64_t count) const {
        if (first < 0 || count < 0 || count > std::ssize(values_) - first)
            throw Error(std::string("an index lies outside MuJoCo's `") + name_ + "`");
        return values_.subspan(first, count);
    }

private:
    const char* name_;
    std::span<const T> values_;
};

/// One field of an array of structs, from a dictionary of arrays that each have a row for every struct.
template <class T>
class MujocoField {
public:
    MujocoField(const nb::dict& fields, const char* name) {
        nb::ndarray<const typename ScalarOf<T>::Type, nb::ndim<2>, nb::device::cpu> array;
        if (!fields.contains(name) || !nb::try_cast(fields[name], array, false) ||
            array.shape(1) * array.itemsize() != sizeof(T))
            refuse_mujoco_array(name);
        first_ = array.data();
        stride_ = array.stride(0);
        size_ = int(array.shape(0));
    }

    [[nodiscard]] int size() const { return size_; }
    [[nodiscard]] const T& operator[](int index) const {
        return *reinterpret_cast<const T*>(first_ + index * stride_);
    }

private:
    const typename ScalarOf<T>::Type* first_ = nullptr;
    std::int64_t stride_ = 0;
    int size_ = 0;
};

/// The value of a member of one of MuJoCo's enumerations, or `absent` if this version lacks it.
inline int mujoco_constant(nb::handle mujoco, const char* enumeration, const char* member, int absent = -1) {
    const nb::object value = nb::getattr(nb::getattr(mujoco, enumeration, nb::none()), member, nb::none());
    return value.is_none() ? absent : nb::cast<int>(value.attr("value"));
}

}  // namespace tessera::python
