#pragma once

#include <mutex>
#include <optional>
#include <vector>

#include <tbb/task_arena.h>

#include <tessera/geometry/mesh.hpp>

#include "out_of_memory.hpp"

namespace tessera {

/// A value that the first thread to want it makes.
template <class T>
class MadeOnce {
public:
    template <class Make>
    const T& get(const Make& make) {
        const std::scoped_lock lock(mutex_);
        // Isolated, or this thread could take up another task that waits for the lock it holds.
        if (!value_) reporting_memory([&] { value_.emplace(tbb::this_task_arena::isolate(make)); });
        return *value_;
    }

private:
    std::mutex mutex_;
    std::optional<T> value_;
};

/// The other forms of a mesh, which most programs never ask for. A mesh that changes starts a new one.
struct Mesh::Derived {
    MadeOnce<std::vector<glm::vec3>> averaged_normals;
    MadeOnce<std::vector<glm::vec4>> linear_colors;
    MadeOnce<Mesh> unfaceted;
    MadeOnce<std::vector<Mesh>> submeshes;
};

}  // namespace tessera
