// The instructions that touch memory. Each records an access for every object that its pointer may point into, and
// logs its writes to the objects that a needed load may read.
#include "checker/summary/executor.h"

namespace clverify::checker::summary {

using ir::Op;
using ir::Scalar;
using smt::Term;

Symbolic Executor::allocate(ir::ValueId value) {
  const ir::Instruction& instruction = kernel_[value];
  semantics::Object object;
  object.name = instruction.variable != nullptr ? instruction.variable->name : "a temporary";
  object.space = ir::Space::Private;
  object.size = terms_.constant_value(operand(instruction, 0).bits);
  if (!object.size) throw Unsupported(instruction.range.place(), "the length of this array is not constant");
  const semantics::ObjectId id = summary_.memory.add(std::move(object));
  if (relevance_.is_read(value)) tracked_.insert(id);
  log({.kind = Change::Kind::Unset, .guard = path_.guard, .object = id, .scope = unknowns_.scope(Sharing::Nobody)});
  return {number(0), terms_.constant(32, id)};
}

std::vector<Access> Executor::accesses_through(const ir::Instruction& instruction, Symbolic pointer, Term size) {
  std::vector<Access> accesses;
  const Address address = address_at(terms_, pointer.bits);
  for (const Target& target : targets_of(pointer.object, instruction)) {
    const semantics::Location start = summary_.memory.locate(semantics::Value::pointer(target.object));
    Access access{event(instruction),
                  target.object,
                  start.object,
                  log_.region_of(start.object),
                  displaced(terms_, address, static_cast<int64_t>(start.offset)),
                  size};
    access.guard = summary_.guards.extend(path_.guard, target.when);
    if (!terms_.is_false(target.when)) accesses.push_back(access);
  }
  return accesses;
}

void Executor::record(Access access) {
  if (probes_ > 0) return;
  if (!access.instruction->flags.is_ghost) return summary_.accesses.push_back(access);
  if (access.is_trusted) summary_.ghost_loads.push_back(access);
}

void Executor::log(Change change) {
  if (relevance_.reads_through_other_pointers() || tracked_.contains(change.object)) log_.add(std::move(change));
}

Change Executor::change_for(const Access& access, Change::Kind kind) const {
  return {.kind = kind,
          .guard = access.guard,
          .object = access.root,
          .address = access.address,
          .size = access.size,
          .scope = unknowns_.scope(Sharing::Nobody)};
}

Term Executor::read(Access& access) {
  const ir::Flags flags = access.instruction->flags;
  const semantics::Object& object = summary_.memory[access.root];
  const bool is_shared = access.region != kUnshared;
  const bool is_argument = access.root < launch_.launch.memory.object_count() && object.space != ir::Space::Local;
  if (flags.is_ghost && is_argument && (!requirements_ || requirements_->is_needed(id_of(*access.instruction)))) {
    return log_.initial.read(access.root, access.address, access.type);
  }
  // A `volatile` load may meet atomics without a race. The prover withdraws its trust if one right after a barrier
  // does.
  const Epoch& epoch = summary_.epochs[access.epochs[kLocalMemory]];
  const bool follows_barrier =
      access.region == kLocalMemory && epoch.begins == Epoch::Begins::AtBarrier &&
      flow_.loop_of[summary_.actions[epoch.index].instruction->block] == flow_.loop_of[access.instruction->block];
  const bool may_change = flags.is_volatile && is_shared && has_atomics_ && !follows_barrier;
  if (may_change || goal_ == Goal::Requirements || options_.untrusted.contains(access.root) ||
      access.root == semantics::kNoObject) {
    return unknowns_.fresh({object.name, ir::size_of(access.type) * 8});
  }
  access.is_trusted = true;
  reads_.push_back(access.root);
  const bool forwards = goal_ == Goal::Values && means_the_same_to_all(access.type);
  return log_.read({access.root, access.address, access.type, access.guard, false, forwards ? 2U : 0U});
}

Symbolic Executor::load(const ir::Instruction& instruction, bool is_needed) {
  if (!is_needed && (probes_ > 0 || instruction.flags.is_ghost)) return {};
  Symbolic value;
  for (Access& access : accesses_through(instruction, operand(instruction, 0), number(ir::size_of(instruction.type)))) {
    access.reads = true;
    access.type = instruction.type;
    if (is_needed) {
      access.loaded = read(access);
      value =
          choose(summary_.guards.condition(access.guard, path_.guard), from_bits(access.loaded, access.type), value);
    }
    record(access);
  }
  return value;
}

void Executor::store(const ir::Instruction& instruction) {
  const bool fills = instruction.op == Op::Fill;
  const ir::Instruction& source = kernel_[instruction.operands[1]];
  const Symbolic value = source.op == Op::Constant ? compute(source) : operand(instruction, 1);
  const Term size = fills ? operand(instruction, 2).bits : number(ir::size_of(source.type));
  for (Access& access : accesses_through(instruction, operand(instruction, 0), size)) {
    access.writes = true;
    access.type = fills ? Scalar::Void : source.type;
    access.stored = value.bits == Term::None ? Term::None : to_bits(value);
    const Change::Kind kind = fills ? Change::Kind::Fill : Change::Kind::Store;
    Change change = change_for(access, access.stored == Term::None ? Change::Kind::Unknown : kind);
    change.value = access.stored;
    log(std::move(change));
    record(access);
  }
}

void Executor::copy(const ir::Instruction& instruction, bool is_needed) {
  const Term size = operand(instruction, 2).bits;
  std::vector<Access> sources = accesses_through(instruction, operand(instruction, 1), size);
  const bool may_change = instruction.flags.is_volatile && has_atomics_;
  const bool is_followed = is_needed && sources.size() == 1 && !may_change && sources[0].root != semantics::kNoObject &&
                           !options_.untrusted.contains(sources[0].root);
  for (Access& source : sources) {
    source.reads = true;
    source.is_trusted = is_followed;
    if (is_followed) reads_.push_back(source.root);
    record(source);
  }
  for (Access& access : accesses_through(instruction, operand(instruction, 0), size)) {
    access.writes = true;
    Change change = change_for(access, is_followed ? Change::Kind::Copy : Change::Kind::Unknown);
    if (is_followed) {
      change.source = sources[0].root;
      change.source_address = sources[0].address;
    }
    log(std::move(change));
    record(access);
  }
}

Symbolic Executor::atomic(const ir::Instruction& instruction) {
  const auto op = instruction.as<ir::AtomicOp>();
  const Term old = unknowns_.fresh({"an atomic", ir::width_of(instruction.type)});
  for (Access& access : accesses_through(instruction, operand(instruction, 0), number(ir::size_of(instruction.type)))) {
    access.type = instruction.type;
    access.reads = op != ir::AtomicOp::Store;
    access.writes = op != ir::AtomicOp::Load;
    access.loaded = old;
    if (instruction.operands.size() > 1) access.stored = operand(instruction, 1).bits;
    if (instruction.operands.size() > 2) access.expected = operand(instruction, 2).bits;
    if (access.is_addition() && goal_ == Goal::Values && !options_.untrusted.contains(access.root)) {
      access.is_trusted = true;
      access.reset_to = log_.read({access.root, access.address, access.type, access.guard, true, 2});
    }
    if (access.writes) {
      Change change = change_for(access, Change::Kind::Unknown);
      change.is_addition = access.is_addition();
      log(std::move(change));
    }
    record(access);
  }
  return from_bits(old, instruction.type);
}

// A strided side is one access for each element, as if in a loop.
Symbolic Executor::async_copy(const ir::Instruction& instruction) {
  const Term count = operand(instruction, 2).bits;
  const Term element = number(instruction.immediate);
  const Path outside = path_;
  const LoopId outer_loop = loop_;
  for (size_t side = 0; side < 2; ++side) {
    Symbolic pointer = operand(instruction, side);
    const Term stride = operand(instruction, 3 + side).bits;
    const Term fits = terms_.ule(count, number(UINT64_MAX / instruction.immediate));
    Term size = terms_.select(fits, terms_.mul(count, element), number(UINT64_MAX));
    if (terms_.constant_value(stride) != 1U) {
      const Term index = unknowns_.variable({"element", 64, {0, terms_.range(count).high}});
      path_.guard = summary_.guards.extend(path_.guard, terms_.ult(index, count));
      summary_.loops.push_back({&instruction, loop_, index, count, Term::None, terms_.truth(true), outside.guard,
                                outside.guard, path_.guard, position_, true});
      loop_ = static_cast<LoopId>(summary_.loops.size() - 1);
      pointer.bits = terms_.add(pointer.bits, terms_.mul(terms_.mul(index, stride), element));
      size = element;
    }
    for (Access& access : accesses_through(instruction, pointer, size)) {
      access.writes = side == 0;
      access.reads = side == 1;
      if (access.writes) {
        const Sharing sharing =
            is_settled(access.root, outside.guard, log_.changes().size()) ? Sharing::Group : Sharing::Nobody;
        log({.guard = outside.guard, .object = access.root, .scope = unknowns_.scope(sharing)});
      }
      record(access);
    }
    path_ = outside;
    loop_ = outer_loop;
  }
  const Term given = operand(instruction, 5).bits;
  const Term made = unknowns_.fresh({"an event", 64, {1, UINT64_MAX}}, Sharing::Group);
  return {record_action(instruction).result = terms_.select(terms_.eq(given, number(0)), made, given)};
}

Symbolic Executor::pipe(const ir::Instruction& instruction) {
  const auto op = instruction.as<ir::PipeOp>();
  record_action(instruction);
  if (op != ir::PipeOp::Read && op != ir::PipeOp::Write) return {unknowns_.fresh({"a pipe", 64})};
  for (const Target& target : targets_of(operand(instruction, 0).object, instruction)) {
    const std::optional<semantics::PipeShape>& shape = summary_.memory[target.object].pipe;
    const ir::Type* type = launch_.parameter_type(target.object);
    if (!shape && type == nullptr) throw Unsupported(instruction.range.place(), "this pipe is not a kernel argument");
    const Term size = number(shape ? shape->packet_bytes : type->element->size);
    for (Access& access : accesses_through(instruction, operand(instruction, 2), size)) {
      access.guard = summary_.guards.extend(access.guard, target.when);
      access.writes = op == ir::PipeOp::Read;
      access.reads = !access.writes;
      if (access.writes) log(change_for(access, Change::Kind::Unknown));
      record(access);
    }
  }
  return {number(0)};
}

void Executor::barrier(const ir::Instruction& instruction) {
  record_action(instruction);
  if (instruction.sync.participants != ir::Scope::WorkGroup) return;
  const EpochId epoch =
      add_epoch({Epoch::Begins::AtBarrier, static_cast<uint32_t>(summary_.actions.size() - 1), {}, {}});
  for (const Region region : {kLocalMemory, kGlobalMemory, kImageMemory}) {
    if (!fences(instruction.sync, region)) continue;
    path_.epochs[region] = epoch;
    log_.add({.kind = Change::Kind::Barrier,
              .guard = path_.guard,
              .scope = unknowns_.scope(Sharing::Group),
              .region = region});
  }
}

}  // namespace clverify::checker::summary
