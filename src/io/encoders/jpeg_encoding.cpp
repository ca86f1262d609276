// JPEG through libjpeg-turbo.
#include <csetjmp>
#include <cstdio>
#include <new>

#include <glm/vec3.hpp>
#include <jpeglib.h>

#include "io/encoders/encoders.hpp"

namespace tessera::encoders {
namespace {

/// Collects libjpeg's output. Its own jpeg_mem_dest does not say where its buffer is after a failure.
class JpegWriter {
public:
    JpegWriter() {
        state_.err = jpeg_std_error(&errors_);
        state_.client_data = this;
        errors_.error_exit = [](j_common_ptr state) {
            std::longjmp(static_cast<JpegWriter*>(state->client_data)->failed_, 1);
        };
        destination_.init_destination = [](j_compress_ptr state) { grow(state); };
        destination_.empty_output_buffer = grow;
        destination_.term_destination = [](j_compress_ptr) {};
    }
    JpegWriter(const JpegWriter&) = delete;
    JpegWriter& operator=(const JpegWriter&) = delete;
    ~JpegWriter() { jpeg_destroy_compress(&state_); }

    Bytes write(ConstImageView image, int quality) {
        row_.resize(std::size_t(image.width));
        // Every image that Tessera allows is valid for libjpeg, so only memory can fail.
        if (setjmp(failed_) != 0) throw std::bad_alloc();
        compress(image, quality);
        file_.resize(file_.size() - destination_.free_in_buffer);
        return std::move(file_);
    }

private:
    void compress(ConstImageView image, int quality) {
        jpeg_create_compress(&state_);
        state_.dest = &destination_;
        state_.image_width = image.width;
        state_.image_height = image.height;
        state_.input_components = 3;
        state_.in_color_space = JCS_RGB;
        jpeg_set_defaults(&state_);
        jpeg_set_quality(&state_, quality, TRUE);
        // Chroma subsampling would fray the sharp, saturated edges that renderings have.
        if (quality >= 80) state_.comp_info[0].h_samp_factor = state_.comp_info[0].v_samp_factor = 1;

        jpeg_start_compress(&state_, TRUE);
        for (int y = 0; y < image.height; ++y) {
            const Rgba8* pixels = image.row<Rgba8>(y);
            for (int x = 0; x < image.width; ++x) row_[x] = over_white(pixels[x]);
            JSAMPROW samples = &row_[0].x;
            jpeg_write_scanlines(&state_, &samples, 1);
        }
        jpeg_finish_compress(&state_);
    }

    static boolean grow(j_compress_ptr state) {
        JpegWriter& writer = *static_cast<JpegWriter*>(state->client_data);
        const std::size_t used = writer.file_.size();
        // An exception must not pass through C code.
        if (!writer.try_resize(used + used / 2 + 4096)) std::longjmp(writer.failed_, 1);
        writer.destination_.next_output_byte = reinterpret_cast<JOCTET*>(&writer.file_[used]);
        writer.destination_.free_in_buffer = writer.file_.size() - used;
        return TRUE;
    }

    bool try_resize(std::size_t size) try {
        file_.resize(size);
        return true;
    } catch (const std::bad_alloc&) {
        return false;
    }

    jpeg_compress_struct state_{};
    jpeg_error_mgr errors_{};
    jpeg_destination_mgr destination_{};
    std::jmp_buf failed_{};
    std::vector<glm::vec<3, JSAMPLE>> row_;
    Bytes file_;
};

}  // namespace

Bytes encode_jpeg(ConstImageView image, int quality) { return JpegWriter().write(image, quality); }

}  // namespace tessera::encoders
