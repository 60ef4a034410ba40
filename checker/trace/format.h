// What the writers and the reader of traces agree on. docs/record.md describes the format.
#pragma once

#include <string_view>

namespace clverify::checker::trace {

inline constexpr std::string_view kMagic = "clverify trace ";  // the first line, with the version
inline constexpr unsigned kVersion = 1;
inline constexpr std::string_view kDataPrefix = "data ";  // then a name, a blank, and bytes in Base64

// Names the file that the layer appends to.
inline constexpr const char* kPathVariable = "CLVERIFY_TRACE";

}  // namespace clverify::checker::trace
