#include "image/on_demand.hpp"

#include <algorithm>
#include <cstring>
#include <string_view>
#include <utility>

#include <tbb/task_arena.h>

#include <tessera/error.hpp>

#include "image/mipmaps.hpp"
#include "loops.hpp"

namespace tessera::detail {
namespace {

/// Which levels a reading of the source keeps whole.
struct WholeLevelRule {
    /// Any that has at most this many texels,
    int texels;
    /// and any of which at least one block in this many is wanted.
    int one_block_in;
};

/// The first reading keeps little more than one picture needs. Each further one shows that the view is
/// changing, and keeps more, so that a texture is read only a few times however it is looked at.
constexpr std::array<WholeLevelRule, 3> whole_level_rules{
    {{256 * 256, 4}, {1024 * 1024, 64}, {2048 * 2048, 1 << 20}}};

constexpr int blocks_along(int size, int level) {
    return (level_size(size, level) + OnDemandTexels::block_size - 1) / OnDemandTexels::block_size;
}

/// Shaders are plain functions with no way back to the pass that runs them, so its scope goes with the
/// thread.
TextureMisses::Scope*& innermost_scope() {
    thread_local TextureMisses::Scope* scope = nullptr;  // NOLINT(*-avoid-non-const-global-variables)
    return scope;
}

/// The same source, with every pixel its stand-in colour.
TextureSource stand_in_for(TextureSource source) {
    source.on_failure = nullptr;
    Image row(source.width, 1, source.format);
    if (source.format == PixelFormat::rgba32f) {
        std::ranges::fill(row.pixels<glm::vec4>(), glm::vec4(source.stand_in) / 255.0f);
    } else {
        std::ranges::fill(row.pixels(), source.stand_in);
    }
    source.read_rows = [row = std::move(row), height = source.height](const RowSink& take) {
        for (int y = 0; y < height; ++y) take(row);
    };
    return source;
}

}  // namespace

OnDemandTexels::OnDemandTexels(TextureSource source, int levels)
    : levels_(levels), source_(std::move(source)) {
    for (int level = 0; level < levels; ++level) {
        first_blocks_[level + 1] =
            first_blocks_[level] + blocks_along(source_.width, level) * blocks_along(source_.height, level);
    }
    wanted_ = std::vector<std::atomic<bool>>(first_blocks_[levels]);
    if (!source_.may_be_see_through) is_see_through_ = false;
}

const LoadedTexels* OnDemandTexels::report_miss() {
    if (TextureMisses::Scope* scope = innermost_scope(); scope != nullptr && scope->misses_ != nullptr) {
        if (std::ranges::find(scope->noted_, this) != scope->noted_.end()) return nullptr;
        scope->noted_.push_back(this);
        const std::lock_guard lock(scope->misses_->mutex_);
        scope->misses_->textures_.push_back(this);
        return nullptr;
    }
    // What the next lookup will want is not known, so single blocks are no use.
    const std::lock_guard lock(mutex_);
    if (const int level = finest_missing_level(); level < levels_)
        load(std::min(level, choose_first_whole_level()));
    return latest();
}

void OnDemandTexels::load_wanted() {
    const std::lock_guard lock(mutex_);
    if (finest_missing_level() < levels_) load(choose_first_whole_level());
}

const Texture& OnDemandTexels::with_level(int level) {
    const std::lock_guard lock(mutex_);
    if (latest() == nullptr || latest()->first_whole_level > level)
        load(std::min(level, choose_first_whole_level()));
    return latest()->texture;
}

bool OnDemandTexels::is_see_through() {
    const std::lock_guard lock(mutex_);
    if (is_see_through_) return *is_see_through_;
    struct Found {};
    try {
        // A see-through image usually shows it in its first rows.
        with_stand_in_on_failure([&] {
            source_.read_rows([](ConstImageView rows) {
                if (tessera::is_see_through(rows)) throw Found();
            });
        });
    } catch (const Found&) {
        return is_see_through_.emplace(true);
    }
    return is_see_through_.emplace(false);
}

/// The finest level that has a wanted block which is not loaded; the number of levels if there is none.
int OnDemandTexels::finest_missing_level() const {
    const LoadedTexels* loaded = latest();
    for (int level = 0; level < levels_; ++level) {
        for (int block = first_blocks_[level]; block < first_blocks_[level + 1]; ++block) {
            if (wanted_[block] && (loaded == nullptr || loaded->block_starts[block] < 0)) return level;
        }
    }
    return levels_;
}

int OnDemandTexels::choose_first_whole_level() const {
    const WholeLevelRule rule = whole_level_rules[std::min(loaded_.size(), whole_level_rules.size() - 1)];
    const int so_far = latest() != nullptr ? latest()->first_whole_level : levels_ - 1;
    for (int level = 0; level < so_far; ++level) {
        const auto blocks = std::span(wanted_).first(first_blocks_[level + 1]).subspan(first_blocks_[level]);
        if (level_size(source_.width, level) * level_size(source_.height, level) <= rule.texels ||
            std::count(blocks.begin(), blocks.end(), true) * rule.one_block_in >= std::ssize(blocks)) {
            return level;
        }
    }
    return so_far;
}

template <class Job>
void OnDemandTexels::with_stand_in_on_failure(const Job& job) {
    try {
        // If the source works in parallel, this thread must not take up a task that waits for the mutex.
        tbb::this_task_arena::isolate(job);
    } catch (const Error& error) {
        if (error.kind() == ErrorKind::memory || !source_.on_failure) throw;
        source_.on_failure(error);
        source_.read_rows = stand_in_for(source_).read_rows;
        job();
    }
}

void OnDemandTexels::load(int first_whole_level) {
    with_stand_in_on_failure([&] { loaded_.push_back(read_source(first_whole_level)); });
    if (!is_see_through_) is_see_through_ = loaded_.back()->texture.has_transparency();
    const LoadedTexels& loaded = *loaded_.back();
    const auto rows =
        std::size_t(std::ranges::max(loaded.block_starts) / loaded.texture.pitch()) + block_size;
    bytes_held_ += rows * loaded.texture.pitch() * bytes_per_pixel(loaded.texture.format());
    latest_.store(loaded_.back().get(), std::memory_order_release);
}

std::unique_ptr<const LoadedTexels> OnDemandTexels::read_source(int first_whole_level) const {
    std::vector<int> singles;
    for (int block = 0; block < first_blocks_[first_whole_level]; ++block) {
        if (wanted_[block]) singles.push_back(block);
    }
    Texture texture(source_.width, source_.height, source_.format, levels_);
    constexpr int single_size = block_size + 1;
    const int singles_start = texture.allocate(first_whole_level, int(singles.size()), single_size);
    const int pitch = texture.pitch();
    const auto start_of = [&](int block, int columns, int size) {
        return (block / columns * pitch + block % columns) * size;
    };

    std::vector<std::int32_t> starts(wanted_.size(), -1);
    for (int i = 0; i < std::ssize(singles); ++i)
        starts[singles[i]] = singles_start + start_of(i, pitch / single_size, single_size);
    for (int level = first_whole_level; level < levels_; ++level) {
        for (int block = first_blocks_[level]; block < first_blocks_[level + 1]; ++block) {
            starts[block] =
                texture.level_starts()[level] +
                start_of(block - first_blocks_[level], blocks_along(source_.width, level), block_size);
        }
    }

    const std::ptrdiff_t texel_bytes = bytes_per_pixel(texture.format());
    const auto copy_to_blocks = [&](int level, int block_row, int y, const std::byte* row) {
        const int width = level_size(source_.width, level);
        const std::int32_t* start =
            &starts[first_blocks_[level] + block_row * blocks_along(source_.width, level)];
        for (int x = 0; x < width; x += block_size, ++start) {
            if (*start < 0) continue;
            std::memcpy(texture.texels_.get() + (*start + (y - block_row * block_size) * pitch) * texel_bytes,
                        row + x * texel_bytes, std::min(single_size, width - x) * texel_bytes);
        }
    };
    texture.fill_levels(source_, first_whole_level, [&](int level, int y, const std::byte* row) {
        copy_to_blocks(level, y / block_size, y, row);
        if (y > 0 && y % block_size == 0) copy_to_blocks(level, y / block_size - 1, y, row);
    });
    const std::size_t layout = std::hash<std::string_view>()(
        {reinterpret_cast<const char*>(starts.data()), std::span(starts).size_bytes()});
    return std::make_unique<const LoadedTexels>(
        LoadedTexels{std::move(texture), first_whole_level, std::move(starts), layout | 1});
}

TextureMisses::Scope::Scope(TextureMisses* misses)
    : misses_(misses), outer_(std::exchange(innermost_scope(), this)) {}

TextureMisses::Scope::~Scope() { innermost_scope() = outer_; }

bool TextureMisses::load() {
    std::vector<OnDemandTexels*> textures = std::exchange(textures_, {});
    if (textures.empty()) return false;
    // The largest start first, so that none is left running alone at the end.
    std::ranges::sort(textures, {},
                      [](OnDemandTexels* texture) { return std::pair(-texture->texel_count(), texture); });
    textures.erase(std::unique(textures.begin(), textures.end()), textures.end());
    std::atomic<std::size_t> next = 0;
    loops::parallel_for(
        std::size_t{0}, textures.size(), [&](std::size_t) { textures[next++]->load_wanted(); },
        tbb::simple_partitioner());
    return true;
}

}  // namespace tessera::detail
