#include "common/program.hpp"

#include <algorithm>
#include <cctype>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <iostream>
#include <new>
#include <string>

#include <tessera/error.hpp>
#include <tessera/io/messages.hpp>
#include <tessera/io/write_file.hpp>
#include <tessera/simd/cpu.hpp>

namespace tessera::app {
namespace {

std::string as_line(std::string text) {
    std::ranges::replace_if(
        text, [](unsigned char letter) { return letter < ' '; }, ' ');
    return as_message(text) + '\n';
}

/// For an exception that nothing can catch, as when memory runs out inside TBB or a destructor.
/// It must not allocate.
[[noreturn]] void exit_for_uncaught_exception() {
    try {
        if (const std::exception_ptr failure = std::current_exception()) std::rethrow_exception(failure);
    } catch (const std::bad_alloc&) {
        std::ignore = std::fputs("tessera: error: there is not enough memory\n", stderr);
        std::_Exit(exit_bad_input);
    } catch (const std::exception& error) {
        std::ignore = std::fprintf(stderr, "tessera: error: %s\n", error.what());
        std::_Exit(exit_bad_input);
    }
    std::abort();
}

}  // namespace

int run_program(const std::function<int()>& body) {
    std::set_terminate(exit_for_uncaught_exception);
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

void print_error(std::string_view message) {
    std::cerr << as_line("tessera: error: " + std::string(message));
}

void print_warning(std::string_view message) {
    std::cerr << as_line("tessera: warning: " + std::string(message));
}

void print_note(std::string_view message) { std::cerr << as_line("tessera: " + std::string(message)); }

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
