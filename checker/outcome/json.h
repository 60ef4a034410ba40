// Outcomes and witnesses as stored data. A new field of either needs its name in json.cpp.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "checker/outcome/outcome.h"

namespace clverify::checker {

// A binary form that keeps every byte, for this build's own workers and cache.
std::string encode(const Outcome& outcome);
Outcome decode_outcome(std::string_view bytes);

// A witness file: versioned JSON with the finding, its sources, launch and inputs.
std::string witness_file_text(const Finding& finding);

// Throws InputError unless it is a witness file whose sizes, indices and chunks are consistent.
Finding read_witness_file(const std::filesystem::path& path);

}  // namespace clverify::checker
