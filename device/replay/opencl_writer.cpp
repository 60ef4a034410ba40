#include "device/replay/opencl_writer.h"

#include <fmt/format.h>

#include <vector>

#include "ir/math.h"
#include "support/error.h"

namespace clverify::device {
namespace {

using ir::Op;
using ir::Scalar;

std::string_view rounding_suffix(const ir::Instruction& instruction) {
  constexpr std::string_view kSuffixes[] = {"rte", "rtz", "rtp", "rtn"};
  const bool converts = instruction.op >= Op::FConvert && instruction.op <= Op::FloatToUInt;
  return kSuffixes[converts ? instruction.immediate : 0];
}

}  // namespace

std::string OpenClWriter::to_bits(Scalar type, const std::string& value) {
  if (!ir::is_float(type)) return value;
  return fmt::format("{}({})",
                     type == Scalar::F16   ? "half_bits_rte"
                     : type == Scalar::F32 ? "as_uint"
                                           : "as_ulong",
                     value);
}

std::string OpenClWriter::from_bits(Scalar type, const std::string& bits) {
  if (type == Scalar::F16) return fmt::format("half_from_bits({})", bits);
  if (type == Scalar::F32) return fmt::format("as_float((uint){})", bits);
  return fmt::format(fmt::runtime(type == Scalar::F64 ? "as_double((ulong){1})" : "({0}){1}"), ir::c_type_name(type),
                     bits);
}

std::string OpenClWriter::pure_expression(ir::ValueId id) const {
  const ir::Instruction& instruction = function_[id];
  const std::optional<std::string> plain = operator_expression(id);
  std::string expression = plain ? *plain : library_expression(id);
  if (instruction.type != Scalar::F16) return expression;
  return fmt::format("half_from_bits(half_bits_{}({}))", rounding_suffix(instruction), expression);
}

std::string OpenClWriter::library_expression(ir::ValueId id) const {
  const ir::Instruction& instruction = function_[id];
  const std::string_view type = ir::c_type_name(instruction.type);
  const std::string_view rounding = rounding_suffix(instruction);
  const std::string a = fmt::format("({}){}", ir::c_type_name(operand_type(id, 0)), operand(id, 0));
  switch (instruction.op) {
    case Op::UMulHigh:
      return fmt::format("mul_hi({}, ({}){})", a, type, operand(id, 1));
    case Op::SMulHigh:
      return fmt::format("mul_hi({}, {})", signed_operand(id, 0), signed_operand(id, 1));
    case Op::CountLeadingZeros:
      return fmt::format("clz({})", a);
    case Op::CountTrailingZeros:
      return fmt::format("popcount(({0})(~{1} & ({1} - 1)))", type, a);
    case Op::PopCount:
      return fmt::format("popcount({})", a);
    case Op::Bitcast:
      return from_bits(instruction.type, to_bits(operand_type(id, 0), a));
    case Op::FConvert:
    case Op::UIntToFloat:
      return fmt::format("convert_{}_{}({})", type, rounding, a);
    case Op::SIntToFloat:
      return fmt::format("convert_{}_{}({})", type, rounding, signed_operand(id, 0));
    case Op::FloatToSInt:
      return fmt::format("convert_{}_sat_{}({})", ir::signed_c_type_name(instruction.type), rounding, a);
    case Op::FloatToUInt:
      return fmt::format("convert_{}_sat_{}({})", type, rounding, a);
    case Op::Math:
      return math_expression(id);
    default:
      broken_invariant("replay: not a pure instruction");
  }
}

std::string OpenClWriter::math_expression(ir::ValueId id) const {
  const ir::MathInfo& info = ir::info_of(function_[id].as<ir::MathFunction>());
  std::vector<std::string> arguments;
  for (size_t index = 0; index + 1 < info.signature.size(); ++index) {
    const bool is_int = info.signature[index + 1] == 'i' && info.name != "umul24";
    arguments.push_back(is_int ? signed_operand(id, index) : operand(id, index));
  }
  // `second_result` is an int that every generated function declares.
  constexpr std::pair<std::string_view, std::string_view> kOtherSpellings[] = {
      {"fneg", "-{}"},
      {"umul24", "mul24({})"},
      {"frexp", "frexp({}, &second_result)"},
      {"frexp_exponent", "(frexp({}, &second_result), second_result)"},
      {"lgamma_sign", "(lgamma_r({}, &second_result), second_result)"},
      {"remquo_quotient", "(remquo({}, &second_result), second_result)"}};
  for (const auto& [name, pattern] : kOtherSpellings) {
    if (name == info.name) return fmt::format(fmt::runtime(pattern), fmt::join(arguments, ", "));
  }
  return fmt::format("{}({})", info.name, fmt::join(arguments, ", "));
}

}  // namespace clverify::device
