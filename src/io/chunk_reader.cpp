#include "io/chunk_reader.hpp"

#include <algorithm>
#include <atomic>
#include <exception>

#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include "io/text.hpp"
#include "io/text_file.hpp"

namespace tessera {
namespace {

/// A chunk on its way through the pipeline. A failure travels with it, and is thrown in its turn.
struct ChunkSlot {
    std::string buffer;
    std::string_view bytes;
    std::uint64_t offset = 0;
    std::exception_ptr failure;
};

}  // namespace

double require_number(std::string_view word) {
    if (const std::optional<double> number = parse_number(word)) return *number;
    throw LineError(word.data(), in_quotes(word) + " is not a number");
}

/// Beyond a few dozen threads, the steps that run in order set the pace.
std::size_t ChunkReader::slot_count() {
    return std::size_t(std::min(2 * tbb::this_task_arena::max_concurrency(), 48));
}

void ChunkReader::run(const std::function<Length(const Window&, std::size_t)>& cut,
                      const std::function<void(std::string_view, std::size_t)>& parse,
                      const std::function<void(std::size_t)>& join) {
    std::vector<ChunkSlot> slots(slot_count());
    const auto fill = [&](std::size_t index) {
        ChunkSlot& slot = slots[index];
        for (std::size_t wanted = chunk_bytes_;; wanted *= 2) {
            const std::string_view bytes = file_.read(offset_, wanted, slot.buffer);
            const bool reaches_end = offset_ + bytes.size() >= file_.size();
            const Length length = cut({bytes, reaches_end}, index);
            if (!length || (*length == 0 && reaches_end)) return false;
            slot.bytes = bytes.substr(0, *length);
            slot.offset = offset_;
            offset_ += *length;
            if (*length > 0) return true;
        }
    };

    std::size_t started = 0;
    std::atomic<bool> stopped = false;
    const auto cut_step = [&](tbb::flow_control& control) {
        const std::size_t index = started++ % slots.size();
        try {
            if (stopped || !fill(index)) control.stop();
        } catch (...) {
            slots[index].failure = std::current_exception();
            stopped = true;
        }
        return index;
    };
    const auto parse_step = [&](std::size_t index) {
        try {
            if (!slots[index].failure) parse(slots[index].bytes, index);
        } catch (...) {
            slots[index].failure = std::current_exception();
        }
        return index;
    };
    // An exception would make TBB abandon the chunks under way and leak their tasks, so they are drained.
    std::exception_ptr failure;
    const ChunkSlot* failed_slot = nullptr;
    const auto join_step = [&](std::size_t index) {
        if (failure) return;
        try {
            if (slots[index].failure) std::rethrow_exception(slots[index].failure);
            join(index);
            context_.progress(0.5f * float(slots[index].offset) / float(file_.size()));
        } catch (...) {
            failed_slot = &slots[index];
            failure = std::current_exception();
            stopped = true;
        }
    };
    tbb::task_group_context own(tbb::task_group_context::isolated);
    tbb::parallel_pipeline(
        slots.size(),
        tbb::make_filter<void, std::size_t>(tbb::filter_mode::serial_in_order, cut_step) &
            tbb::make_filter<std::size_t, std::size_t>(tbb::filter_mode::parallel, parse_step) &
            tbb::make_filter<std::size_t, void>(tbb::filter_mode::serial_in_order, join_step),
        own);
    try {
        if (failure) std::rethrow_exception(failure);
    } catch (const LineError& error) {
        const std::uint64_t offset =
            failed_slot->offset + std::uint64_t(error.place - failed_slot->bytes.data());
        throw Error(at_line(file_, offset, error.what()));
    }
}

}  // namespace tessera
