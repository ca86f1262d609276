#include "io/load_context.hpp"

#include <functional>
#include <utility>

#include <tessera/error.hpp>
#include <tessera/io/asset_cache.hpp>
#include <tessera/io/messages.hpp>

#include "io/archives/archive.hpp"
#include "io/asset_store.hpp"
#include "io/files.hpp"
#include "io/limits.hpp"
#include "io/naming.hpp"
#include "io/text.hpp"

namespace tessera {

InputFile open_input(const std::filesystem::path& file, const LoadOptions& options) {
    if (options.on_file) options.on_file(file);
    if (!options.read_file) return reading(file.string(), [&] { return InputFile(file); });
    std::optional<std::vector<std::byte>> bytes = options.read_file(file);
    if (!bytes) throw Error(ErrorKind::bad_file, "was not found").within(file.string());
    return InputFile(std::move(*bytes));
}

LoadContext::LoadContext(std::filesystem::path file, const LoadOptions& options)
    : file_(std::move(file)),
      options_(options),
      references_(file_, options.allowed_roots,
                  options.read_file ? std::bind_front(&LoadContext::is_supplied, this) : References::Lookup(),
                  options.cache != nullptr ? &options.cache->store().listings : nullptr),
      model_(file_) {}

void LoadContext::enter(const Archive& archive, std::filesystem::path model) {
    archive_ = &archive;
    model_ = std::move(model);
}

std::filesystem::path LoadContext::resolve(std::string_view reference, const std::filesystem::path& from) {
    if (embedded_.contains(reference)) return reference;
    if (archive_ == nullptr) return references_.resolve(reference, from);
    const auto member =
        archive_->resolve(path_written_as(reference), from.empty() ? model_.parent_path() : from);
    if (!member) throw Error(in_quotes(reference) + " was not found in the archive");
    return *member;
}

/// The caller holds the mutex.
template <class Callback, class Argument>
void LoadContext::notify(const Callback& callback, const Argument& argument) {
    if (stop_) std::rethrow_exception(stop_);
    try {
        if (callback) callback(argument);
    } catch (...) {
        stop_ = std::current_exception();
        throw;
    }
}

void LoadContext::warn(std::string cause) {
    const std::lock_guard lock(mutex_);
    warnings_.insert(std::move(cause));
}

void LoadContext::progress(float done) {
    const std::lock_guard lock(mutex_);
    if (done <= done_) return;
    done_ = done;
    notify(options_.on_progress, done);
}

std::vector<std::byte> LoadContext::read(const std::filesystem::path& file) {
    InputFile input = open(file);
    return reading(file.string(), [&] { return std::move(input).read_all(); });
}

InputFile LoadContext::open(const std::filesystem::path& file) {
    if (const auto image = embedded_.find(file.native()); image != embedded_.end())
        return InputFile(std::span<const std::byte>(image->second));
    if (archive_ != nullptr)
        return InputFile(reading(in_quotes(file.string()), [&] { return archive_->read(file); }));
    {
        const std::lock_guard lock(mutex_);
        notify(options_.on_file, file);
        if (options_.read_file) return InputFile(std::span<const std::byte>(supplied_.at(file)));
    }
    return reading(file.string(), [&] { return InputFile(file); });
}

bool LoadContext::is_supplied(const std::filesystem::path& file) {
    const std::lock_guard lock(mutex_);
    const std::function fetch = [&](const std::filesystem::path& wanted) {
        if (auto bytes = options_.read_file(wanted)) supplied_.emplace(wanted, std::move(*bytes));
    };
    if (!supplied_.contains(file)) notify(fetch, file);
    return supplied_.contains(file);
}

void LoadContext::count_texels(std::uint64_t texels) {
    if ((texels_ += texels) > limits::texels) {
        throw LimitError("the images together are over the limit of " + std::to_string(limits::texels) +
                         " texels");
    }
}

void LoadContext::finish() {
    rethrow_if_stopped();
    {
        const std::lock_guard lock(mutex_);
        for (const std::string& cause : std::exchange(warnings_, {})) {
            const std::string warning = as_message(file_.string() + ": " + cause);
            if (options_.strict) throw Error(ErrorKind::bad_file, warning);
            notify(options_.on_warning, warning);
        }
    }
    progress(1);
}

void LoadContext::rethrow_if_stopped() {
    const std::lock_guard lock(mutex_);
    if (stop_) std::rethrow_exception(stop_);
}

}  // namespace tessera
