// Each function adds the files of one format, if the batch asks for it. Each throws Error if it lacks
// something.
#pragma once

#include "batch/output_files.hpp"

namespace tessera {

/// It may add the pictures that the others name, and so goes first.
void add_bop_files(const Batch& batch, OutputFiles& outputs);
void add_bop_model_files(const Batch& batch, OutputFiles& outputs);
void add_coco_files(const Batch& batch, OutputFiles& outputs);
void add_nerf_files(const Batch& batch, OutputFiles& outputs);

/// As BOP numbers its files.
inline std::string six_digits(std::size_t number) {
    const std::string digits = std::to_string(number);
    return std::string(6 - std::min<std::size_t>(digits.size(), 6), '0') + digits;
}

}  // namespace tessera
