#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

#include <zlib.h>

namespace tessera::test {

/// A ZIP file of these names and contents, with no compression.
inline std::string stored_zip(std::initializer_list<std::pair<std::string_view, std::string_view>> members) {
    const auto number = [](std::uint64_t value, std::size_t bytes) {
        return std::string(reinterpret_cast<const char*>(&value), bytes);
    };
    const auto zeros = [](std::size_t count) { return std::string(count, '\0'); };
    std::string file;
    std::string directory;
    for (const auto& [name, content] : members) {
        const uLong checksum = crc32(0, reinterpret_cast<const Bytef*>(content.data()), uInt(content.size()));
        const std::string header = zeros(10) + number(checksum, 4) + number(content.size(), 4) +
                                   number(content.size(), 4) + number(name.size(), 2) + zeros(2);
        directory.append("PK\1\2")
            .append(zeros(2))
            .append(header)
            .append(zeros(10))
            .append(number(file.size(), 4))
            .append(name);
        file.append("PK\3\4").append(header).append(name).append(content);
    }
    return file + directory + "PK\5\6" + zeros(4) + number(members.size(), 2) + number(members.size(), 2) +
           number(directory.size(), 4) + number(file.size(), 4) + zeros(2);
}

}  // namespace tessera::test
