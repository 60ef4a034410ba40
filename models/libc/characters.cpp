// <ctype.h>, in the C locale. The character need not be known.
#include "models/libc/libc.h"

namespace clverify::models::libc {
namespace {

// `ranges` holds the first and last character of each.
Value is_among(Host& host, std::string_view ranges) {
  semantics::Context& context = host.context();
  Value found = Value::of(0);
  for (; !ranges.empty(); ranges.remove_prefix(2)) {
    const Value distance = context.binary(ir::Op::Sub, 32, host.argument(0), Value::of(ranges[0]));
    const Value is_inside = context.binary(ir::Op::ULe, 32, distance, Value::of(ranges[1] - ranges[0]));
    found = context.binary(ir::Op::Or, 1, found, is_inside);
  }
  return context.apply({ir::Op::ZExt, 32, 1}, {&found, 1});
}

Value switch_case(Host& host, std::string_view letters) {
  semantics::Context& context = host.context();
  const Value flip = context.binary(ir::Op::Mul, 32, is_among(host, letters), Value::of('a' - 'A'));
  return context.binary(ir::Op::Xor, 32, host.argument(0), flip);
}

constexpr Entry kCharacterModels[] = {
    {"isalnum", [](Host& host) { return is_among(host, "09AZaz"); }},
    {"isalpha", [](Host& host) { return is_among(host, "AZaz"); }},
    {"isblank", [](Host& host) { return is_among(host, "  \t\t"); }},
    {"iscntrl",
     [](Host& host) {
       return is_among(host, {"\0\37\177\177", 4});
     }},
    {"isdigit", [](Host& host) { return is_among(host, "09"); }},
    {"isgraph", [](Host& host) { return is_among(host, "!~"); }},
    {"islower", [](Host& host) { return is_among(host, "az"); }},
    {"isprint", [](Host& host) { return is_among(host, " ~"); }},
    {"ispunct", [](Host& host) { return is_among(host, "!/:@[`{~"); }},
    {"isspace", [](Host& host) { return is_among(host, "  \t\r"); }},
    {"isupper", [](Host& host) { return is_among(host, "AZ"); }},
    {"isxdigit", [](Host& host) { return is_among(host, "09AFaf"); }},
    {"tolower", [](Host& host) { return switch_case(host, "AZ"); }},
    {"toupper", [](Host& host) { return switch_case(host, "az"); }},
};

}  // namespace

std::span<const Entry> character_models() { return kCharacterModels; }

}  // namespace clverify::models::libc
