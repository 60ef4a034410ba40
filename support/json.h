// Reading the JSON that users give us, whatever is wrong with it.
#pragma once

#include <filesystem>
#include <functional>
#include <nlohmann/json_fwd.hpp>
#include <string_view>

#include "support/source.h"

namespace clverify {

// It may throw std::invalid_argument, or let the JSON library throw.
using JsonReader = std::function<void(const nlohmann::json& value)>;

// Parses `text`, which starts at `start`, and gives it to `reader`. What is ill-formed, is nested too deeply or does
// not suit the reader becomes an InputError: "`refusal`: cause".
void read_json(std::string_view text, const Place& start, std::string_view refusal, const JsonReader& reader);
void read_json_file(const std::filesystem::path& path, std::string_view refusal, const JsonReader& reader);

// For a reader of one of our own formats, which have no other numbers. The library would convert them unchecked.
void require_whole_numbers(const nlohmann::json& value);

}  // namespace clverify
