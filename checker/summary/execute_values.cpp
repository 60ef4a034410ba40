// The instructions that compute values, and the pointers among those.
#include <algorithm>

#include "checker/summary/executor.h"
#include "checker/summary/floor_division.h"
#include "smt/rewrite/rewrites.h"

namespace clverify::checker::summary {

using ir::Op;
using ir::Scalar;
using semantics::ObjectId;
using smt::Term;

void Executor::execute(ir::ValueId value) {
  const ir::Instruction& instruction = kernel_[value];
  const bool is_needed = relevance_.is_needed(value);
  if (instruction.op == Op::Parameter || instruction.op == Op::Phi || ir::is_terminator(instruction.op)) return;
  if (!is_needed && (instruction.op < Op::Load || instruction.op == Op::Other || goal_ == Goal::Requirements)) return;
  ++position_;
  Symbolic& result = registers_[value];
  switch (instruction.op) {
    case Op::Allocate:
      result = allocate(value);
      break;
    case Op::Load:
      result = load(instruction, is_needed);
      break;
    case Op::Store:
    case Op::Fill:
      return store(instruction);
    case Op::Copy:
      return copy(instruction, is_needed);
    case Op::Atomic:
      result = atomic(instruction);
      break;
    case Op::Pipe:
      result = pipe(instruction);
      break;
    case Op::AsyncCopy:
      result = async_copy(instruction);
      break;
    case Op::Barrier:
      return barrier(instruction);
    case Op::Assume:
      return assume(instruction);
    case Op::Check:
      if (instruction.flags.is_ghost || terms_.is_true(operand(instruction, 0).bits)) return;
      record_action(instruction).operands[0].bits = given_another_work_item(operand(instruction, 0).bits);
      return;
    case Op::Fence:
    case Op::WaitEvent:
      record_action(instruction);
      return;
    case Op::Collective:
      result = {is_needed ? collective_value(instruction) : Term::None};
      record_action(instruction).result = result.bits;
      break;
    case Op::Call:
    case Op::Spawn:
    case Op::VaStart:
    case Op::VaArg:
      record_action(instruction);
      if (instruction.type == Scalar::Void) return;
      result = from_bits(unknowns_.fresh({"a call", ir::width_of(instruction.type)}), instruction.type);
      break;
    default:
      result = compute(instruction);
  }
}

Symbolic Executor::compute(const ir::Instruction& instruction) {
  switch (instruction.op) {
    case Op::Constant:
      return from_value(semantics::Value::of(instruction.immediate), instruction.type);
    case Op::Undefined: {
      const std::string name = instruction.variable != nullptr ? instruction.variable->name : "an unset value";
      const Term bits = unknowns_.fresh({name, ir::width_of(instruction.type)});
      summary_.unset.push_back(terms_.node(bits).symbol);
      return {bits, instruction.type == Scalar::Pointer ? terms_.constant(32, semantics::kNoObject) : Term::None};
    }
    case Op::Unspecified:
      return choose(operand(instruction, 0).bits, operand(instruction, 1), {unspecified_value(instruction)});
    case Op::GlobalAddress:
      return from_value(launch_.launch.globals[instruction.immediate], Scalar::Pointer);
    case Op::FunctionAddress:
      return from_value(launch_.launch.globals[launch_.launch.module->globals.size() + instruction.immediate],
                        Scalar::Pointer);
    case Op::WorkItem:
      return {work_item_value(instruction)};
    case Op::ImageInfo:
      return {image_value(instruction)};
    case Op::PointerAdd:
      return {terms_.add(operand(instruction, 0).bits, operand(instruction, 1).bits), operand(instruction, 0).object};
    case Op::PointerToInt:
      return {to_bits(operand(instruction, 0))};
    case Op::IntToPointer:
      return from_bits(operand(instruction, 0).bits, Scalar::Pointer);
    case Op::SpaceOf: {
      Symbolic space;
      for (const Target& target : targets_of(operand(instruction, 0).object, instruction)) {
        space = choose(target.when, {terms_.constant(32, static_cast<uint64_t>(summary_.memory[target.object].space))},
                       space);
      }
      return space;
    }
    case Op::Other: {
      smt::Substitution swap = launch_.to_other();
      const Symbolic own = operand(instruction, 0);
      return {terms_.substitute(own.bits, swap),
              own.object == Term::None ? own.object : terms_.substitute(own.object, swap)};
    }
    case Op::Select:
      return choose(operand(instruction, 0).bits, operand(instruction, 1), operand(instruction, 2));
    default:
      return compute_pure(instruction);
  }
}

Symbolic Executor::compute_pure(const ir::Instruction& instruction) {
  std::array<Term, 3> bits{};
  const size_t count = instruction.operands.size();
  for (size_t i = 0; i < count; ++i) bits[i] = operand(instruction, i).bits;
  if (const Term object = operand(instruction, 0).object; object != Term::None) {
    const bool share_object = object == operand(instruction, 1).object && terms_.constant_value(object) > 0U;
    const auto is_near = [&](Term offset) {
      const smt::SignedRange range = terms_.signed_range(offset);
      return range.low > -static_cast<int64_t>(semantics::address_of_object(1)) && range.high < INT64_MAX / 2;
    };
    const bool is_order = instruction.op == Op::ULt || instruction.op == Op::ULe;
    if (share_object && is_order && is_near(bits[0]) && is_near(bits[1])) {
      return {terms_.binary(instruction.op == Op::ULt ? Op::SLt : Op::SLe, bits[0], bits[1])};
    }
    for (size_t i = 0; i < count; ++i) bits[i] = to_bits(operand(instruction, i));
  }
  const ir::Operation operation{instruction.op, static_cast<uint8_t>(ir::width_of(instruction.type)),
                                static_cast<uint8_t>(terms_.width(bits[0])),
                                static_cast<uint16_t>(instruction.immediate)};
  return {terms_.apply(operation, std::span(bits).first(count))};
}

// Each `mul24` outside its range is the same unknown function: a device has one way to multiply.
Term Executor::unspecified_value(const ir::Instruction& instruction) {
  const ir::Instruction& legal = kernel_[instruction.operands[2]];
  if (legal.op == Op::Math && instruction.operands.size() == 3) {
    const auto [entry, is_new] = wide_products_.try_emplace(legal.as<ir::MathFunction>());
    const bool is_signed = ir::info_of(entry->first).name == "mul24";
    if (is_new) entry->second = terms_.declare({std::string(is_signed ? kSignedWideProduct : kWideProduct), 32});
    return terms_.call(entry->second, std::array{operand(legal, 0).bits, operand(legal, 1).bits});
  }
  const smt::SymbolInfo info{"an unspecified result", ir::width_of(instruction.type)};
  std::vector<Term> causes;
  for (size_t i = 3; i < instruction.operands.size(); ++i) causes.push_back(operand(instruction, i).bits);
  return causes.empty() ? unknowns_.fresh(info) : unknowns_.function(info, causes);
}

Term Executor::work_item_value(const ir::Instruction& instruction) {
  const auto what = instruction.as<ir::WorkItemQuery>();
  const Term dimension = instruction.operands.empty() ? number(0) : operand(instruction, 0).bits;
  if (const std::optional<uint64_t> known = terms_.constant_value(dimension)) return launch_.query(what, *known);
  Term value = launch_.query(what, 3);
  for (uint64_t d = 0; d < 3; ++d) {
    value = terms_.select(terms_.eq(terms_.resize(dimension, 64), number(d)), launch_.query(what, d), value);
  }
  return value;
}

Term Executor::image_value(const ir::Instruction& instruction) {
  const auto what = instruction.as<ir::ImageQuery>();
  Symbolic value;
  for (const Target& target : targets_of(operand(instruction, 0).object, instruction)) {
    Term& answer = image_facts_[{target.object, what}];
    if (answer == Term::None) {
      const semantics::Object& image = summary_.memory[target.object];
      const std::optional<uint64_t> known = semantics::image_info(image, what);
      const smt::Range values =
          what <= ir::ImageQuery::Depth ? smt::Range{1, semantics::kMaxImageExtent} : smt::Range{};
      answer = known ? number(*known) : terms_.variable({image.name, 64, values});
      if (!known) summary_.image_properties.push_back(answer);
    }
    value = choose(target.when, {answer}, value);
  }
  return value.bits;
}

Term Executor::collective_value(const ir::Instruction& instruction) {
  const auto what = instruction.as<ir::CollectiveOp>();
  const smt::SymbolInfo info{"a collective", ir::width_of(instruction.type)};
  if (what == ir::CollectiveOp::ScanInclusive || what == ir::CollectiveOp::ScanExclusive) return unknowns_.fresh(info);

  std::vector<Term> scope = unknowns_.scope(Sharing::Group);
  Term first_member = number(0);
  Term members = launch_.group_size();
  if (instruction.sync.participants == ir::Scope::SubGroup) {
    const Term size = launch_.query(ir::WorkItemQuery::MaxSubGroupSize, 0);
    scope.push_back(terms_.binary(Op::UDiv, launch_.linear_local_id(), size));
    first_member = terms_.mul(scope.back(), size);
    members = size;
  }
  if (what == ir::CollectiveOp::Reduce) return unknowns_.function(info, scope);

  const Term source = operand(instruction, 1).bits;
  Term rest = terms_.add(first_member, source);
  const Term exists = terms_.both(terms_.ult(source, members), terms_.ult(rest, launch_.group_size()));
  WorkItem::Ids local;
  for (size_t d = 0; d < 3; ++d) {
    const Term extent = launch_.query(ir::WorkItemQuery::LocalSize, d);
    local[d] = terms_.binary(Op::URem, rest, extent);
    rest = terms_.binary(Op::UDiv, rest, extent);
  }
  smt::Substitution to_source = launch_.to_work_item(launch_.self.group, local);
  const Term sent = means_the_same_to_all(instruction.type) ? operand(instruction, 0).bits : unknowns_.fresh(info);
  return terms_.select(exists, terms_.substitute(sent, to_source), unknowns_.fresh(info));
}

// `__other` speaks of a second work-item, if there is one.
Term Executor::given_another_work_item(Term condition) {
  const std::vector<Term> mentioned = unknowns_.variables_in(std::array{condition});
  const std::vector<Term>& others = launch_.other.variables;
  if (std::find_first_of(mentioned.begin(), mentioned.end(), others.begin(), others.end()) == mentioned.end()) {
    return condition;
  }
  smt::Substitution swap = launch_.to_other();
  return terms_.implies(terms_.both(terms_.substitute(launch_.exists(), swap), launch_.other_is_distinct()), condition);
}

void Executor::assume(const ir::Instruction& instruction) {
  const Term condition = given_another_work_item(operand(instruction, 0).bits);
  if (terms_.is_true(condition)) return;
  const bool holds_throughout = is_requirement(instruction) && loop_ == ir::kNone;
  summary_.facts.push_back({condition, Term::None, path_.guard, loop_, holds_throughout ? 0 : position_, &instruction});
  if (!holds_throughout || path_.guard != kAlways) return;
  // It holds for every work-item. The two at the ends say most about the inputs.
  for (smt::Substitution ids : {launch_.to_first(), launch_.to_last()}) {
    const Term instance = terms_.substitute(condition, ids);
    if (instance != condition) summary_.facts.push_back({.condition = instance, .assumption = &instruction});
  }
}

Action& Executor::record_action(const ir::Instruction& instruction) {
  Action action{event(instruction), {}};
  for (const ir::ValueId value : instruction.operands) action.operands.push_back(registers_[value]);
  return summary_.actions.emplace_back(std::move(action));
}

Symbolic Executor::from_value(semantics::Value value, Scalar type) {
  return {launch_.bound(value, ir::width_of(type)),
          type == Scalar::Pointer ? terms_.constant(32, value.object) : Term::None};
}

Symbolic Executor::from_bits(Term bits, Scalar type, unsigned depth) {
  constexpr unsigned kMaxChoices = 128;
  if (type != Scalar::Pointer) return {terms_.resize(bits, ir::width_of(type))};
  if (const auto known = pointers_.find(bits); known != pointers_.end()) return known->second;
  const std::optional<smt::Shape> choice = smt::match(terms_, bits, Op::Select);
  if (choice && depth < kMaxChoices) {
    const Symbolic then = from_bits(choice->b, type, depth + 1);
    return pointers_[bits] = choose(choice->a, then, from_bits(choice->c, type, depth + 1));
  }
  const semantics::Value pointer = semantics::pointer_at(launch_.context, launch_.context.value_of(bits));
  if (pointer.object != semantics::kNoObject || !pointer.is_symbolic) return from_value(pointer, type);
  const smt::Node& node = terms_.node(bits);
  const bool is_unset =
      node.kind == smt::NodeKind::Symbol && std::count(summary_.unset.begin(), summary_.unset.end(), node.symbol) != 0;
  if (is_unset) return {bits, terms_.constant(32, semantics::kNoObject)};
  // The high bits are no constant, so any access through this pointer is unsupported.
  const Term high = terms_.binary(Op::UDiv, bits, number(semantics::address_of_object(1)));
  return {terms_.binary(Op::URem, bits, number(semantics::address_of_object(1))), terms_.resize(high, 32)};
}

Term Executor::to_bits(Symbolic value) {
  if (value.object == Term::None) return terms_.resize(value.bits, std::max(8U, terms_.width(value.bits)));
  const Term address =
      terms_.add(terms_.mul(terms_.resize(value.object, 64), number(semantics::address_of_object(1))), value.bits);
  // A null pointer's address is just its offset, which other numbers may equal.
  if (terms_.range(value.object).low != semantics::kNoObject) pointers_.emplace(address, value);
  const smt::Range objects = terms_.range(value.object);
  for (uint64_t id = objects.low; id <= objects.high && id < summary_.memory.object_count(); ++id)
    has_private_addresses_ |= summary_.memory[static_cast<ObjectId>(id)].space == ir::Space::Private;
  return address;
}

// All work-items share the ids of private objects, so another's private address would pass for the reader's own.
bool Executor::means_the_same_to_all(Scalar type) const { return !has_private_addresses_ || ir::width_of(type) < 64; }

// A value that was not computed is never chosen.
Symbolic Executor::choose(Term condition, Symbolic then, Symbolic otherwise) {
  if (then.bits == Term::None || otherwise.bits == Term::None) return then.bits == Term::None ? otherwise : then;
  if (then.object == Term::None) {
    if (const std::optional<Term> quotient = as_floor_division(terms_, condition, then.bits, otherwise.bits))
      return {*quotient};
  }
  return {terms_.select(condition, then.bits, otherwise.bits),
          then.object == Term::None ? Term::None : terms_.select(condition, then.object, otherwise.object)};
}

// The same object, which is one of the candidates, as a choice among constants.
Term Executor::choose_object(Term object, std::span<const ObjectId> candidates) {
  Term chosen = terms_.constant(32, candidates.back());
  for (const ObjectId candidate : candidates.first(candidates.size() - 1)) {
    const Term id = terms_.constant(32, candidate);
    chosen = terms_.select(terms_.eq(object, id), id, chosen);
  }
  return chosen;
}

std::vector<Executor::Target> Executor::targets_of(Term object, const ir::Instruction& user) {
  std::vector<Target> targets;
  std::vector<Term> seen{object};
  for (size_t next = 0; next < seen.size(); ++next) {
    const Term part = seen[next];
    if (const std::optional<uint64_t> id = terms_.constant_value(part)) {
      targets.push_back({static_cast<ObjectId>(*id), terms_.eq(object, part)});
    } else if (const std::optional<smt::Shape> choice = smt::match(terms_, part, Op::Select)) {
      for (const Term arm : {choice->b, choice->c}) {
        if (std::find(seen.begin(), seen.end(), arm) == seen.end()) seen.push_back(arm);
      }
    } else {
      throw Unsupported(user.range.place(), "it is not known which object this pointer points into");
    }
  }
  return targets;
}

}  // namespace clverify::checker::summary
