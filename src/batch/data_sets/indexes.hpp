// When index files come and go: see records.hpp.
#pragma once

#include "batch/plan.hpp"

namespace tessera {

/// Removes all that describes a frame, before its files change.
void withdraw_frame(const OutputFiles& outputs, const std::filesystem::path& input, std::size_t frame);

/// Writes an input's index files, unless the record of some frame is missing or is another job's. Returns
/// whether it did.
bool write_index(const Batch& batch, const OutputFiles& outputs, const Index& index,
                 const BatchPlan::Input& input);

}  // namespace tessera
