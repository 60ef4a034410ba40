#include "report/cvl/value_writer.h"

#include <fmt/format.h>

#include <algorithm>

#include "ir/evaluate.h"
#include "ir/fold.h"
#include "ir/math.h"
#include "ir/primitives.h"

namespace clverify::report {
namespace {

using ir::Op;
using ir::Scalar;
using ir::ValueId;

constexpr CType kTruth{Scalar::Bool};
constexpr CType kBytePointer{Scalar::Pointer};
constexpr size_t kNamesOnLine = 10;

struct COperator {
  Op op;
  std::string_view spelling;
  Precedence precedence;
  std::optional<bool> is_signed;  // if that matters
  std::string_view opposite;      // of a comparison
};

constexpr COperator kCOperators[] = {
    {Op::Add, "+", Precedence::Sum},
    {Op::Sub, "-", Precedence::Sum},
    {Op::Mul, "*", Precedence::Product},
    {Op::UDiv, "/", Precedence::Product, false},
    {Op::SDiv, "/", Precedence::Product, true},
    {Op::URem, "%", Precedence::Product, false},
    {Op::SRem, "%", Precedence::Product, true},
    {Op::And, "&", Precedence::Bitwise},
    {Op::Or, "|", Precedence::Bitwise},
    {Op::Xor, "^", Precedence::Bitwise},
    {Op::Shl, "<<", Precedence::Bitwise},
    {Op::LShr, ">>", Precedence::Bitwise, false},
    {Op::AShr, ">>", Precedence::Bitwise, true},
    {Op::FAdd, "+", Precedence::Sum},
    {Op::FSub, "-", Precedence::Sum},
    {Op::FMul, "*", Precedence::Product},
    {Op::FDiv, "/", Precedence::Product},
    {Op::Eq, "==", Precedence::Comparison, std::nullopt, "!="},
    {Op::ULt, "<", Precedence::Comparison, false, ">="},
    {Op::ULe, "<=", Precedence::Comparison, false, ">"},
    {Op::SLt, "<", Precedence::Comparison, true, ">="},
    {Op::SLe, "<=", Precedence::Comparison, true, ">"},
    {Op::FEq, "==", Precedence::Comparison, std::nullopt, "!="},
    {Op::FLt, "<", Precedence::Comparison},
    {Op::FLe, "<=", Precedence::Comparison},
};

const COperator* c_operator_for(Op op) {
  const COperator* found =
      std::find_if(std::begin(kCOperators), std::end(kCOperators), [&](const COperator& one) { return one.op == op; });
  return found == std::end(kCOperators) ? nullptr : found;
}

bool is_number(Scalar scalar) { return scalar >= Scalar::I8 && scalar <= Scalar::I64; }

CType usual_type(const ir::Instruction& instruction) {
  return {instruction.type, instruction.flags.is_signed && is_number(instruction.type)};
}

// A small constant needs no suffix or cast where something else gives the type.
std::optional<CExpression> small_number(const ir::Function& kernel, ValueId id, const CType& type) {
  const std::optional<uint64_t> bits = ir::constant_of(kernel, id);
  if (!bits || type.scalar > Scalar::I64) return std::nullopt;
  const int64_t number = type.is_signed ? ir::to_signed(*bits, ir::width_of(type.scalar)) : static_cast<int64_t>(*bits);
  if (number > INT32_MAX || number < (type.is_signed ? -INT32_MAX : 0)) return std::nullopt;
  return CExpression{std::to_string(number), number < 0 ? Precedence::Unary : Precedence::Postfix, type};
}

}  // namespace

ValueWriter::ValueWriter(const ir::Function& kernel, Identifiers& identifiers, CTypes& types,
                         std::map<ValueId, CVariable> given)
    : kernel_(kernel), inlining_(kernel), identifiers_(identifiers), types_(types), variables_(std::move(given)) {}

// A value is named after the user's variable, and has its type, if it is all of that variable.
const CVariable& ValueWriter::variable(ValueId id, const CType& usual) {
  if (const auto known = variables_.find(id); known != variables_.end()) return known->second;
  const ir::Variable* own = kernel_[id].variable;
  const bool has_own_type = own != nullptr && !own->type->is_aggregate() && own->type->scalar == usual.scalar;
  const CVariable made{identifiers_.fresh(own != nullptr ? own->name : fmt::format("t{}", ++unnamed_)),
                       has_own_type ? CType::of(*own->type) : usual};
  scalars_[types_.name_of(made.type)].push_back(made.name);
  return variables_[id] = made;
}

void ValueWriter::declare_object(ValueId id) {
  const ir::Instruction& allocation = kernel_[id];
  if (allocation.allocated == nullptr) refuse(allocation);
  const std::string name = identifiers_.fresh(allocation.variable != nullptr ? allocation.variable->name : "temporary");
  objects_.push_back(types_.declaration(*allocation.allocated, name));
  variables_[id] = {name, {}, allocation.allocated};
}

std::string ValueWriter::declarations() {
  std::string text;
  for (const std::string& object : objects_) text += fmt::format("  {};\n", object);
  for (const auto& [type, names] : scalars_) {
    const size_t on_line = type.ends_with('*') ? 1 : kNamesOnLine;
    for (size_t first = 0; first < names.size(); first += on_line) {
      const auto line = std::span(names).subspan(first, std::min(on_line, names.size() - first));
      text += fmt::format("  {} {};\n", type, fmt::join(line, ", "));
    }
  }
  return text;
}

std::optional<std::string> ValueWriter::statement(ValueId id) {
  const ir::Instruction& instruction = kernel_[id];
  if (instruction.op == Op::Allocate) declare_object(id);
  const bool needs_none = instruction.op == Op::Allocate || is_given(instruction.op);
  if (needs_none || inlining_.is_inlined[id] || inlining_.is_left_out[id]) return std::nullopt;
  CExpression computed = compute(id);
  const bool reads_for_nothing = instruction.op == Op::Load;
  if (!inlining_.is_used[id] && !reads_for_nothing) return computed.text + ";";
  const CVariable& target = variable(id, computed.type);
  if (instruction.type == Scalar::Pointer && computed.type != target.type)
    computed = cast(types_, computed, target.type);
  return fmt::format("{} = {};", target.name, computed.text);
}

bool ValueWriter::reads(ValueId id, ValueId phi) const {
  const auto& operands = kernel_[id].operands;
  return id == phi || (inlining_.is_inlined[id] && std::any_of(operands.begin(), operands.end(),
                                                               [&](ValueId operand) { return reads(operand, phi); }));
}

std::string ValueWriter::assignment(const CVariable& target, ValueId source) {
  return fmt::format("{} = {};", target.name, loose(source, target.type));
}

std::vector<std::string> ValueWriter::assignments(ir::BlockId from, ir::BlockId to) {
  const ir::Block& target = kernel_.blocks[to];
  const auto edge =
      std::find(target.predecessors.begin(), target.predecessors.end(), from) - target.predecessors.begin();
  std::vector<std::string> saved;
  std::vector<std::string> assigned;
  std::vector<ValueId> changed;
  for (const ValueId phi : target.instructions) {
    if (kernel_[phi].op != Op::Phi) break;
    const ValueId source = kernel_[phi].operands[edge];
    if (inlining_.is_left_out[phi] || source == phi) continue;
    if (!variables_.contains(phi)) variable(phi, value(source).type);
    const CVariable& own = variables_.at(phi);
    if (std::none_of(changed.begin(), changed.end(), [&](ValueId other) { return reads(source, other); })) {
      assigned.push_back(assignment(own, source));
    } else {
      const CVariable next{identifiers_.fresh("next_" + own.name), own.type};
      scalars_[types_.name_of(own.type)].push_back(next.name);
      saved.push_back(assignment(next, source));
      assigned.push_back(fmt::format("{} = {};", own.name, next.name));
    }
    changed.push_back(phi);
  }
  saved.insert(saved.end(), assigned.begin(), assigned.end());
  return saved;
}

std::string ValueWriter::condition(ValueId id, bool is_negated) { return (is_negated ? negation(id) : value(id)).text; }

CExpression ValueWriter::value(ValueId id) {
  const ir::Instruction& instruction = kernel_[id];
  if (instruction.op == Op::Constant)
    return literal(types_, {instruction.type, is_number(instruction.type)}, instruction.immediate);
  if (inlining_.is_inlined[id]) return compute(id);
  const CVariable& held = variable(id, usual_type(instruction));
  if (held.object != nullptr) return CPlace(types_, held.name, *held.object).first_element();
  return {held.name, Precedence::Postfix, held.type};
}

CExpression ValueWriter::value_as(ValueId id, const CType& type) {
  if (kernel_[id].op == Op::Constant) return literal(types_, type, kernel_[id].immediate);
  // An extension gives the same bits, whichever sign its result has.
  const ir::Instruction& source = kernel_[id];
  if (inlining_.is_inlined[id] && source.op >= Op::ZExt && source.op <= Op::Trunc && is_number(type.scalar) &&
      type.scalar == source.type) {
    const ValueId from = source.operands[0];
    return cast(types_, source.op == Op::Trunc ? value(from) : integer(from, source.op == Op::SExt), type);
  }
  CExpression found = value(id);
  return found.type == type ? found : cast(types_, found, type);
}

// A truth that is signed is 0 or -1.
CExpression ValueWriter::integer(ValueId id, bool is_signed) {
  const Scalar scalar = kernel_[id].type;
  if (scalar == Scalar::Bool && is_signed)
    return {"-(int)" + value(id).within(Precedence::Unary), Precedence::Unary, {Scalar::I32, true}};
  if (scalar == Scalar::Pointer) return value_as(id, is_signed ? CType{Scalar::I64, true} : kBytePointer);
  return value_as(id, {scalar, is_signed && is_number(scalar)});
}

// For a primitive that takes its type from this argument. To C, a comparison is an `int`.
std::string ValueWriter::exact(ValueId id) {
  return (kernel_[id].type == Scalar::Bool ? cast(types_, value(id), kTruth) : value(id)).text;
}

// Where C converts to that type by itself.
std::string ValueWriter::loose(ValueId id, const CType& type) {
  if (const std::optional<CExpression> number = small_number(kernel_, id, type)) return number->text;
  return (kernel_[id].op == Op::Constant || type.scalar == Scalar::Pointer ? value_as(id, type) : value(id)).text;
}

// Where C widens to 64 bits by itself.
CExpression ValueWriter::index(ValueId id) {
  const ir::Instruction& instruction = kernel_[id];
  if (std::optional<CExpression> number = small_number(kernel_, id, {instruction.type, true})) return *number;
  const bool is_widened = inlining_.is_inlined[id] && (instruction.op == Op::SExt || instruction.op == Op::ZExt);
  return is_widened ? integer(instruction.operands[0], instruction.op == Op::SExt) : value(id);
}

CPlace ValueWriter::place(ValueId pointer) {
  if (inlining_.is_inlined[pointer] && kernel_[pointer].op == Op::PointerAdd) return advanced(kernel_[pointer]);
  const auto held = variables_.find(pointer);
  if (held == variables_.end() || held->second.object == nullptr) return {types_, value(pointer)};
  return {types_, held->second.name, *held->second.object};
}

CPlace ValueWriter::advanced(const ir::Instruction& addition) {
  CPlace found = place(addition.operands[0]);
  const ValueId bytes = addition.operands[1];
  const bool is_product = inlining_.is_inlined[bytes] && kernel_[bytes].op == Op::Mul;
  const uint64_t stride = is_product ? ir::constant_of(kernel_, kernel_[bytes].operands[1]).value_or(0) : 0;
  const std::optional<uint64_t> constant = ir::constant_of(kernel_, bytes);
  if (constant && *constant + INT32_MAX < UINT32_MAX) {
    found.advance(static_cast<int64_t>(*constant));
  } else if (stride != 0 && stride <= INT32_MAX) {
    found.advance(index(kernel_[bytes].operands[0]), stride);
  } else {
    found.advance(index(bytes), 1);
  }
  return found;
}

CExpression ValueWriter::compute(ValueId id) {
  const ir::Instruction& instruction = kernel_[id];
  const auto& operands = instruction.operands;
  const auto access = [&](Scalar scalar) {
    return place(operands[0]).access(scalar, instruction.flags.is_signed, instruction.flags.is_volatile);
  };
  CExpression result;
  if (const COperator* written = c_operator_for(instruction.op)) {
    result = written->precedence == Precedence::Comparison ? comparison(instruction, false) : arithmetic(instruction);
  } else if (instruction.op == Op::Math) {
    result = math(instruction);
  } else if ((instruction.op >= Op::ZExt && instruction.op <= Op::FloatToUInt) || instruction.op == Op::PointerToInt ||
             instruction.op == Op::IntToPointer) {
    result = conversion(instruction);
  } else if (instruction.op == Op::PointerAdd) {
    result = advanced(instruction).address();
  } else if (instruction.op == Op::Load) {
    result = access(instruction.type);
  } else if (instruction.op == Op::Store) {
    const CExpression target = access(kernel_[operands[1]].type);
    result.text = fmt::format("{} = {}", target.text, loose(operands[1], target.type));
    if (instruction.flags.is_copy) result.text = fmt::format("$copied({})", result.text);
  } else {
    result = primitive(instruction);
  }
  return inlining_.is_ghost[id] ? CExpression{fmt::format("$ghost({})", result.text), Precedence::Postfix, result.type}
                                : result;
}

// C computes narrow integers as `int`s, so such a result is cut down again.
CExpression ValueWriter::arithmetic(const ir::Instruction& instruction) {
  const auto& operands = instruction.operands;
  const bool is_logical = instruction.type == Scalar::Bool && instruction.op >= Op::And && instruction.op <= Op::Xor;
  if (is_logical && instruction.op == Op::Xor && ir::constant_of(kernel_, operands[1]) == 1U)
    return negation(operands[0]);
  const COperator& written = *c_operator_for(instruction.op);
  const bool is_signed = written.is_signed.value_or(instruction.flags.is_signed) && is_number(instruction.type);
  const CType type{instruction.type, is_signed};
  const unsigned width = ir::width_of(type.scalar);
  const auto operand = [&](ValueId id) { return small_number(kernel_, id, type).value_or(value_as(id, type)); };
  const bool is_shift = instruction.op >= Op::Shl && instruction.op <= Op::AShr;
  const bool has_two_constants = ir::constant_of(kernel_, operands[0]) && ir::constant_of(kernel_, operands[1]);
  const CExpression left = is_shift || has_two_constants ? value_as(operands[0], type) : operand(operands[0]);
  CExpression right = operand(operands[1]);
  if (is_shift && width < 32)
    right = {fmt::format("{} & {}", right.within(Precedence::Unary), width - 1), Precedence::Bitwise};
  const bool is_bitwise = written.precedence == Precedence::Bitwise;
  const Precedence tighter = written.precedence == Precedence::Sum ? Precedence::Product : Precedence::Unary;
  CExpression result{fmt::format("{} {} {}", left.within(is_bitwise ? tighter : written.precedence), written.spelling,
                                 right.within(tighter)),
                     written.precedence, type};
  if (width >= 32 || is_logical || ir::is_float(type.scalar)) return result;
  if (width == 1) result = {result.within(Precedence::Unary) + " & 1", Precedence::Bitwise};
  return cast(types_, result, type);
}

CExpression ValueWriter::comparison(const ir::Instruction& instruction, bool is_negated) {
  const COperator& written = *c_operator_for(instruction.op);
  const bool is_signed =
      written.is_signed.value_or(instruction.flags.is_signed && is_number(kernel_[instruction.operands[0]].type));
  const auto operand = [&](size_t position) {
    const ValueId id = instruction.operands[position];
    const Scalar scalar = kernel_[id].type;
    const auto number = scalar == Scalar::Bool ? std::nullopt : small_number(kernel_, id, {scalar, is_signed});
    return (number ? *number : integer(id, is_signed)).within(Precedence::Sum);
  };
  return {fmt::format("{} {} {}", operand(0), is_negated ? written.opposite : written.spelling, operand(1)),
          Precedence::Comparison, kTruth};
}

CExpression ValueWriter::negation(ValueId id) {
  if (inlining_.is_inlined[id]) {
    if (const std::optional<ValueId> opposite = ir::negated_condition(kernel_, id)) return value(*opposite);
    const COperator* written = c_operator_for(kernel_[id].op);
    if (written != nullptr && !written->opposite.empty()) return comparison(kernel_[id], true);
  }
  return {"!" + value(id).within(Precedence::Unary), Precedence::Unary, kTruth};
}

CExpression ValueWriter::conversion(const ir::Instruction& instruction) {
  const ValueId from = instruction.operands[0];
  const Op op = instruction.op;
  const bool is_signed = op == Op::SExt || op == Op::SIntToFloat || op == Op::FloatToSInt;
  CType type{instruction.type, is_signed && is_number(instruction.type)};
  const bool widens = op == Op::ZExt || op == Op::SExt || op == Op::SIntToFloat || op == Op::UIntToFloat;
  CExpression operand = widens ? integer(from, is_signed) : value(from);
  // The user's variable says best whether the result is signed.
  if (op <= Op::Trunc && instruction.variable != nullptr && instruction.variable->type->scalar == type.scalar)
    type.is_signed = instruction.variable->type->is_signed;
  if (op == Op::Bitcast)
    return {fmt::format("$as({}, {})", operand.text, types_.name_of(type)), Precedence::Postfix, type};
  if (type.scalar == Scalar::Bool) operand = {operand.within(Precedence::Unary) + " & 1", Precedence::Bitwise};
  const bool rounds = op >= Op::FConvert && op <= Op::FloatToUInt;
  const ir::Rounding usual = op >= Op::FloatToSInt ? ir::Rounding::TowardZero : ir::Rounding::NearestEven;
  if (!rounds || instruction.as<ir::Rounding>() == usual) return cast(types_, operand, type);
  return {fmt::format("$convert({}, {}, {})", operand.text, types_.name_of(type),
                      ir::primitives::kRoundings[instruction.immediate]),
          Precedence::Postfix, type};
}

CExpression ValueWriter::math(const ir::Instruction& instruction) {
  const std::string_view name = ir::info_of(instruction.as<ir::MathFunction>()).name;
  const CType type{instruction.type, is_number(instruction.type)};
  if (name == "fneg")
    return {"-" + value(instruction.operands[0]).within(Precedence::Postfix), Precedence::Unary, type};
  std::vector<std::string> arguments;
  for (const ValueId operand : instruction.operands) arguments.push_back(value(operand).text);
  return {fmt::format("${}({})", name, fmt::join(arguments, ", ")), Precedence::Postfix, type};
}

}  // namespace clverify::report
