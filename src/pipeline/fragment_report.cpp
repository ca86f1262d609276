#include <ostream>

#include <tessera/pipeline/pass_runner.hpp>

namespace tessera::inline TESSERA_ISA {

std::ostream& operator<<(std::ostream& out, const FragmentReport& report) {
    out << "draw " << report.draw << ", instance " << report.instance << ", primitive " << report.primitive
        << (report.front_facing ? " (front)" : " (back)") << '\n';
    for (std::size_t i = 0; i < report.varyings.size(); ++i) {
        out << "  varying " << i << ':';
        for (const double value : report.varyings[i]) out << ' ' << value;
        out << '\n';
    }
    for (std::size_t i = 0; i < report.outputs.size(); ++i) {
        const glm::dvec4& value = report.outputs[i];
        out << "  output " << i << ": " << value.x << ' ' << value.y << ' ' << value.z << ' ' << value.w
            << '\n';
    }
    if (report.depth) out << "  depth: " << *report.depth << '\n';
    if (report.discarded) out << "  discarded\n";
    return out;
}

}  // namespace tessera::inline TESSERA_ISA
