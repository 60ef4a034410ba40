#include "models/headers.h"

#include <algorithm>
#include <iterator>

namespace clverify::models {
namespace {

struct Header {
  std::string_view name;
  std::string_view text;
};

constexpr Header kHeaders[] = {
#include "models/embedded_headers.inc"
};

}  // namespace

std::optional<std::string_view> builtin_header(std::string_view name) {
  const Header* found = std::ranges::find(kHeaders, name, &Header::name);
  if (found == std::end(kHeaders)) return std::nullopt;
  return found->text;
}

}  // namespace clverify::models
