#include "ir/c_writer.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "ir/evaluate.h"
#include "ir/fold.h"

namespace clverify::ir {
namespace {

std::string_view c_operator(Op op) {
  constexpr std::pair<Op, std::string_view> kOperators[] = {
      {Op::Add, "+"},  {Op::Sub, "-"},   {Op::Mul, "*"},   {Op::And, "&"},       {Op::Or, "|"},   {Op::Xor, "^"},
      {Op::Shl, "<<"}, {Op::LShr, ">>"}, {Op::AShr, ">>"}, {Op::Eq, "=="},       {Op::ULt, "<"},  {Op::ULe, "<="},
      {Op::SLt, "<"},  {Op::SLe, "<="},  {Op::FAdd, "+"},  {Op::FSub, "-"},      {Op::FMul, "*"}, {Op::FDiv, "/"},
      {Op::FEq, "=="}, {Op::FLt, "<"},   {Op::FLe, "<="},  {Op::PointerAdd, "+"}};
  for (const auto& [candidate, spelling] : kOperators) {
    if (candidate == op) return spelling;
  }
  return {};
}

}  // namespace

std::string_view c_type_name(Scalar type) {
  constexpr std::string_view kNames[] = {"void",  "bool",  "uchar", "ushort", "uint",
                                         "ulong", "float", "float", "double", "address"};
  return kNames[static_cast<size_t>(type)];
}

std::string_view signed_c_type_name(Scalar type) {
  if (type == Scalar::Pointer) return "long";
  return type >= Scalar::I8 && type <= Scalar::I64 ? c_type_name(type).substr(1) : c_type_name(type);
}

std::string c_literal(Scalar type, uint64_t bits) {
  if (type == Scalar::Pointer) return fmt::format("(address){:#x}ul", bits);
  if (!is_float(type)) return fmt::format("{}{}", bits, type == Scalar::I64 ? "ul" : type == Scalar::I32 ? "u" : "");
  const double number = to_double(bits, width_of(type));
  if (std::isnan(number)) return fmt::format("({})NAN", c_type_name(type));
  if (std::isinf(number)) return fmt::format("({}){}INFINITY", c_type_name(type), number < 0 ? "-" : "");
  return type == Scalar::F64 ? fmt::format("({:#})", number) : fmt::format("({:#}f)", static_cast<float>(number));
}

std::string CWriter::write_blocks() {
  for (BlockId block = 0; block < function_.blocks.size(); ++block) {
    const std::vector<BlockId>& targets = function_.blocks[block].successors;
    if (!function_.blocks[block].predecessors.empty()) text_ += fmt::format("block{}:;\n", block);
    for (const ValueId id : function_.blocks[block].instructions) {
      const Op op = function_[id].op;
      if (op == Op::Branch) {
        line(fmt::format("if ({}) {{", operand(id, 0)));
        ++depth_;
        write_jump(block, targets[0]);
        --depth_;
        line("}");
      }
      if (op == Op::Branch || op == Op::Jump) {
        write_jump(block, targets.back());
      } else if (op != Op::Constant && op != Op::Phi) {
        write_instruction(id);
      }
    }
  }
  return std::exchange(text_, {});
}

// Phis change together, so a phi that another one reads is saved first.
void CWriter::write_jump(BlockId from, BlockId to) {
  write_edge(from, to);
  const Block& target = function_.blocks[to];
  const size_t edge =
      std::find(target.predecessors.begin(), target.predecessors.end(), from) - target.predecessors.begin();
  std::string saved;
  std::string assigned;
  for (const ValueId phi : target.instructions) {
    if (function_[phi].op != Op::Phi) break;
    const Instruction& source = function_[function_[phi].operands[edge]];
    const bool needs_saving = source.op == Op::Phi && source.block == to;
    if (needs_saving) saved += fmt::format("{} next{} = {}; ", c_type_name(source.type), phi, operand(phi, edge));
    assigned += fmt::format("{} = {}; ", value(phi), needs_saving ? fmt::format("next{}", phi) : operand(phi, edge));
  }
  const std::string statements = fmt::format("{}{}goto block{};", saved, assigned, to);
  line(saved.empty() ? statements : "{ " + statements + " }");
}

std::string CWriter::value(ValueId id) const {
  const Instruction& instruction = function_[id];
  return instruction.op == Op::Constant ? c_literal(instruction.type, instruction.immediate) : fmt::format("v{}", id);
}

std::string CWriter::signed_operand(ValueId id, size_t index) const {
  const Scalar type = operand_type(id, index);
  if (type == Scalar::Bool) return fmt::format("-(int){}", operand(id, index));
  return fmt::format("({}){}", signed_c_type_name(type), operand(id, index));
}

std::string CWriter::division(ValueId id) const {
  const Instruction& instruction = function_[id];
  const bool is_signed = instruction.op == Op::SDiv || instruction.op == Op::SRem;
  const bool is_remainder = instruction.op == Op::URem || instruction.op == Op::SRem;
  const std::string a = is_signed ? signed_operand(id, 0) : operand(id, 0);
  const std::string b = is_signed ? signed_operand(id, 1) : operand(id, 1);
  std::string result = fmt::format("{} {} {}", a, is_remainder ? '%' : '/', b);
  const std::optional<uint64_t> divisor = constant_of(function_, instruction.operands[1]);
  if (divisor && *divisor != 0 && *divisor != mask_of(width_of(instruction.type))) return result;
  if (is_signed) result = fmt::format("{} == -1 ? {} : {}", b, is_remainder ? "0" : "-" + operand(id, 0), result);
  return fmt::format("{} == 0 ? 0 : {}", b, result);
}

std::optional<std::string> CWriter::operator_expression(ValueId id) const {
  const Instruction& instruction = function_[id];
  const std::string_view spelling = c_operator(instruction.op);
  switch (instruction.op) {
    case Op::UDiv:
    case Op::SDiv:
    case Op::URem:
    case Op::SRem:
      return division(id);
    case Op::Shl:
    case Op::LShr:
    case Op::AShr: {
      const unsigned mask = width_of(instruction.type) - 1;
      const std::optional<uint64_t> count = constant_of(function_, instruction.operands[1]);
      return fmt::format("{} {} {}", instruction.op == Op::AShr ? signed_operand(id, 0) : operand(id, 0), spelling,
                         count ? std::to_string(*count & mask) : fmt::format("({} & {})", operand(id, 1), mask));
    }
    case Op::SLt:
    case Op::SLe:
      return fmt::format("{} {} {}", signed_operand(id, 0), spelling, signed_operand(id, 1));
    case Op::Select:
    case Op::Unspecified:
      return fmt::format("{} ? {} : {}", operand(id, 0), operand(id, 1), operand(id, 2));
    case Op::SExt:
      return signed_operand(id, 0);
    case Op::ZExt:
    case Op::Trunc:
    case Op::PointerToInt:
    case Op::IntToPointer:
      return fmt::format("({}){}{}", c_type_name(instruction.type == Scalar::Bool ? Scalar::I8 : instruction.type),
                         operand(id, 0), instruction.type == Scalar::Bool ? " & 1" : "");
    default:
      if (spelling.empty()) return std::nullopt;
      // Two `ushort`s would be multiplied as `int`s, which may overflow.
      return fmt::format("{}{} {} {}", instruction.type == Scalar::I16 ? "(uint)" : "", operand(id, 0), spelling,
                         operand(id, 1));
  }
}

std::string CWriter::combination(ValueId id, const std::string& a, const std::string& b) const {
  const Instruction& collective = function_[id];
  constexpr std::string_view kSpellings[] = {"+", "*", "<", ">", "&", "|", "^"};
  const std::string_view spelling = kSpellings[static_cast<size_t>(collective.combine)];
  if (collective.combine != Combine::Min && collective.combine != Combine::Max) {
    return fmt::format("{} {} {}", a, spelling, b);
  }
  const std::string_view type = (collective.flags.is_signed ? signed_c_type_name : c_type_name)(collective.type);
  return fmt::format("({0}){1} {2} ({0}){3} ? {1} : {3}", type, a, spelling, b);
}

std::string CWriter::identity_of_combination(ValueId id) const {
  return c_literal(function_[id].type, identity_of(function_[id]));
}

void CWriter::line(std::string_view statement) { text_ += fmt::format("{:{}}{}\n", "", 2 * depth_, statement); }
void CWriter::assign(ValueId id, std::string_view expression) { line(fmt::format("{} = {};", value(id), expression)); }

}  // namespace clverify::ir
