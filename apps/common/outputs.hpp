// Checks on the files that the programs write themselves, so that a slip cannot destroy an input.
#pragma once

#include <filesystem>
#include <string>

#include <tessera/error.hpp>
#include <tessera/io/output_kind.hpp>

namespace tessera::app {

inline void check_differs(const std::filesystem::path& output, const std::filesystem::path& input) {
    std::error_code missing;
    if (std::filesystem::equivalent(output, input, missing))
        throw Error(ErrorKind::output, output.string() + ": cannot write: it is also an input");
}

/// For a ".png", a JUnit ".xml" or a report in ".html".
/// An empty name is no output. One without an extension, such as /dev/stdout, may hold any format.
inline void check_output(const std::filesystem::path& output, const std::string& extension) {
    if (output.empty()) return;
    const std::string given = format_extension(output);
    if (!given.empty() && given != extension)
        throw Error(ErrorKind::output, output.string() + ": cannot write: its name must end in " + extension);
    tessera::check_output(output, extension == ".xml"    ? OutputKind::junit_report
                                  : extension == ".html" ? OutputKind::html_report
                                                         : OutputKind::png);
}

}  // namespace tessera::app
