// tessera-llvmpipe: times Tessera beside Mesa's llvmpipe on the same scenes, and compares their pictures.
#include "common/arguments.hpp"
#include "race.hpp"

int main(int argc, char** argv) {
    using namespace tessera;
    return app::run_program([&]() -> int {
        bench::RaceOptions options;
        CLI::App tool("Times Tessera beside Mesa's llvmpipe, and compares their pictures.",
                      "tessera-llvmpipe");
        tool.add_option("SCENE", options.scenes,
                        "Files, names from tessera-bench --list, mirror, shadow-volumes or impostors; "
                        "by default, all the names")
            ->type_name("");
        tool.add_option("--turns", options.turns, "How often each renderer is timed; 5 by default")
            ->transform(app::number_from(1, 1e6))
            ->type_name("N");
        tool.add_option("--pictures", options.pictures, "Save both pictures of each scene in this folder")
            ->check(CLI::ExistingDirectory.description(""))
            ->type_name("DIR");
        if (const std::optional<int> status = app::parse_arguments(tool, argc, argv)) return *status;
        bench::race(options);
        return app::exit_done;
    });
}
