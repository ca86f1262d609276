#include "regression/record_changes.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>

#include <glm/geometric.hpp>

#include "io/scene/values.hpp"

namespace tessera {
namespace {

using scene_format::json_excerpt;
using scene_format::json_number;

/// Shares of the diagonal. Exporters round coordinates, so a move far below a pixel is no change.
/// They round keyframes more coarsely.
constexpr double rest_slack = 1e-5;
constexpr double motion_slack = 1e-3;

bool nearly_same_box(const std::optional<WorldBounds>& a, const std::optional<WorldBounds>& b, double share,
                     double rounding = 0) {
    if (!a || !b) return a == b;
    const double slack = share * glm::distance(a->min, a->max) + rounding;
    return glm::distance(a->min, b->min) <= slack && glm::distance(a->max, b->max) <= slack;
}

std::string box_in_words(const std::optional<WorldBounds>& box) {
    const auto corner = [](const glm::dvec3& point) { return write(point, scene_format::Destination{}); };
    return box ? corner(box->min) + ".." + corner(box->max) : "nothing";
}

std::string changed_from(const std::string& what, const std::string& before, const std::string& after) {
    return what + " changed from " + before + " to " + after;
}

/// The first few, in quotes.
std::string some_of(const std::vector<std::string>& names) {
    const std::size_t shown = std::min<std::size_t>(names.size(), 3);
    std::string text;
    for (std::size_t i = 0; i < shown; ++i) text += (i == 0 ? "" : ", ") + json_excerpt(names[i]);
    return shown == names.size() ? text : text + " and " + std::to_string(names.size() - shown) + " more";
}

/// A name that is new breaks nothing, so only losses count.
void add_lost_names(const std::string& kind, std::vector<std::string> stored,
                    const std::vector<std::string>& actual, std::vector<std::string>& changes) {
    const std::set<std::string> present(actual.begin(), actual.end());
    std::erase_if(stored, [&](const std::string& name) { return present.contains(name); });
    if (!stored.empty()) changes.push_back(kind + " are gone: " + some_of(stored));
}

std::vector<std::string> clip_names(const TestRecord& record) {
    std::vector<std::string> names(record.clips.size());
    std::ranges::transform(record.clips, names.begin(), &RecordedClip::name);
    return names;
}

void add_clip_changes(const TestRecord& stored, const TestRecord& actual, std::vector<std::string>& changes) {
    add_lost_names("clips", clip_names(stored), clip_names(actual), changes);
    if (stored.clips.size() != actual.clips.size()) {
        changes.push_back(
            changed_from("clips", std::to_string(stored.clips.size()), std::to_string(actual.clips.size())));
        return;
    }
    const auto same_pose = [](const auto& a, const auto& b) { return nearly_same_box(a, b, motion_slack); };
    for (std::size_t i = 0; i < stored.clips.size(); ++i) {
        const RecordedClip& before = stored.clips[i];
        const RecordedClip& after = actual.clips[i];
        const std::string clip = "clip " + std::to_string(i);
        if (before.name != after.name) {
            changes.push_back(changed_from(clip, json_excerpt(before.name), json_excerpt(after.name)));
        } else if (std::abs(before.seconds - after.seconds) > motion_slack * before.seconds) {
            changes.push_back(
                changed_from(clip, json_number(before.seconds), json_number(after.seconds) + " seconds"));
        } else if (before.channels != after.channels) {
            changes.push_back(changed_from(clip, std::to_string(before.channels),
                                           std::to_string(after.channels) + " channels"));
        } else if (!std::ranges::equal(before.bounds, after.bounds, same_pose)) {
            changes.push_back(clip + " moves differently");
        }
    }
}

}  // namespace

bool bounds_moved(const TestRecord& stored, const TestRecord& actual) {
    double rounding = 0;
    if (stored.version == 1 && stored.bounds) {
        // These were worked out in floats, whose steps are coarse far from the origin.
        const double reach = std::max(glm::length(stored.bounds->min), glm::length(stored.bounds->max));
        rounding = 2 * reach * double(std::numeric_limits<float>::epsilon());
    }
    return !nearly_same_box(stored.bounds, actual.bounds, rest_slack, rounding);
}

std::vector<std::string> record_changes(const TestRecord& stored, const TestRecord& actual) {
    std::vector<std::string> changes;
    if (bounds_moved(stored, actual))
        changes.push_back(changed_from("bounds", box_in_words(stored.bounds), box_in_words(actual.bounds)));
    for (const auto& [name, count] : actual.counts) {
        const auto before = stored.counts.find(name);
        if (before != stored.counts.end() && before->second != count)
            changes.push_back(changed_from(name, std::to_string(before->second), std::to_string(count)));
    }
    for (const auto& [kind, names] : actual.names) {
        if (stored.names.contains(kind)) add_lost_names(kind, stored.names.at(kind), names, changes);
    }
    add_clip_changes(stored, actual, changes);
    return changes;
}

}  // namespace tessera
