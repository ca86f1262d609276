// One model from many, such as a robot from its links.
#pragma once

#include <memory>
#include <vector>

#include <tessera/scene/model.hpp>

namespace tessera::python {

/// A node, and the model that it shows, if any.
struct Link {
    Node node;
    std::shared_ptr<const Model> model;
};

/// The links' nodes come first, in order. Their models' own nodes follow without names, so that a pose cannot
/// take one for a link. Clips and variants are left out. Throws Error unless each parent comes first.
Model join_links(const std::vector<Link>& links);

}  // namespace tessera::python
