#include "report/excerpt.h"

#include <algorithm>
#include <boost/locale/utf.hpp>

namespace clverify::report {
namespace {

constexpr size_t kMaxShownLineBytes = 240;
constexpr size_t kContextBytes = 80;

// Visits each character's bytes and code point. A byte that is not UTF-8 is a character with no valid code point.
template <class Visitor>
void for_each_character(std::string_view text, const Visitor& visit) {
  while (!text.empty()) {
    const char* end = text.data();
    const auto code = boost::locale::utf::utf_traits<char>::decode(end, text.data() + text.size());
    const size_t size = boost::locale::utf::is_valid_codepoint(code) ? static_cast<size_t>(end - text.data()) : 1;
    visit(text.substr(0, size), code);
    text.remove_prefix(size);
  }
}

}  // namespace

std::string printable(std::string_view text) {
  std::string result;
  for_each_character(text, [&](std::string_view bytes, uint32_t code) {
    const bool is_control = (code < 0x20 && code != '\n') || (code >= 0x7F && code < 0xA0);
    if (code == '\t') {
      result += "    ";
    } else {
      result += is_control || !boost::locale::utf::is_valid_codepoint(code) ? "\uFFFD" : bytes;
    }
  });
  return result;
}

size_t count_characters(std::string_view text) {
  size_t count = 0;
  for_each_character(text, [&](std::string_view /*bytes*/, uint32_t /*code*/) { ++count; });
  return count;
}

Excerpt excerpt_of(const Place& place) {
  const std::string_view line = place.line_text;
  size_t begin = std::min<size_t>(place.column == 0 ? line.find_first_not_of(" \t") : place.column - 1, line.size());
  const size_t length = place.column == 0 ? line.size() : std::max<size_t>(place.length, 1);
  const std::string_view marked = line.substr(begin, std::min(length, kMaxShownLineBytes));
  const std::string_view before = line.substr(0, begin);
  const std::string_view after = line.substr(begin + marked.size());
  const size_t context = line.size() > kMaxShownLineBytes ? kContextBytes : line.size();
  return {before.size() > context ? "..." + printable(before.substr(before.size() - context)) : printable(before),
          printable(marked), printable(after.substr(0, context)) + (after.size() > context ? "..." : "")};
}

}  // namespace clverify::report
