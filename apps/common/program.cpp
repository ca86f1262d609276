#include "common/program.hpp"

#include <algorithm>
#include <cctype>
#include <csignal>
#include <iostream>
#include <new>
#include <string>

#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include <tessera/error.hpp>
#include <tessera/io/write_file.hpp>
#include <tessera/simd/cpu.hpp>

namespace tessera::app {
namespace {

std::string as_line(std::string text) {
    std::ranges::replace_if(
        text, [](unsigned char letter) { return letter < ' '; }, ' ');
    return text + '\n';
}

}  // namespace

int run_program(const std::function<int()>& body) {
    try {
        require_supported_cpu();
        // A write past `ulimit -f` then fails like one to a full disk, and is cleaned up.
        std::ignore = std::signal(SIGXFSZ, SIG_IGN);
        const int status = body();
        if (!std::cout.flush()) throw Error("cannot write to standard output");
        return status;
    } catch (const std::bad_alloc&) {
        print_error("there is not enough memory");
    } catch (const std::exception& error) {
        print_error(error.what());
    }
    return exit_bad_input;
}

int with_threads(int threads, const std::function<int()>& body) {
    if (threads == 0) return body();
    const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
    return tbb::task_arena(threads).execute(body);
}

void print_error(std::string_view message) {
    std::cerr << as_line("tessera: error: " + std::string(message));
}

void print_warning(std::string_view message) {
    std::cerr << as_line("tessera: warning: " + std::string(message));
}

void print_line(std::string_view text) { std::cout << as_line(std::string(text)) << std::flush; }

std::string lower_case_extension(const std::filesystem::path& file) {
    std::string extension = file.extension();
    for (char& letter : extension) letter = char(std::tolower(static_cast<unsigned char>(letter)));
    return extension;
}

void write_text_file(const std::filesystem::path& file, std::string_view text) {
    write_file(file, std::as_bytes(std::span(text)));
}

}  // namespace tessera::app
