#include "support/json.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <optional>

#include "support/error.h"

namespace clverify {
namespace {

// Copying, comparing and printing a value all recurse.
constexpr int kMaxJsonDepth = 64;
constexpr size_t kLongestCause = 200;  // the library quotes whole tokens

// The library's own hook for this takes quadratic time on a list of objects.
std::optional<size_t> first_offset_too_deep(std::string_view text) {
  int depth = 0;
  bool is_in_string = false;
  for (size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (letter == '"') is_in_string = !is_in_string;
    if (letter == '\\') ++at;
    if (is_in_string) continue;
    if (letter == ']' || letter == '}') --depth;
    if ((letter == '[' || letter == '{') && ++depth > kMaxJsonDepth) return at;
  }
  return std::nullopt;
}

Place place_at(std::string_view text, size_t offset, const Place& start) {
  const std::string_view before = text.substr(0, offset);
  const auto lines = static_cast<uint32_t>(std::count(before.begin(), before.end(), '\n'));
  return {start.file, std::max(start.line, 1U) + lines, static_cast<uint32_t>(before.size() - before.rfind('\n'))};
}

std::string_view text_after(std::string_view text, std::string_view mark) {
  return text.substr(text.find(mark) + mark.size(), kLongestCause);
}

}  // namespace

void read_json(std::string_view text, const Place& start, std::string_view refusal, const JsonReader& reader) {
  const auto refuse = [&](Place place, std::string_view cause) {
    throw InputError(std::move(place), fmt::format("{}: {}", refusal, cause));
  };
  if (const std::optional<size_t> offset = first_offset_too_deep(text)) {
    refuse(place_at(text, *offset, start), fmt::format("it is nested too deeply; the limit is {}", kMaxJsonDepth));
  }
  try {
    reader(nlohmann::json::parse(text));
  } catch (const nlohmann::json::parse_error& error) {
    refuse(place_at(text, error.byte - 1, start), text_after(error.what(), ": "));
  } catch (const nlohmann::json::exception& error) {
    refuse(start, text_after(error.what(), "] "));
  } catch (const std::invalid_argument& error) {
    refuse(start, error.what());
  }
}

void read_json_file(const std::filesystem::path& path, std::string_view refusal, const JsonReader& reader) {
  read_json(SourceFile::read(path)->text(), {path.string()}, refusal, reader);
}

void require_whole_numbers(const nlohmann::json& value) {
  if (value.is_number_float()) throw std::invalid_argument(value.dump() + " is not a whole number of 64 bits");
  if (!value.is_structured()) return;
  for (const nlohmann::json& part : value) require_whole_numbers(part);
}

}  // namespace clverify
