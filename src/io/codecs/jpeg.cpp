// JPEG through libjpeg-turbo.
#include <algorithm>
#include <array>
#include <csetjmp>
#include <cstdio>
#include <new>
#include <string>

#include <glm/vec3.hpp>
#include <jpeglib.h>
// It needs the header above.
#include <jerror.h>

#include <tessera/error.hpp>

#include "io/codecs/codec.hpp"
#include "io/files.hpp"

namespace tessera::codecs {
namespace {

constexpr std::string_view start_of_scan = "\xFF\xDA";
constexpr std::string_view end_of_image = "\xFF\xD9";

/// How many rows are handed over at a time: few enough to stay in the cache.
constexpr int strip_rows = 16;

/// A decoder that has read a file's header.
class JpegFile {
public:
    explicit JpegFile(FileBytes file) {
        state_.err = jpeg_std_error(&errors_);
        state_.client_data = this;
        errors_.error_exit = fail;
        errors_.emit_message = judge_warning;
        progress_.progress_monitor = limit_scans;
        call([&] {
            jpeg_create_decompress(&state_);
            state_.progress = &progress_;
            jpeg_mem_src(&state_, unsigned_bytes(file), file.size());
            jpeg_read_header(&state_, TRUE);
        });
    }
    JpegFile(const JpegFile&) = delete;
    JpegFile& operator=(const JpegFile&) = delete;
    ~JpegFile() { jpeg_destroy_decompress(&state_); }

    [[nodiscard]] ImageHeader header() const {
        return {.width = state_.image_width,
                .height = state_.image_height,
                .has_alpha = false,
                .whole_ending = end_of_image};
    }

    void decode(const RowSink& take) {
        const bool is_cmyk = state_.jpeg_color_space == JCS_CMYK || state_.jpeg_color_space == JCS_YCCK;
        state_.out_color_space = is_cmyk ? JCS_CMYK : JCS_EXT_RGBA;
        state_.dct_method = JDCT_ISLOW;  // The one transform that gives the same bytes on every CPU.
        call([&] { jpeg_start_decompress(&state_); });

        Image strip(int(state_.output_width), strip_rows);
        std::array<JSAMPROW, strip_rows> rows{};
        for (int y = 0; y < strip_rows; ++y) rows[y] = strip.view().row<JSAMPLE>(y);
        while (state_.output_scanline < state_.output_height) {
            const int count = std::min(strip_rows, int(state_.output_height - state_.output_scanline));
            call([&] {
                for (int y = 0; y < count;) y += int(jpeg_read_scanlines(&state_, &rows[y], count - y));
            });
            if (is_cmyk) std::ranges::transform(strip.pixels(), strip.pixels().begin(), rgb_of_cmyk);
            take(ConstImageView(strip).rows(0, count));
        }
    }

private:
    /// Inks are stored inverted, as Photoshop writes them.
    static Rgba8 rgb_of_cmyk(Rgba8 inks) { return {(glm::ivec3(inks) * int(inks.a) + 127) / 255, 255}; }

    /// libjpeg leaves by a long jump when it fails, so `job` must hold nothing that has a destructor.
    template <class Job>
    void call(const Job& job) {
        if (setjmp(failed_) == 0) return job();
        const int code = errors_.msg_code;
        std::array<char, JMSG_LENGTH_MAX> cause{};
        errors_.format_message(reinterpret_cast<j_common_ptr>(&state_), cause.data());
        jpeg_destroy_decompress(&state_);  // No destructor runs if it was the constructor that failed.
        if (code == JERR_OUT_OF_MEMORY || code == JERR_NO_BACKING_STORE) throw std::bad_alloc();
        throw Error("the JPEG image is damaged or truncated: " + std::string(cause.data()));
    }

    static void fail(j_common_ptr state) {
        std::longjmp(static_cast<JpegFile*>(state->client_data)->failed_, 1);
    }

    /// Cameras often leave stray bytes between markers. Only lost data spoils the picture.
    static void judge_warning(j_common_ptr state, int /*level*/) {
        const int code = state->err->msg_code;
        if (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE) fail(state);
    }

    /// Each scan of a progressive file goes over the whole image, and takes only a few bytes.
    static void limit_scans(j_common_ptr state) {
        constexpr int most_scans = 500;
        if (reinterpret_cast<j_decompress_ptr>(state)->input_scan_number <= most_scans) return;
        state->err->msg_code = JERR_BAD_SCAN_SCRIPT;
        state->err->msg_parm.i[0] = most_scans;
        fail(state);
    }

    jpeg_decompress_struct state_{};
    jpeg_error_mgr errors_{};
    jpeg_progress_mgr progress_{};
    std::jmp_buf failed_{};
};

/// The marker that ends an image cannot occur inside a scan, and so is missing if the last scan is cut short.
/// Some writers append other data after it.
bool last_scan_ends(FileBytes file) {
    const std::string_view text = as_text(file);
    return text.find(end_of_image, text.rfind(start_of_scan)) != std::string_view::npos;
}

}  // namespace

const Codec jpeg{
    .recognizes = [](std::string_view file) { return file.starts_with("\xFF\xD8"); },
    .read_header = [](FileBytes file) { return JpegFile(file).header(); },
    .decode = [](FileBytes file, const ImageHeader&, const RowSink& take) { JpegFile(file).decode(take); },
    .most_pixels_per_byte = 64 * 8,  // One bit for a block.
    .looks_whole = last_scan_ends,
};

}  // namespace tessera::codecs
