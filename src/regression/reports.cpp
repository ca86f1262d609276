#include <algorithm>
#include <array>
#include <cmath>

#include <tessera/regression/folder_test.hpp>

#include "io/scene/json_text.hpp"
#include "out_of_memory.hpp"

namespace tessera {
namespace {

/// Safe in the text and the attributes of both XML and HTML. XML has no way to spell a control character.
std::string escaped(std::string_view text) {
    std::string safe;
    for (const char letter : scene_format::valid_utf8(text)) {
        switch (letter) {
            case '&': safe += "&amp;"; break;
            case '<': safe += "&lt;"; break;
            case '>': safe += "&gt;"; break;
            case '"': safe += "&quot;"; break;
            default: safe += static_cast<unsigned char>(letter) < ' ' ? ' ' : letter;
        }
    }
    return safe;
}

std::string attribute(std::string_view name, std::string_view value) {
    return ' ' + std::string(name) + "=\"" + escaped(value) + '"';
}

std::string base64_of(std::span<const std::byte> bytes) {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string text;
    for (std::size_t at = 0; at < bytes.size(); at += 3) {
        const std::size_t count = std::min<std::size_t>(bytes.size() - at, 3);
        unsigned group = 0;
        for (std::size_t i = 0; i < count; ++i) group |= unsigned(bytes[at + i]) << (16 - 8 * i);
        for (std::size_t i = 0; i < 4; ++i) text += i <= count ? digits[group >> (18 - 6 * i) & 63] : '=';
    }
    return text;
}

std::string figure(const std::string& caption, std::span<const std::byte> png) {
    const std::string picture = png.empty() ? "<div class=none>none</div>"
                                            : "<img tabindex=0" + attribute("alt", caption) +
                                                  " src=\"data:image/png;base64," + base64_of(png) + "\">";
    return "<figure><figcaption>" + caption + "</figcaption>" + picture + "</figure>\n";
}

constexpr std::string_view page_head = R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>Tessera tests</title>
<style>
:root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif }
body { max-width: 90rem; margin: 2rem auto; padding: 0 1.5rem; overflow-wrap: anywhere }
section { border-top: 1px solid #8885; padding: .75rem 0 }
h2 { font-size: 1.05rem; margin: 0 }
p { margin: .25rem 0 }
h2 span { color: #fff; border-radius: .25rem; padding: .1rem .5rem; margin-right: .5rem; font-size: .85rem }
.passed { background: #1a7f37 } .updated { background: #0969da } .failed { background: #cf222e } .error { background: #9a4f00 }
.skipped { background: #656d76 }
.pictures { display: grid; grid-template-columns: repeat(3, 1fr); gap: .75rem }
figure { margin: 0 } figcaption, .none { opacity: .7 }
img { width: 100%; cursor: zoom-in; background: repeating-conic-gradient(#888 0 25%, #aaa 0 50%) 0 0 / 16px 16px }
figure:focus-within { grid-column: 1 / -1; image-rendering: pixelated }
</style>
<h1>Tessera tests</h1>
)";

constexpr std::array<TestOutcome, 5> worst_first = {
    TestOutcome::error, TestOutcome::failed, TestOutcome::skipped, TestOutcome::updated, TestOutcome::passed};

std::vector<const TestResult*> all_results(const FolderResults& results) {
    std::vector<const TestResult*> all;
    for (const auto* list : {&results.tests, &results.not_run}) {
        for (const TestResult& result : *list) all.push_back(&result);
    }
    return all;
}

std::size_t skipped_count(const FolderResults& results) {
    return results.count(TestOutcome::skipped) + results.count(TestOutcome::filtered_out);
}

std::string junit_case(const TestResult& test) {
    // By outcome.
    constexpr std::array<std::string_view, 6> elements = {"", "", "failure", "error", "skipped", "skipped"};
    const std::string element(elements[std::size_t(test.outcome)]);
    return "  <testcase classname=\"tessera\"" + attribute("name", test.name) +
           attribute("time", scene_format::json_number(std::ceil(test.seconds * 1000) / 1000)) + ">" +
           (element.empty() ? "" : "<" + element + attribute("message", test.message) + "/>") +
           "</testcase>\n";
}

}  // namespace

std::string_view name_of(TestOutcome outcome) {
    constexpr std::array<std::string_view, 6> names = {"passed", "updated", "failed",
                                                       "error",  "skipped", "filtered out"};
    return names[std::size_t(outcome)];
}

std::string FolderResults::describe() const {
    std::string text;
    for (const TestOutcome outcome : {TestOutcome::passed, TestOutcome::updated, TestOutcome::failed}) {
        text += std::to_string(count(outcome)).append(" ").append(name_of(outcome)).append(", ");
    }
    text += std::to_string(count(TestOutcome::error)) + " with errors";
    return skipped_count(*this) == 0 ? text : text + ", " + std::to_string(skipped_count(*this)) + " skipped";
}

std::string junit_report(const FolderResults& results) try {
    std::string xml =
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n<testsuite name=\"tessera\"" +
        attribute("tests", std::to_string(results.tests.size() + results.not_run.size())) +
        attribute("skipped", std::to_string(skipped_count(results))) +
        attribute("failures", std::to_string(results.count(TestOutcome::failed))) +
        attribute("errors", std::to_string(results.count(TestOutcome::error))) + ">\n";
    for (const TestResult* test : all_results(results)) xml += junit_case(*test);
    return xml + "</testsuite>\n</testsuites>\n";
} catch (const std::bad_alloc&) {
    throw out_of_memory();
}

std::string html_report(const FolderResults& results) try {
    std::string page = std::string(page_head) + "<p>" + results.describe() + "</p>\n";
    for (const TestOutcome outcome : worst_first) {
        for (const TestResult* result : all_results(results)) {
            const TestResult& test = *result;
            if (test.outcome != outcome) continue;
            page += "<section><h2><span" + attribute("class", name_of(outcome)) + ">" +
                    escaped(name_of(outcome)) + "</span>" + escaped(test.name) + "</h2><p>" +
                    escaped(test.message) + "</p>\n";
            if (outcome == TestOutcome::failed) {
                page += "<div class=pictures>\n" + figure("Expected", test.expected) +
                        figure("Actual", test.actual) + figure("Difference", test.difference) + "</div>";
            }
            page += "</section>\n";
        }
    }
    if (!results.orphans.empty()) {
        page += "<section><h2>Stored files with no test</h2><ul>\n";
        for (const std::filesystem::path& orphan : results.orphans)
            page += "<li>" + escaped(orphan.string()) + "</li>\n";
        page += "</ul></section>\n";
    }
    return page + "</html>\n";
} catch (const std::bad_alloc&) {
    throw out_of_memory();
}

}  // namespace tessera
