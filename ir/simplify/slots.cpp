// A variable falls into slots if its address goes nowhere but into accesses at constant offsets, in bounds, any two of
// which touch the same bytes or none in common.
//
// A Copy or Fill is first split into one load and store for each slot that it covers. Bytes that no other access
// touches are cut by the variable's type. In unions, bit-fields and padding, which bytes are set can differ byte by
// byte, so there each byte is a slot.
#include "ir/simplify/slots.h"

#include <algorithm>
#include <map>
#include <optional>
#include <unordered_map>

#include "ir/evaluate.h"
#include "ir/fold.h"
#include "ir/simplify/steps.h"

namespace clverify::ir {
namespace {

constexpr uint64_t kMaxKernelVariableBytes = 2048;
constexpr uint64_t kMaxHostVariableBytes = 256;
constexpr size_t kMaxCopyPieces = 256;

// Disjoint scalars, by offset.
class Partition {
 public:
  const std::map<uint64_t, Scalar>& pieces() const { return pieces_; }

  // False if the scalar overlaps a piece that a Bitcast cannot turn it into.
  bool add(uint64_t offset, Scalar type) {
    const auto next = pieces_.lower_bound(offset);
    if (next != pieces_.end() && next->first == offset) {
      return size_of(next->second) == size_of(type) && (next->second == Scalar::Pointer) == (type == Scalar::Pointer);
    }
    if (cuts_piece(offset) || (next != pieces_.end() && next->first < offset + size_of(type))) return false;
    pieces_.emplace_hint(next, offset, type);
    return true;
  }

  // Adds those scalars of the type that fit between the pieces so far.
  void add_scalars_of(const Type& type, uint64_t offset) {
    if (type.size == 0 || type.kind == TypeKind::Union) return;
    if (type.kind == TypeKind::Array || type.kind == TypeKind::Vector) {
      for (uint64_t at = 0; at < type.size; at += type.element->size) add_scalars_of(*type.element, offset + at);
    } else if (type.kind == TypeKind::Struct) {
      for (const Field& field : type.fields) {
        if (field.bit_width == 0) add_scalars_of(*field.type, offset + field.offset);
      }
    } else if (type.scalar != Scalar::Void) {
      add(offset, type.scalar == Scalar::Bool ? Scalar::I8 : type.scalar);
    }
  }

  bool cuts_piece(uint64_t offset) const {
    const auto next = pieces_.lower_bound(offset);
    return next != pieces_.begin() && std::prev(next)->first + size_of(std::prev(next)->second) > offset;
  }

 private:
  std::map<uint64_t, Scalar> pieces_;
};

struct VariableAccess {
  ValueId instruction = kNone;
  uint64_t offset = 0;
  uint64_t size = 0;
};

struct Candidate {
  uint64_t size = 0;
  bool stays_in_memory = false;
  Partition partition;
  std::vector<VariableAccess> scalars;  // loads and stores
  std::vector<VariableAccess> ranges;   // copies and fills
};

using Pieces = std::vector<std::pair<uint64_t, Scalar>>;  // with offsets from the start of a Copy or Fill

class SlotFinder {
 public:
  SlotFinder(Language language, Function& function) : is_kernel_(language == Language::OpenClC), function_(function) {}

  Slots run() {
    find_candidates();
    if (candidates_.empty()) return {};
    for (const Block& block : function_.blocks) {
      for (const ValueId id : block.instructions) {
        for (size_t position = 0; position < function_[id].operands.size(); ++position) note_use(id, position);
      }
    }
    Slots result;
    for (auto& [allocation, candidate] : candidates_) {
      if (candidate.stays_in_memory) continue;
      if (candidate.ranges.empty()) {
        add_slots(allocation, candidate, result.slots);
      } else {
        plan_splits(allocation, candidate);
      }
    }
    result.split_copies = !splits_.empty();
    if (result.split_copies) split_ranges();
    return result;
  }

 private:
  void find_candidates() {
    for (const ValueId id : function_.blocks.front().instructions) {
      if (function_[id].op != Op::Allocate) continue;
      const std::optional<uint64_t> size = constant_of(function_, function_[id].operands[0]);
      if (size && *size <= (is_kernel_ ? kMaxKernelVariableBytes : kMaxHostVariableBytes)) candidates_[id].size = *size;
    }
  }

  std::optional<uint64_t> constant_step(const Instruction& instruction) const {
    return instruction.op == Op::PointerAdd ? constant_of(function_, instruction.operands[1]) : std::nullopt;
  }

  void note_use(ValueId user, size_t position) {
    const Instruction& instruction = function_[user];
    const ValueId pointer = instruction.operands[position];
    const std::optional<uint64_t> step = constant_step(function_[pointer]);
    const ValueId base = step ? function_[pointer].operands[0] : pointer;
    if (function_[base].op != Op::Allocate) return;
    const auto found = candidates_.find(base);
    if (found == candidates_.end() || (!step && constant_step(instruction))) return;
    if (!note_access(found->second, user, position, step.value_or(0))) found->second.stays_in_memory = true;
  }

  bool note_access(Candidate& candidate, ValueId user, size_t position, uint64_t offset) {
    const Instruction& access = function_[user];
    // Nothing else can see a work-item's private variable, so there `volatile` changes nothing.
    if (access.flags.is_volatile && !is_kernel_) return false;
    const auto is_in_bounds = [&](uint64_t size) {
      return offset <= candidate.size && size <= candidate.size - offset;
    };
    if (access.op == Op::Load || (access.op == Op::Store && position == 0)) {
      const Scalar type = access.op == Op::Load ? access.type : function_[access.operands[1]].type;
      candidate.scalars.push_back({user, offset, size_of(type)});
      return is_in_bounds(size_of(type)) && candidate.partition.add(offset, type);
    }
    if (access.op != Op::Copy && (access.op != Op::Fill || !constant_of(function_, access.operands[1]))) return false;
    const std::optional<uint64_t> size = constant_of(function_, access.operands[2]);
    if (!size) return false;
    candidate.ranges.push_back({user, offset, *size});
    return is_in_bounds(*size);
  }

  static void add_slots(ValueId allocation, const Candidate& candidate, std::vector<Slot>& slots) {
    std::map<uint64_t, size_t> slot_at;
    for (const VariableAccess& access : candidate.scalars) {
      const auto [entry, is_new] = slot_at.try_emplace(access.offset, slots.size());
      if (is_new) slots.push_back({allocation, candidate.partition.pieces().at(access.offset), {}});
      slots[entry->second].accesses.push_back(access.instruction);
    }
  }

  void plan_splits(ValueId allocation, Candidate& candidate) {
    const Type* type = function_[allocation].allocated;
    if (type == nullptr) return;
    Partition& partition = candidate.partition;
    partition.add_scalars_of(*type, 0);
    for (uint64_t offset = 0; offset < candidate.size; ++offset) partition.add(offset, Scalar::I8);
    const bool cuts_a_slot = std::any_of(candidate.ranges.begin(), candidate.ranges.end(), [&](const auto& range) {
      return partition.cuts_piece(range.offset) || partition.cuts_piece(range.offset + range.size);
    });
    if (cuts_a_slot || partition.pieces().size() > kMaxCopyPieces) return;
    for (const VariableAccess& range : candidate.ranges) {
      Pieces pieces;
      for (const auto& [offset, scalar] : partition.pieces()) {
        if (offset - range.offset < range.size) pieces.emplace_back(offset - range.offset, scalar);
      }
      splits_.try_emplace(range.instruction, std::move(pieces));
    }
  }

  void split_ranges() {
    for (Block& block : function_.blocks) {
      std::vector<ValueId> list;
      for (const ValueId id : block.instructions) {
        const auto found = splits_.find(id);
        if (found == splits_.end()) {
          list.push_back(id);
        } else {
          split(Instruction(function_[id]), found->second, list);
        }
      }
      block.instructions = std::move(list);
    }
  }

  // All loads come before the stores, as the two sides may overlap.
  void split(const Instruction& whole, const Pieces& pieces, std::vector<ValueId>& list) {
    const auto append = [&](Op op, Scalar type, std::initializer_list<ValueId> operands) {
      Instruction part = whole;
      part.op = op;
      part.type = type;
      part.space = space_of(function_, *operands.begin());
      part.flags.is_copy = op != Op::PointerAdd;
      part.operands = operands;
      return list.emplace_back(add_unlisted(function_, std::move(part)));
    };
    const auto address = [&](size_t side, uint64_t offset) {
      return append(Op::PointerAdd, Scalar::Pointer,
                    {whole.operands[side], add_constant(function_, Scalar::I64, offset)});
    };
    std::vector<ValueId> values;
    for (const auto& [offset, type] : pieces) {
      if (whole.op == Op::Copy) {
        values.push_back(append(Op::Load, type, {address(1, offset)}));
      } else {
        const uint64_t repeated = function_[whole.operands[1]].immediate * 0x0101010101010101U;
        values.push_back(add_constant(function_, type, repeated & mask_of(width_of(type))));
      }
    }
    for (size_t index = 0; index < pieces.size(); ++index) {
      append(Op::Store, Scalar::Void, {address(0, pieces[index].first), values[index]});
    }
  }

  bool is_kernel_;
  Function& function_;
  std::map<ValueId, Candidate> candidates_;
  std::unordered_map<ValueId, Pieces> splits_;
};

}  // namespace

Slots find_slots(Language language, Function& function) { return SlotFinder(language, function).run(); }

}  // namespace clverify::ir
