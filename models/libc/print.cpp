// The `printf` family. Text that goes to a stream is never made: only the strings that it reads are checked.
#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <cstring>

#include "models/libc/libc.h"
#include "models/libc/streams.h"

namespace clverify::models::libc {
namespace {

constexpr int64_t kWidestField = 1 << 20;

// Literal text, and the conversion that follows it.
struct Conversion {
  std::string literal;
  std::string flags;
  Value width = Value::of(0);
  std::optional<Value> precision;
  unsigned bits = 32;  // of an integer
  char letter = 0;     // 0 at the end of the format
  Value value;
};

class FormatParser {
 public:
  FormatParser(Host& host, std::string format, std::vector<Value> arguments)
      : host_(host), format_(std::move(format)), arguments_(std::move(arguments)) {}

  std::vector<Conversion> parse() {
    std::vector<Conversion> conversions(1);
    while (position_ < format_.size()) {
      const char c = format_[position_++];
      if (c != '%' || accept("%")) {
        conversions.back().literal += c;
      } else {
        parse_conversion(conversions.back());
        conversions.emplace_back();
      }
    }
    return conversions;
  }

 private:
  char accept(std::string_view choices) {
    const bool matches = position_ < format_.size() && choices.find(format_[position_]) != std::string_view::npos;
    return matches ? format_[position_++] : '\0';
  }

  Value next_argument() {
    return used_ < arguments_.size() ? arguments_[used_++] : host_.context().approximation("a missing argument", 64);
  }

  Value parse_count() {
    if (accept("*")) return next_argument();
    int64_t count = 0;
    while (const char digit = accept("0123456789")) count = std::min(count * 10 + (digit - '0'), kWidestField + 1);
    return signed_value(count);
  }

  void parse_conversion(Conversion& conversion) {
    while (const char flag = accept("-+ #0'")) conversion.flags += flag;
    conversion.width = parse_count();
    if (accept(".")) conversion.precision = parse_count();
    while (const char size = accept("hlLqjzt")) conversion.bits = size == 'h' ? std::max(conversion.bits / 2, 8U) : 64;
    if (accept("n$")) host_.unsupported("`%n` and numbered arguments have no model in a format");
    conversion.letter = accept("diouxXcspfFeEgGaA");
    if (conversion.letter != 0) conversion.value = next_argument();
  }

  Host& host_;
  std::string format_;
  std::vector<Value> arguments_;
  size_t position_ = 0;
  size_t used_ = 0;
};

template <bool kTakesList>
std::vector<Conversion> conversions_at(Host& host, size_t format) {
  std::vector<Value> arguments;
  if (kTakesList) {
    arguments = host.variadic_arguments(host.decide(host.argument(format + 1), ir::Scalar::I64));
  } else {
    for (size_t index = format + 1; index < host.argument_count(); ++index) arguments.push_back(host.argument(index));
  }
  return FormatParser(host, host.text(format), std::move(arguments)).parse();
}

int field_size(Host& host, Value count) {
  const int64_t size = ir::to_signed(host.decide(count, ir::Scalar::I32).bits, 32);
  if (std::abs(size) > kWidestField) host.unsupported("a field of this format is wider than a million characters");
  return static_cast<int>(size);
}

int precision_of(Host& host, const Conversion& conversion) {
  return conversion.precision ? field_size(host, *conversion.precision) : -1;
}

uint64_t string_limit(Host& host, const Conversion& conversion) {
  const int precision = precision_of(host, conversion);
  return precision < 0 ? UINT64_MAX : precision;
}

template <class Number>
std::string print_field(Host& host, const Conversion& conversion, const std::string& type, Number number) {
  const std::string format = "%" + conversion.flags + "*.*" + type;
  const int width = field_size(host, conversion.width);
  const int precision = precision_of(host, conversion);
  std::string text(std::snprintf(nullptr, 0, format.c_str(), width, precision, number), '\0');
  std::snprintf(text.data(), text.size() + 1, format.c_str(), width, precision, number);
  return text;
}

bool prints_float(const Conversion& conversion) { return std::strchr("fFeEgGaA", conversion.letter) != nullptr; }

std::string print_number(Host& host, const Conversion& conversion, uint64_t bits) {
  const std::string letter(1, conversion.letter);
  if (prints_float(conversion)) return print_field(host, conversion, letter, ir::to_double(bits, 64));
  if (letter == "c") return print_field(host, conversion, letter, static_cast<int>(bits & 0xff));
  if (letter == "p") return "0x" + print_field(host, conversion, "lx", bits);
  if (letter == "d" || letter == "i") return print_field(host, conversion, "ld", ir::to_signed(bits, conversion.bits));
  return print_field(host, conversion, "l" + letter, bits & ir::mask_of(conversion.bits));
}

// The longest that a number can be, whatever its value is.
std::string print_longest(Host& host, const Conversion& conversion) {
  constexpr uint64_t kMostNegativeDouble = 0xffefffffffffffff;
  if (prints_float(conversion)) return print_number(host, conversion, kMostNegativeDouble);
  const bool is_signed = conversion.letter == 'd' || conversion.letter == 'i';
  return print_number(host, conversion, is_signed ? uint64_t{1} << (conversion.bits - 1) : UINT64_MAX);
}

struct Printed {
  std::string text;
  bool is_exact = true;  // otherwise `text` only has the greatest length that it could have
};

Printed print_all(Host& host, const std::vector<Conversion>& conversions, bool decides) {
  Printed printed;
  for (const Conversion& conversion : conversions) {
    printed.text += conversion.literal;
    const Value value = conversion.value;
    if (conversion.letter == 0) continue;
    if (conversion.letter == 's') {
      const Value string = host.decide(value, ir::Scalar::Pointer);
      const std::string text = string.is_null() ? "(null)" : host.string(string, string_limit(host, conversion));
      printed.text += print_field(host, conversion, "s", text.c_str());
    } else if ((value.is_symbolic || value.taint != 0) && !decides) {
      printed.text += print_longest(host, conversion);
      printed.is_exact = false;
    } else {
      printed.text += print_number(host, conversion, host.decide(value, ir::Scalar::I64).bits);
    }
  }
  return printed;
}

Value length_of(Host& host, const Printed& printed) {
  if (printed.is_exact) return Value::of(printed.text.size());
  semantics::Context& context = host.context();
  return context.value_of(context.terms.variable({"the length of printed text", 32, {1, printed.text.size()}}));
}

Value print_nowhere(Host& host, const std::vector<Conversion>& conversions) {
  if (host.is_result_used()) return length_of(host, print_all(host, conversions, false));
  for (const Conversion& conversion : conversions) {
    if (conversion.letter == 's' && !conversion.value.is_null()) {
      host.check_string(conversion.value, string_limit(host, conversion));
    }
  }
  return {};
}

// A number that is not known need not be decided if any value of it would fit.
Value print_to_buffer(Host& host, uint64_t room, const std::vector<Conversion>& conversions) {
  const Value buffer = host.pointer(0);
  Printed printed = print_all(host, conversions, false);
  const auto bytes = [&] { return std::min<uint64_t>(printed.text.size() + 1, room); };
  if (!printed.is_exact && !host.memory()[buffer.object].holds(buffer.bits, bytes())) {
    printed = print_all(host, conversions, true);
  }
  if (room != 0) host.write_string(buffer, printed.text.substr(0, bytes() - 1));
  if (room != 0 && !printed.is_exact) host.scramble(buffer, Value::of(bytes() - 1));
  return length_of(host, printed);
}

template <bool kTakesList>
Value model_printf(Host& host) {
  return print_nowhere(host, conversions_at<kTakesList>(host, 0));
}

template <bool kTakesList>
Value model_fprintf(Host& host) {
  stream_argument(host, 0);
  return print_nowhere(host, conversions_at<kTakesList>(host, 1));
}

template <bool kTakesList>
Value model_sprintf(Host& host) {
  return print_to_buffer(host, UINT64_MAX, conversions_at<kTakesList>(host, 1));
}

template <bool kTakesList>
Value model_snprintf(Host& host) {
  return print_to_buffer(host, host.number(1), conversions_at<kTakesList>(host, 2));
}

Value model_asprintf(Host& host) {
  const Value result = host.pointer(0);
  const Printed printed = print_all(host, conversions_at<false>(host, 1), true);
  host.store(result, ir::Scalar::Pointer, host.new_string(printed.text));
  return length_of(host, printed);
}

Value model_err(Host& host) {
  if (!host.argument(1).is_null()) print_nowhere(host, conversions_at<false>(host, 1));
  host.exit(host.argument(0));
}

Value model_error(Host& host) {
  print_nowhere(host, conversions_at<false>(host, 2));
  if (host.number(0) != 0) host.exit(host.argument(0));
  return {};
}

constexpr Entry kPrintModels[] = {
    {"err", model_err},
    {"errx", model_err},
    {"error", model_error},
    {"warn", model_printf<false>},
    {"warnx", model_printf<false>},
    {"printf", model_printf<false>},
    {"vprintf", model_printf<true>},
    {"fprintf", model_fprintf<false>},
    {"vfprintf", model_fprintf<true>},
    {"sprintf", model_sprintf<false>},
    {"vsprintf", model_sprintf<true>},
    {"snprintf", model_snprintf<false>},
    {"vsnprintf", model_snprintf<true>},
    {"asprintf", model_asprintf},
};

}  // namespace

std::span<const Entry> print_models() { return kPrintModels; }

}  // namespace clverify::models::libc
