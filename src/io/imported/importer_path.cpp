#include "io/imported/importer_path.hpp"

#include <cstdlib>
#include <vector>

#include <dlfcn.h>
#include <link.h>
#include <unistd.h>

namespace tessera {
namespace {

namespace fs = std::filesystem;

/// The program, shared library or Python extension that this code was linked into.
link_map* own_module() {
    Dl_info symbol{};
    void* module = nullptr;
    ::dladdr1(reinterpret_cast<void*>(&own_module), &symbol, &module, RTLD_DL_LINKMAP);
    return static_cast<link_map*>(module);
}

/// The dynamic loader's handles are its link maps. The program's needs no closing.
link_map* program_module() { return static_cast<link_map*>(::dlopen(nullptr, RTLD_LAZY)); }

fs::path folder_of_module(const link_map* module) {
    const bool is_program = module == nullptr || module->l_name[0] == '\0';
    std::error_code unknown;
    return fs::canonical(is_program ? "/proc/self/exe" : module->l_name, unknown).parent_path();
}

/// Where the dynamic loader looks for the module's libraries. Whatever links the static library gets the
/// importer's folder into this list, from CMake or from pkg-config.
std::vector<fs::path> library_folders_of(link_map* module) {
    Dl_serinfo sizes{};
    if (module == nullptr || ::dlinfo(module, RTLD_DI_SERINFOSIZE, &sizes) != 0) return {};
    // The list and its strings follow the struct.
    std::vector<Dl_serinfo> memory(sizes.dls_size / sizeof sizes + 1, sizes);
    if (::dlinfo(module, RTLD_DI_SERINFO, memory.data()) != 0) return {};
    const Dl_serpath* entries = memory[0].dls_serpath;
    std::vector<fs::path> folders;
    for (unsigned i = 0; i < sizes.dls_cnt; ++i) folders.emplace_back(entries[i].dls_name);
    return folders;
}

}  // namespace

std::optional<fs::path> find_importer() {
    const auto is_program = [](const fs::path& file) { return ::access(file.c_str(), X_OK) == 0; };
    if (const char* chosen = ::secure_getenv("TESSERA_IMPORTER"); chosen != nullptr && *chosen != '\0')
        return is_program(chosen) ? std::optional<fs::path>(chosen) : std::nullopt;

    std::vector<fs::path> folders;
    for (link_map* const module : {own_module(), program_module()}) {
        const fs::path home = folder_of_module(module);
        // A build folder or a wheel; an installed shared library; an installed program.
        folders.insert(folders.end(), {home, home / "tessera", home / TESSERA_IMPORTER_FROM_PROGRAMS});
        for (fs::path& folder : library_folders_of(module)) folders.push_back(std::move(folder));
    }
    for (const fs::path& folder : folders) {
        // A relative folder would run a program from wherever the user happens to be.
        if (folder.is_absolute() && is_program(folder / "tessera-import")) return folder / "tessera-import";
    }
    return std::nullopt;
}

}  // namespace tessera
