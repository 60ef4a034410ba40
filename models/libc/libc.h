// Models of the C library and of POSIX, by name.
#pragma once

#include <span>
#include <string_view>

#include "models/libc/host.h"

namespace clverify::models::libc {

// It returns the call's result, of which the caller keeps as many bits as the function's type has.
using Model = Value (*)(Host& host);

Model find_model(std::string_view name);  // null if there is none

struct Entry {
  std::string_view name;
  Model model = nullptr;
};

// One table for each file.
std::span<const Entry> character_models();
std::span<const Entry> file_models();
std::span<const Entry> heap_models();
std::span<const Entry> math_models();
std::span<const Entry> option_models();
std::span<const Entry> print_models();
std::span<const Entry> process_models();
std::span<const Entry> scan_models();
std::span<const Entry> sort_models();
std::span<const Entry> string_models();
std::span<const Entry> time_models();
Model find_math_function(std::string_view name);  // those that the IR computes

// Frees a heap block. One that is none is reported, and ends the program.
void release_block(Host& host, Value block);

// For a call that succeeds, and changes nothing that the host can see.
inline Value succeed(Host& /*host*/) { return {}; }

}  // namespace clverify::models::libc
