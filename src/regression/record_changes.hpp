// How a record differs from the stored one, in words.
#pragma once

#include <string>
#include <vector>

#include "regression/record.hpp"

namespace tessera {

[[nodiscard]] bool bounds_moved(const TestRecord& stored, const TestRecord& actual);
/// One clause for each change that fails a test.
[[nodiscard]] std::vector<std::string> record_changes(const TestRecord& stored, const TestRecord& actual);

}  // namespace tessera
