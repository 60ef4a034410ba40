// <string.h>. Blocks are copied without looking at them; text has to be known.
#include <algorithm>
#include <cctype>
#include <cstring>

#include "models/libc/libc.h"

namespace clverify::models::libc {
namespace {

Value position_in(Host& host, size_t position) {
  return position == std::string::npos ? Value{} : host.advance(host.pointer(0), position);
}

Value model_memcpy(Host& host) {
  host.copy(host.argument(0), host.argument(1), host.length(2));
  return host.argument(0);
}

Value model_memset(Host& host) {
  const Value byte = host.argument(1);
  const auto width = static_cast<uint8_t>(ir::width_of(host.argument_type(1)));
  host.fill(host.argument(0), host.context().apply({ir::Op::Trunc, 8, width}, {&byte, 1}), host.length(2));
  return host.argument(0);
}

Value model_bzero(Host& host) {
  host.fill(host.argument(0), Value::of(0), host.length(1));
  return {};
}

std::optional<std::string> known_block(Host& host, size_t index, Value bytes) {
  if (!host.may_read(host.argument(index), bytes)) return std::nullopt;
  const semantics::Location at = host.memory().locate(host.argument(index));
  return host.memory()[at.object].contents.read_bytes(host.context(), {at.offset, at.offset + bytes.bits});
}

Value model_memcmp(Host& host) {
  const Value bytes = host.length(2);
  if (bytes.is_null()) return {};
  const std::optional<std::string> left = known_block(host, 0, bytes);
  const std::optional<std::string> right = known_block(host, 1, bytes);
  return left && right ? signed_value(left->compare(*right)) : host.context().approximation("memcmp", 32);
}

Value model_memchr(Host& host) {
  const Value block = host.pointer(0);
  const uint64_t wanted = host.number(1) & 0xff;
  const uint64_t bytes = host.number(2);
  for (uint64_t offset = 0; offset < bytes; ++offset) {
    const Value at = host.advance(block, offset);
    if (!host.touch(at, 1, false)) break;
    if (host.decide(host.load(at, ir::Scalar::I8), ir::Scalar::I8).bits == wanted) return at;
  }
  return {};
}

template <bool kIsLimited, bool kIgnoresCase>
Value model_strcmp(Host& host) {
  const uint64_t limit = kIsLimited ? host.number(2) : UINT64_MAX;
  const std::string left = host.text(0, limit);
  const std::string right = host.text(1, limit);
  const auto code = [](char c) {
    return kIgnoresCase ? std::tolower(static_cast<uint8_t>(c)) : static_cast<uint8_t>(c);
  };
  size_t index = 0;
  while (index < left.size() && code(left[index]) == code(right[index])) ++index;
  return signed_value(code(left[index]) - code(right[index]));
}

Value model_strcpy(Host& host) {
  host.write_string(host.argument(0), host.text(1));
  return host.argument(0);
}

Value model_strncpy(Host& host) {
  const std::string text = host.text(1, host.number(2));
  host.fill(host.argument(0), Value::of(0), host.length(2));
  host.write(host.argument(0), text);
  return host.argument(0);
}

template <bool kIsLimited>
Value model_strcat(Host& host) {
  const size_t end = host.text(0).size();
  host.write_string(position_in(host, end), host.text(1, kIsLimited ? host.number(2) : UINT64_MAX));
  return host.argument(0);
}

template <bool kIsLast>
Value model_strchr(Host& host) {
  const std::string text = host.text(0) + '\0';
  const auto wanted = static_cast<char>(host.number(1));
  return position_in(host, kIsLast ? text.rfind(wanted) : text.find(wanted));
}

// Returns the token, and leaves in `rest` where the next one is looked for.
Value cut_token(Host& host, Value& rest) {
  const Value start = host.pointer(0).is_null() ? host.decide(rest, ir::Scalar::Pointer) : host.pointer(0);
  const std::string text = host.string(start);
  const std::string delimiters = host.text(1);
  const size_t begin = std::min(text.find_first_not_of(delimiters), text.size());
  const size_t end = std::min(text.find_first_of(delimiters, begin), text.size());
  if (end < text.size()) host.write_string(host.advance(start, end), "");
  rest = host.advance(start, std::min(end + 1, text.size()));
  return begin == end ? Value{} : host.advance(start, begin);
}

Value model_strtok_r(Host& host) {
  Value rest = host.load(host.pointer(2), ir::Scalar::Pointer);
  const Value token = cut_token(host, rest);
  host.store(host.pointer(2), ir::Scalar::Pointer, rest);
  return token;
}

// Before the last name in a path, or that name, without trailing slashes. As in glibc, it is cut out in place.
template <bool kIsName>
Value model_split_path(Host& host) {
  const std::string path = host.pointer(0).is_null() ? "" : host.text(0);
  const auto without_slashes = [&](size_t end) {
    while (end > 1 && path[end - 1] == '/') --end;
    return end;
  };
  const size_t name_end = without_slashes(path.size());
  const size_t name = name_end == 0 ? 0 : path.rfind('/', name_end - 1) + 1;
  const size_t end = kIsName ? name_end : without_slashes(name);
  if (end == 0) return host.new_string(".");
  if (end < path.size()) host.write_string(position_in(host, end), "");
  return position_in(host, kIsName && name < end ? name : 0);
}

constexpr Entry kStringModels[] = {
    {"basename", model_split_path<true>},
    {"dirname", model_split_path<false>},
    {"memcpy", model_memcpy},
    {"memmove", model_memcpy},
    {"memset", model_memset},
    {"bzero", model_bzero},
    {"memcmp", model_memcmp},
    {"memchr", model_memchr},
    {"strlen", [](Host& host) { return Value::of(host.text(0).size()); }},
    {"strnlen", [](Host& host) { return Value::of(host.text(0, host.number(1)).size()); }},
    {"strcmp", model_strcmp<false, false>},
    {"strncmp", model_strcmp<true, false>},
    {"strcasecmp", model_strcmp<false, true>},
    {"strncasecmp", model_strcmp<true, true>},
    {"strcpy", model_strcpy},
    {"strncpy", model_strncpy},
    {"strcat", model_strcat<false>},
    {"strncat", model_strcat<true>},
    {"strdup", [](Host& host) { return host.new_string(host.text(0)); }},
    {"strndup", [](Host& host) { return host.new_string(host.text(0, host.number(1))); }},
    {"strchr", model_strchr<false>},
    {"strrchr", model_strchr<true>},
    {"strstr", [](Host& host) { return position_in(host, host.text(0).find(host.text(1))); }},
    {"strpbrk", [](Host& host) { return position_in(host, host.text(0).find_first_of(host.text(1))); }},
    {"strspn", [](Host& host) { return Value::of(std::strspn(host.text(0).c_str(), host.text(1).c_str())); }},
    {"strcspn", [](Host& host) { return Value::of(std::strcspn(host.text(0).c_str(), host.text(1).c_str())); }},
    {"strtok", [](Host& host) { return cut_token(host, host.state().next_token); }},
    {"strtok_r", model_strtok_r},
    {"strerror", [](Host& host) { return host.new_string(std::strerror(static_cast<int>(host.integer(0)))); }},
};

}  // namespace

std::span<const Entry> string_models() { return kStringModels; }

}  // namespace clverify::models::libc
