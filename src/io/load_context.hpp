#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <filesystem>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include <tessera/io/load_options.hpp>

#include "io/files.hpp"
#include "io/formats.hpp"
#include "io/input_file.hpp"
#include "io/references.hpp"

namespace tessera {

class Archive;

/// Opens a file that the user named, through LoadOptions::read_file if that is set, and tells on_file of it.
InputFile open_input(const std::filesystem::path& file, const LoadOptions& options);

/// What a reader shares with its caller while one file loads. Any thread may use it.
/// Readers give only the cause in their errors and warnings; the file's name is added for them.
class LoadContext {
public:
    /// `options` must outlive the context.
    LoadContext(std::filesystem::path file, const LoadOptions& options);

    [[nodiscard]] const std::filesystem::path& file() const { return file_; }
    [[nodiscard]] const LoadOptions& options() const { return options_; }

    /// The model itself: file() without any .gz, or a member of the archive that file() is.
    [[nodiscard]] const std::filesystem::path& model() const { return model_; }

    // These three are for before a reader starts other threads.
    void unzipped() { model_ = without_gzip_extension(model_); }
    /// From now on, references lead to members of the archive and nowhere else. It must outlive the reading.
    void enter(const Archive& archive, std::filesystem::path model);
    /// Gives an image inside the model a name, by which it is resolved and opened like a file.
    void embed(const std::string& name, std::vector<std::byte> bytes) { embedded_[name] = std::move(bytes); }

    /// Notes a fault that need not stop the load. finish() reports it.
    void warn(std::string cause);
    /// A share below one already reported is dropped.
    void progress(float done);

    /// See References::resolve. Every path that comes from inside a model goes through here.
    std::filesystem::path resolve(std::string_view reference, const std::filesystem::path& from = {});
    /// read_file, reported to LoadOptions::on_file.
    std::vector<std::byte> read(const std::filesystem::path& file);
    /// The same, with nothing read yet.
    InputFile open(const std::filesystem::path& file);
    /// Counts an image against limits::texels.
    void count_texels(std::uint64_t texels);

    /// Reports the warnings, sorted and each once, so that threads cannot change their order.
    /// If the options are strict, throws the first instead.
    void finish();
    /// Throws what a callback threw, if one did, whatever a reader has made of it since.
    void rethrow_if_stopped();

private:
    template <class Callback, class Argument>
    void notify(const Callback& callback, const Argument& argument);
    /// Asks LoadOptions::read_file, and keeps the answer for read().
    bool is_supplied(const std::filesystem::path& file);

    std::filesystem::path file_;
    const LoadOptions& options_;
    References references_;
    std::filesystem::path model_;
    const Archive* archive_ = nullptr;
    std::map<std::string, std::vector<std::byte>, std::less<>> embedded_;
    std::atomic<std::uint64_t> texels_ = 0;
    std::mutex mutex_;
    std::set<std::string> warnings_;
    std::map<std::filesystem::path, std::vector<std::byte>> supplied_;
    float done_ = 0;
    std::exception_ptr stop_;
};

}  // namespace tessera
