// What every program of the project does the same way.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

namespace tessera::app {

enum ExitStatus : int { exit_done = 0, exit_images_differ = 1, exit_bad_input = 2 };

/// Checks the CPU, then runs `body`. An exception becomes a message and exit_bad_input.
int run_program(const std::function<int()>& body);

/// Runs `body` on that many threads, even more than there are cores. With 0, default_thread_count().
/// Under a `ulimit` on memory it starts no more threads than there is room for.
int with_threads(int threads, const std::function<int()>& body);

/// One line of valid UTF-8 on standard error. Control characters, which file names and models can hold, are
/// blanked.
void print_error(std::string_view message);
void print_warning(std::string_view message);
void print_note(std::string_view message);
/// The same on standard output.
void print_line(std::string_view text);

std::string lower_case_extension(const std::filesystem::path& file);

/// Writes a text file whole or not at all.
void write_text_file(const std::filesystem::path& file, std::string_view text);

}  // namespace tessera::app
