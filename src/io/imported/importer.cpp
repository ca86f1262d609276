#include "io/imported/importer.hpp"

#include <algorithm>
#include <chrono>
#include <csignal>
#include <memory>
#include <string>
#include <utility>

#include <sys/wait.h>

#include "geometry/large_arrays.hpp"
#include "io/imported/child_process.hpp"
#include "io/imported/imported_model.hpp"
#include "io/imported/importer_path.hpp"
#include "io/imported/wire.hpp"
#include "io/limits.hpp"
#include "io/text.hpp"
#include "io/text_file.hpp"

namespace tessera {
namespace {

[[noreturn]] void refuse_answer() {
    throw Error("assimp's answer is garbled, so the file is probably damaged");
}

class MessageReader {
public:
    explicit MessageReader(std::span<const std::byte> message) : rest_(message) {}

    void bytes(std::span<std::byte> out) {
        if (out.size() > rest_.size()) refuse_answer();
        std::ranges::copy(rest_.first(out.size()), out.begin());
        rest_ = rest_.subspan(out.size());
    }

    template <class Array>
    void fit(Array& array, std::uint64_t count, std::size_t least_bytes_each) {
        if (count > rest_.size() / least_bytes_each) refuse_answer();
        if constexpr (std::is_same_v<Array, std::string>) {
            array.resize(count);
        } else {
            if (count >= large_array) reserve_large(array, count);
            array.resize(count);
        }
    }

    [[nodiscard]] bool is_at_end() const { return rest_.empty(); }

private:
    static constexpr std::size_t large_array = 1 << 16;

    std::span<const std::byte> rest_;
};

/// One run of tessera-import, from the model to its scene.
class Import {
public:
    Import(const std::filesystem::path& program, const AssimpFormat& format, std::uint64_t size,
           LoadContext& context)
        : context_(context),
          kind_of_file_(std::string(format.name) + " file"),
          memory_(limits::importer_bytes(size)),
          time_(limits::importer_time(size)),
          // assimp derives the names of a model's other files from its own.
          child_(program,
                 {std::string(wire::version), model_stem(context) + std::string(format.extension),
                  std::to_string(memory_), std::to_string(time_.count())},
                 [this] { keep_waiting(); }) {}

    ImportedScene run(InputFile model) try {
        send_file(std::move(model));
        for (std::size_t requests = 1;; ++requests) {
            wire::Header header{};
            child_.receive(std::as_writable_bytes(std::span(&header, 1)));
            if (header.kind == wire::Kind::scene) return receive_scene(header.length);
            const std::string text = receive_text(header.length);
            if (header.kind == wire::Kind::failure) refuse_file(text);
            if (header.kind != wire::Kind::request) refuse_answer();
            check_limit(requests, limits::importer_requests, "requests for other files");
            serve(text);
        }
    } catch (const ChildProcess::Ended& ended) {
        explain(ended.status);
    }

private:
    using Clock = std::chrono::steady_clock;

    static std::string model_stem(const LoadContext& context) {
        const std::string stem = context.model().stem().string();
        return stem.empty() ? "model" : stem;
    }

    /// The process limits its own processor time. This is for one that waits for ever instead, and leaves
    /// room for a busy machine.
    void keep_waiting() {
        constexpr int patience = 30;
        const Clock::duration waited = Clock::now() - start_;
        if (waited > patience * time_) refuse_time();
        // The share is a guess that never reaches a half. Reporting it lets the caller stop the load.
        const float seconds = std::chrono::duration<float>(waited).count();
        context_.progress(0.5f * seconds / (seconds + 1));
    }

    void send_header(wire::Kind kind, std::uint64_t length) {
        const wire::Header header{kind, length};
        child_.send(std::as_bytes(std::span(&header, 1)));
    }

    void send_file(InputFile file) {
        constexpr std::size_t step = 1 << 18;
        send_header(wire::Kind::file, file.size());
        std::string buffer;
        for (std::uint64_t offset = 0; offset < file.size(); offset += step)
            child_.send(std::as_bytes(std::span(file.read(offset, step, buffer))));
    }

    /// Importers try names on the off chance, so one that is missing or not permitted is no fault in itself.
    void serve(const std::string& reference) {
        std::optional<InputFile> file;
        try {
            file = context_.open(context_.resolve(reference));
        } catch (const Error& error) {
            if (stops_loading(error)) throw;
            context_.rethrow_if_stopped();
            return send_header(wire::Kind::no_file, 0);
        }
        send_file(std::move(*file));
    }

    std::string receive_text(std::uint64_t length) {
        if (length > wire::longest_text) refuse_answer();
        std::string text(length, '\0');
        child_.receive(std::as_writable_bytes(std::span(text)));
        return text;
    }

    ImportedScene receive_scene(std::uint64_t length) {
        if (length > memory_) refuse_answer();
        // NOLINTNEXTLINE(*-avoid-c-arrays): a vector would touch all that memory before any of it has come
        const auto memory = std::make_unique_for_overwrite<std::byte[]>(length);
        prefer_huge_pages(memory.get(), length);
        child_.receive({memory.get(), length});
        return decode_imported_scene({memory.get(), length});
    }

    [[noreturn]] void refuse_file(std::string_view cause) const {
        throw Error(
            "assimp cannot read this " + kind_of_file_ +
            ", which is damaged, truncated or of a kind that it does not know: " + in_quotes(trimmed(cause)));
    }

    [[noreturn]] void refuse_time() const {
        throw LimitError("assimp did not read this " + kind_of_file_ + " within the limit of " +
                         std::to_string(time_.count()) + " seconds; it may be damaged");
    }

    [[noreturn]] void explain(std::optional<int> status) const {
        constexpr int cannot_load_status = 127;
        const int code = status && WIFEXITED(*status) ? WEXITSTATUS(*status) : 0;
        const int signal = status && WIFSIGNALED(*status) ? WTERMSIG(*status) : 0;
        if (signal == SIGXCPU) refuse_time();
        if (code == wire::out_of_memory_status) {
            throw LimitError("assimp needs more memory for this " + kind_of_file_ + " than the limit of " +
                             std::to_string(memory_ / limits::mebibyte) +
                             " MiB, or than there is; it may be damaged");
        }
        if (signal == SIGKILL)
            throw Error(ErrorKind::memory, "the system ended assimp's process, probably for lack of memory");
        if (code == wire::other_version_status)
            throw Error("the program tessera-import belongs to another version of Tessera");
        if (code == cannot_load_status)
            throw Error("this " + kind_of_file_ +
                        " needs assimp, and tessera-import cannot load that library");
        throw Error("assimp crashed on this " + kind_of_file_ + ", which is probably damaged or truncated");
    }

    LoadContext& context_;
    std::string kind_of_file_;
    std::uint64_t memory_;
    std::chrono::seconds time_;
    Clock::time_point start_ = Clock::now();
    ChildProcess child_;
};

}  // namespace

ImportedScene decode_imported_scene(std::span<const std::byte> message) {
    MessageReader reader(message);
    ImportedScene scene;
    wire::transfer(reader, scene);
    if (!reader.is_at_end()) refuse_answer();
    return scene;
}

Model read_with_assimp(InputFile file, LoadContext& context) {
    const AssimpFormat& format = *find_assimp_format(context.model(), file);
    const std::optional<std::filesystem::path> program = find_importer();
    if (!program) {
        throw Error(
            std::string(format.name) +
            " files need assimp, and Tessera's program for it, tessera-import, was not found; install "
            "assimp (libassimp-dev) and build Tessera again, or convert the model to glTF");
    }
    file = as_utf8(std::move(file));
    // It lasts until the model is built, so that nobody waits while the process gives its memory back.
    Import import(*program, format, file.size(), context);
    return build_imported_model(import.run(std::move(file)), context);
}

}  // namespace tessera
