// Text to numbers: the `scanf` family, `strtol` and `atoi`.
#include <algorithm>
#include <bitset>
#include <cerrno>
#include <cstdio>
#include <cstdlib>

#include "models/libc/libc.h"
#include "models/libc/streams.h"

namespace clverify::models::libc {
namespace {

constexpr std::string_view kBlanks = " \t\n\v\f\r";
constexpr size_t kLongestNumber = 400;

struct ScanField {
  bool is_stored = true;
  size_t width = 0;  // 0 for any
  int longs = 0;     // `h` counts as -1
  char letter = 0;
  std::bitset<256> members;  // of `%s`, `%c` and `%[`

  bool is_text() const { return letter == 's' || letter == 'c' || letter == '['; }
  bool is_float() const { return std::string_view("fFeEgGaA").find(letter) != std::string_view::npos; }

  ir::Scalar type() const {
    if (is_float()) return longs > 0 ? ir::Scalar::F64 : ir::Scalar::F32;
    if (longs == 0) return letter == 'c' ? ir::Scalar::I8 : ir::Scalar::I32;
    return longs > 0 ? ir::Scalar::I64 : longs == -1 ? ir::Scalar::I16 : ir::Scalar::I8;
  }
};

char take_one_of(std::string_view& text, std::string_view choices) {
  if (text.empty() || choices.find(text.front()) == std::string_view::npos) return 0;
  const char taken = text.front();
  text.remove_prefix(1);
  return taken;
}

std::bitset<256> take_scan_set(std::string_view& format) {
  const bool is_inverted = take_one_of(format, "^") != 0;
  const std::string_view list = format.substr(0, format.find(']', 1));
  format.remove_prefix(std::min(list.size() + 1, format.size()));
  std::bitset<256> members;
  for (size_t index = 0; index < list.size(); ++index) {
    const auto first = static_cast<uint8_t>(list[index]);
    if (index + 2 < list.size() && list[index + 1] == '-') index += 2;
    for (unsigned c = first; c <= static_cast<uint8_t>(list[index]); ++c) members.set(c);
  }
  return is_inverted ? ~members : members;
}

// What follows a `%`.
ScanField take_field(Host& host, std::string_view& format) {
  ScanField field;
  field.is_stored = take_one_of(format, "*") == 0;
  while (const char digit = take_one_of(format, "0123456789")) field.width = field.width * 10 + (digit - '0');
  while (const char size = take_one_of(format, "hlLqjzt")) field.longs += size == 'h' ? -1 : 1;
  field.letter = take_one_of(format, "diouxXfFeEgGaAsc[n");
  if (field.letter == 0) host.unsupported("this format has a conversion without a model");
  field.members = field.letter == '[' ? take_scan_set(format) : ~field.members;
  if (field.letter == 's') {
    for (const char blank : kBlanks) field.members.reset(blank);
  }
  if (field.letter == 'c' && field.width == 0) field.width = 1;
  return field;
}

class Scanner {
 public:
  Scanner(Host& host, size_t format) : host_(host), format_(host.text(format)), next_argument_(format + 1) {}

  // Returns the number of fields stored, or EOF.
  int scan(std::string_view input) {
    input_ = input;
    std::string_view format = format_;
    bool matches = true;
    while (matches && !format.empty()) {
      const char c = format.front();
      format.remove_prefix(1);
      if (kBlanks.find(c) != std::string_view::npos) {
        skip_blanks();
      } else if (c == '%' && take_one_of(format, "%") == 0) {
        matches = scan_field(take_field(host_, format));
      } else {
        if (c == '%') skip_blanks();
        matches = !is_at_end() && input_[position] == c;
        if (matches) ++position;
      }
    }
    return !matches && stored_ == 0 && met_end ? EOF : stored_;
  }

  // Standard input is taken to match the format, with any values.
  int scan_arbitrary() {
    host_.assume("standard input matches the formats that it is scanned with");
    std::string_view format = format_;
    for (size_t start = format.find('%'); start != std::string_view::npos; start = format.find('%')) {
      format.remove_prefix(start + 1);
      if (take_one_of(format, "%") != 0) continue;
      const ScanField field = take_field(host_, format);
      if (!field.is_stored) continue;
      if (field.letter == 'n' || (field.is_text() && field.width == 0)) {
        host_.unsupported("standard input may hold text of any length here; give the field a width");
      }
      store_arbitrary(field, next_destination());
      ++stored_;
    }
    return stored_;
  }

  size_t position = 0;
  bool met_end = false;

 private:
  Value next_destination() { return host_.argument(next_argument_++); }

  bool is_at_end() {
    met_end = position >= input_.size();
    return met_end;
  }

  void skip_blanks() {
    while (!is_at_end() && kBlanks.find(input_[position]) != std::string_view::npos) ++position;
  }

  void store_arbitrary(const ScanField& field, Value destination) {
    if (field.is_text() && (field.letter != 'c' || field.width > 1)) {
      host_.scramble(destination, Value::of(field.width));
      if (field.letter != 'c') host_.write_string(host_.advance(destination, field.width), "");
      return;
    }
    const unsigned width = ir::width_of(field.type());
    host_.store(destination, field.type(), host_.input(InputKind::Data, width, {0, ir::mask_of(width)}));
  }

  bool scan_field(const ScanField& field) {
    if (field.letter == 'n') {
      if (field.is_stored) host_.store(next_destination(), field.type(), Value::of(position));
      return true;
    }
    if (field.letter != 'c' && field.letter != '[') skip_blanks();
    if (is_at_end() || !(field.is_text() ? scan_text(field) : scan_number(field))) return false;
    if (field.is_stored) ++stored_;
    return true;
  }

  bool scan_text(const ScanField& field) {
    std::string text;
    while ((field.width == 0 || text.size() < field.width) && !is_at_end() &&
           field.members[static_cast<uint8_t>(input_[position])]) {
      text += input_[position++];
    }
    if (text.empty()) return false;
    if (field.is_stored) host_.write(next_destination(), field.letter == 'c' ? text : text + '\0');
    return true;
  }

  bool scan_number(const ScanField& field) {
    const std::string text(input_.substr(position, field.width == 0 ? kLongestNumber : field.width));
    char* end = nullptr;
    uint64_t bits = 0;
    if (field.type() == ir::Scalar::F32) {
      bits = ir::from_double(std::strtof(text.c_str(), &end), 32);
    } else if (field.type() == ir::Scalar::F64) {
      bits = ir::from_double(std::strtod(text.c_str(), &end), 64);
    } else if (field.letter == 'd' || field.letter == 'i') {
      bits = std::strtol(text.c_str(), &end, field.letter == 'd' ? 10 : 0);
    } else {
      bits = std::strtoul(text.c_str(), &end, field.letter == 'u' ? 10 : field.letter == 'o' ? 8 : 16);
    }
    if (end == text.c_str()) return false;
    position += end - text.c_str();
    is_at_end();
    bits &= ir::mask_of(ir::width_of(field.type()));
    if (field.is_stored) host_.store(next_destination(), field.type(), Value::of(bits));
    return true;
  }

  Host& host_;
  std::string format_;
  size_t next_argument_;
  std::string_view input_;
  int stored_ = 0;
};

Value model_fscanf(Host& host) {
  Stream& stream = input_stream_argument(host, 0);
  Scanner scanner(host, 1);
  if (stream.mode == Stream::Mode::StandardInput) return signed_value(scanner.scan_arbitrary());
  const int stored = scanner.scan(unread_text(stream));
  stream.position += scanner.position;
  stream.is_at_end = stream.is_at_end || scanner.met_end;
  return signed_value(stored);
}

// `convert` is the real function, with its base bound.
template <class Convert>
Value convert_text(Host& host, Convert convert) {
  const std::string text = host.text(0);
  const Value end_pointer = host.argument_count() > 1 ? host.pointer(1) : Value{};
  char* end = nullptr;
  errno = 0;
  const uint64_t bits = convert(text.c_str(), &end);
  if (const int error = errno) host.set_errno(error);
  if (!end_pointer.is_null()) {
    const size_t used = end == nullptr ? 0 : end - text.c_str();
    host.store(end_pointer, ir::Scalar::Pointer, host.advance(host.pointer(0), used));
  }
  return Value::of(bits);
}

template <bool kIsSigned>
Value model_strtol(Host& host) {
  const auto base = static_cast<int>(host.argument_count() > 2 ? host.integer(2) : 10);
  return convert_text(host, [base](const char* text, char** end) -> uint64_t {
    return kIsSigned ? std::strtol(text, end, base) : std::strtoul(text, end, base);
  });
}

template <unsigned kWidth>
Value model_strtod(Host& host) {
  return convert_text(host, [](const char* text, char** end) {
    return ir::from_double(kWidth == 32 ? std::strtof(text, end) : std::strtod(text, end), kWidth);
  });
}

constexpr Entry kScanModels[] = {
    {"scanf", [](Host& host) { return signed_value(Scanner(host, 0).scan_arbitrary()); }},
    {"sscanf", [](Host& host) { return signed_value(Scanner(host, 1).scan(host.text(0))); }},
    {"fscanf", model_fscanf},
    {"atoi", model_strtol<true>},
    {"atol", model_strtol<true>},
    {"atoll", model_strtol<true>},
    {"strtol", model_strtol<true>},
    {"strtoll", model_strtol<true>},
    {"strtoul", model_strtol<false>},
    {"strtoull", model_strtol<false>},
    {"atof", model_strtod<64>},
    {"strtod", model_strtod<64>},
    {"strtof", model_strtod<32>},
};

}  // namespace

std::span<const Entry> scan_models() { return kScanModels; }

}  // namespace clverify::models::libc
