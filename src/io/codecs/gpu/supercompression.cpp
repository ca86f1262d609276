#include "io/codecs/gpu/supercompression.hpp"

#include <memory>
#include <new>
#include <vector>

#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <tessera/error.hpp>

namespace tessera::codecs {
namespace {

[[noreturn]] void refuse_packed_data(const std::string& cause) {
    throw Error("the KTX2 image is damaged or truncated: " + cause);
}

}  // namespace

ByteSource unpacking_zstd(FileBytes packed) {
    const std::shared_ptr<ZSTD_DCtx> context(ZSTD_createDCtx(), ZSTD_freeDCtx);
    if (!context) throw std::bad_alloc();
    return [context, in = ZSTD_inBuffer{packed.data(), packed.size(), 0},
            bytes = std::vector<std::byte>()](std::size_t count) mutable {
        bytes.resize(count);
        ZSTD_outBuffer out{bytes.data(), count, 0};
        while (out.pos < count) {
            const std::size_t before = in.pos + out.pos;
            const std::size_t status = ZSTD_decompressStream(context.get(), &out, &in);
            if (ZSTD_getErrorCode(status) == ZSTD_error_memory_allocation) throw std::bad_alloc();
            if (ZSTD_isError(status) != 0) refuse_packed_data(ZSTD_getErrorName(status));
            if (in.pos + out.pos == before) refuse_packed_data("its Zstandard data ends early");
        }
        return FileBytes(bytes);
    };
}

ByteSource unpacking_zlib(FileBytes packed) {
    const std::shared_ptr<z_stream> stream(new z_stream{}, [](z_stream* done) {
        inflateEnd(done);
        delete done;
    });
    if (inflateInit(stream.get()) != Z_OK) throw std::bad_alloc();
    stream->next_in = const_cast<Bytef*>(unsigned_bytes(packed));
    stream->avail_in = uInt(packed.size());
    return [stream, bytes = std::vector<std::byte>()](std::size_t count) mutable {
        bytes.resize(count);
        stream->next_out = reinterpret_cast<Bytef*>(bytes.data());
        stream->avail_out = uInt(count);
        const int status = inflate(stream.get(), Z_SYNC_FLUSH);
        if (status == Z_MEM_ERROR) throw std::bad_alloc();
        if (status < 0 || stream->avail_out > 0) refuse_packed_data("its zlib data is not valid");
        return FileBytes(bytes);
    };
}

}  // namespace tessera::codecs
