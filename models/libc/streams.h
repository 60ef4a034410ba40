// Finding the stream that an argument names.
#pragma once

#include <algorithm>

#include "models/libc/host.h"

namespace clverify::models::libc {

inline constexpr size_t kStandardInput = 0;

// Of a `FILE *`. One that is null or closed is reported, and ends the program.
Stream& stream_argument(Host& host, size_t index);

// Throws Unsupported for a stream that was opened for output.
Stream& input_stream_argument(Host& host, size_t index);

inline std::string_view unread_text(const Stream& file) {
  return std::string_view(*file.bytes).substr(std::min<uint64_t>(file.position, file.bytes->size()));
}

}  // namespace clverify::models::libc
