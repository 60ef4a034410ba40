// The pointer of each access is followed back to parameters and globals. One that comes from memory or from a number
// may be any of them.
#include "checker/host/kernel_survey.h"

#include <algorithm>

namespace clverify::checker::host {
namespace {

class FootprintSurvey {
 public:
  FootprintSurvey(const semantics::Launch& launch, const semantics::Memory& memory)
      : launch_(launch), kernel_(*launch.kernel), memory_(memory) {}

  std::vector<semantics::Footprint> survey() {
    for (const bool writes : {false, true}) {
      is_seen_.assign(kernel_.instructions.size(), false);
      for (const ir::Instruction& access : kernel_.instructions) {
        for (size_t index = 0; index < access.operands.size() && access.block != ir::kNone; ++index) {
          if (goes_through(access, index, writes)) follow(access.operands[index], access.range, writes);
        }
      }
    }
    return std::move(footprints_);
  }

 private:
  bool goes_through(const ir::Instruction& access, size_t operand, bool writes) const {
    if (kernel_[access.operands[operand]].type != ir::Scalar::Pointer) return false;
    switch (access.op) {
      case ir::Op::Load:
        return !writes;
      case ir::Op::Store:
      case ir::Op::Fill:
        return writes && operand == 0;
      case ir::Op::Copy:
      case ir::Op::AsyncCopy:
        return writes == (operand == 0);
      default:
        return access.op == ir::Op::Atomic || access.op == ir::Op::Pipe || access.op == ir::Op::Call;
    }
  }

  void follow(ir::ValueId pointer, SourceRange range, bool writes) {
    for (std::vector<ir::ValueId> pending{pointer}; !pending.empty();) {
      const ir::ValueId id = pending.back();
      const ir::Instruction& source = kernel_[id];
      pending.pop_back();
      if (is_seen_[id] || source.type != ir::Scalar::Pointer) continue;
      is_seen_[id] = true;
      if (source.op == ir::Op::PointerAdd || source.op == ir::Op::Phi || source.op == ir::Op::Select) {
        pending.insert(pending.end(), source.operands.begin(), source.operands.end());
      } else {
        add_root(id, range, writes);
      }
    }
  }

  void add_root(ir::ValueId id, SourceRange range, bool writes) {
    const ir::Instruction& root = kernel_[id];
    const bool may_be_any = root.op == ir::Op::Load || root.op == ir::Op::IntToPointer || root.op == ir::Op::Atomic;
    for (size_t index = 0; index < launch_.arguments.size(); ++index) {
      if (!may_be_any && std::ranges::count(kernel_.parameters[index].values, id) == 0) continue;
      for (const semantics::Value lane : launch_.arguments[index]) add(lane, range, writes);
    }
    for (size_t index = 0; index < launch_.globals.size(); ++index) {
      const bool is_root = may_be_any || (root.op == ir::Op::GlobalAddress && root.immediate == index);
      if (is_root && memory_[launch_.globals[index].object].space == ir::Space::Global)
        add(launch_.globals[index], range, writes);
    }
  }

  void add(semantics::Value pointer, SourceRange range, bool writes) {
    const semantics::Object& object = memory_[pointer.object];
    if (!object.is_live || object.space == ir::Space::Private || object.space == ir::Space::Local) return;
    const semantics::Location base = memory_.locate(semantics::Value::pointer(pointer.object));
    const auto found = std::ranges::find(footprints_, base.object, &semantics::Footprint::object);
    semantics::Footprint& footprint = found != footprints_.end() ? *found : footprints_.emplace_back();
    footprint.object = base.object;
    std::vector<semantics::ByteRange>& ranges = writes ? footprint.may_write : footprint.may_read;
    const semantics::ByteRange bytes{base.offset, base.offset + object.size.value_or(0)};
    if (ranges.empty()) {
      ranges.push_back(bytes);
      (writes ? footprint.first_write : footprint.first_read) = range;
    }
    ranges.front() = {std::min(ranges.front().begin, bytes.begin), std::max(ranges.front().end, bytes.end)};
  }

  const semantics::Launch& launch_;
  const ir::Function& kernel_;
  const semantics::Memory& memory_;
  std::vector<bool> is_seen_;
  std::vector<semantics::Footprint> footprints_;
};

}  // namespace

std::vector<semantics::Footprint> widest_footprints(const semantics::Launch& launch, const semantics::Memory& memory) {
  return FootprintSurvey(launch, memory).survey();
}

}  // namespace clverify::checker::host
