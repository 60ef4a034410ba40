#include "checker/fixes/hunks.h"

#include <algorithm>
#include <span>

namespace clverify::checker {
namespace {

constexpr size_t kMaxTableCells = 4'000'000;

struct RawLine {
  std::string_view text;
  std::string_view ending;  // empty for the last line, which follows the last line end
};

std::vector<RawLine> raw_lines(std::string_view bytes) {
  std::vector<RawLine> lines;
  for (size_t end = bytes.find_first_of("\r\n"); end != std::string_view::npos; end = bytes.find_first_of("\r\n")) {
    const size_t length = bytes.substr(end).starts_with("\r\n") ? 2 : 1;
    lines.push_back({bytes.substr(0, end), bytes.substr(end, length)});
    bytes.remove_prefix(end + length);
  }
  lines.push_back({bytes, ""});
  return lines;
}

}  // namespace

// The lines that both texts share are a longest common subsequence of what lies between their equal ends.
std::vector<Hunk> hunks_between(std::string_view before, std::string_view after) {
  const std::vector<RawLine> old_lines = raw_lines(before);
  const std::vector<RawLine> new_lines = raw_lines(after);
  std::span<const RawLine> a = old_lines;
  std::span<const RawLine> b = new_lines;
  uint32_t first_line = 1;
  for (; !a.empty() && !b.empty() && a.front().text == b.front().text; ++first_line) {
    a = a.subspan(1);
    b = b.subspan(1);
  }
  while (!a.empty() && !b.empty() && a.back().text == b.back().text) {
    a = a.first(a.size() - 1);
    b = b.first(b.size() - 1);
  }
  const bool is_small = a.size() * b.size() <= kMaxTableCells;
  std::vector<std::vector<uint32_t>> shared(is_small ? a.size() + 1 : 0, std::vector<uint32_t>(b.size() + 1));
  for (size_t i = a.size(); is_small && i-- > 0;) {
    for (size_t j = b.size(); j-- > 0;) {
      shared[i][j] = a[i].text == b[j].text ? shared[i + 1][j + 1] + 1 : std::max(shared[i + 1][j], shared[i][j + 1]);
    }
  }
  std::vector<Hunk> hunks;
  for (size_t i = 0, j = 0; i < a.size() || j < b.size();) {
    if (is_small && i < a.size() && j < b.size() && a[i].text == b[j].text) {
      ++i;
      ++j;
      continue;
    }
    const auto line = static_cast<uint32_t>(first_line + i);
    if (hunks.empty() || hunks.back().line + hunks.back().removed.size() != line) hunks.push_back({line});
    if (i < a.size() && (j == b.size() || !is_small || shared[i + 1][j] >= shared[i][j + 1])) {
      hunks.back().removed.emplace_back(a[i++].text);
    } else {
      hunks.back().added.emplace_back(b[j++].text);
    }
  }
  return hunks;
}

std::optional<std::string> apply_hunks(std::string_view bytes, const std::vector<Hunk>& hunks) {
  std::string result(bytes.starts_with("\xEF\xBB\xBF") ? bytes.substr(0, 3) : "");
  std::vector<RawLine> lines = raw_lines(bytes.substr(result.size()));
  const std::string_view usual_ending = lines.size() > 1 ? lines.front().ending : "\n";
  for (auto hunk = hunks.rbegin(); hunk != hunks.rend(); ++hunk) {
    if (hunk->line - 1 + hunk->removed.size() > lines.size()) return std::nullopt;
    const auto first = lines.begin() + hunk->line - 1;
    if (!std::equal(hunk->removed.begin(), hunk->removed.end(), first,
                    [](const std::string& text, const RawLine& line) { return text == line.text; })) {
      return std::nullopt;
    }
    std::vector<RawLine> added;
    for (const std::string& text : hunk->added) added.push_back({text, first == lines.end() ? "" : first->ending});
    lines.insert(lines.erase(first, first + std::ssize(hunk->removed)), added.begin(), added.end());
  }
  for (const RawLine& line : lines) {
    result.append(line.text).append(&line == &lines.back() ? "" : line.ending.empty() ? usual_ending : line.ending);
  }
  return result;
}

}  // namespace clverify::checker
