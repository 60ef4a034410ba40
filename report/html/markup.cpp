#include "report/html/markup.h"

#include <fmt/core.h>

#include "report/excerpt.h"

namespace clverify::report {

std::string escaped(std::string_view text) {
  std::string result;
  for (const char character : printable(text)) {
    const bool is_markup = character == '<' || character == '>' || character == '&' || character == '"';
    result += is_markup ? fmt::format("&#{};", static_cast<int>(character)) : std::string(1, character);
  }
  return result;
}

std::string prose(std::string_view text) {
  std::string result;
  for (;;) {
    const size_t open = text.find('`');
    const size_t close = open == std::string_view::npos ? open : text.find('`', open + 1);
    if (close == std::string_view::npos) return result + escaped(text);
    result += fmt::format("{}<code>{}</code>", escaped(text.substr(0, open)),
                          escaped(text.substr(open + 1, close - open - 1)));
    text.remove_prefix(close + 1);
  }
}

std::string badge_html(size_t lane) {
  return fmt::format(R"(<b class="badge lane{}">{}</b>)", lane % 5, static_cast<char>('A' + lane % 26));
}

}  // namespace clverify::report
