#include "base/storage/binary.hpp"

#include <zstd.h>

#include "base/handle.hpp"

namespace vulnlore::storage {

std::string compress_frame(std::string_view bytes, int level) {
  thread_local const Handle<ZSTD_CCtx, ZSTD_freeCCtx> context(ZSTD_createCCtx());
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, level);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
  std::string frame(ZSTD_compressBound(bytes.size()), '\0');
  const auto size =
      ZSTD_compress2(context.get(), frame.data(), frame.size(), bytes.data(), bytes.size());
  if (ZSTD_isError(size) != 0) throw Error(ZSTD_getErrorName(size));
  frame.resize(size);
  return frame;
}

std::optional<std::string> decompress_frame(std::string_view frame, std::size_t max_bytes) {
  thread_local const Handle<ZSTD_DCtx, ZSTD_freeDCtx> context(ZSTD_createDCtx());
  // ZSTD_CONTENTSIZE_UNKNOWN and _ERROR are the two largest values, so `max_bytes` rejects both.
  const auto size = ZSTD_getFrameContentSize(frame.data(), frame.size());
  if (size > max_bytes) return std::nullopt;
  std::string bytes(size, '\0');
  if (ZSTD_decompressDCtx(context.get(), bytes.data(), size, frame.data(), frame.size()) != size) {
    return std::nullopt;
  }
  return bytes;
}

}  // namespace vulnlore::storage
