#include "checker/explorer/footprints.h"

#include <algorithm>
#include <bit>

namespace clverify::checker {

// Scattered accesses miss the cache. Marked many at a time, they wait for it together.
void FootprintRecorder::ByteSet::add(uint64_t offset, uint64_t size) {
  constexpr size_t kMostRecent = 64;
  recent_.push_back({offset, offset + size});
  if (recent_.size() < kMostRecent) return;
  for (const semantics::ByteRange bytes : recent_) mark(bytes);
  recent_.clear();
}

void FootprintRecorder::ByteSet::mark(semantics::ByteRange bytes) {
  for (uint64_t offset = bytes.begin, size = bytes.size(); size > 0;) {
    const uint64_t word = offset / 64;
    const uint64_t count = std::min(size, 64 - offset % 64);
    pages_.edit(word / kWordsInPage)[word % kWordsInPage] |= ir::mask_of(static_cast<unsigned>(count)) << offset % 64;
    offset += count;
    size -= count;
  }
}

std::vector<semantics::ByteRange> FootprintRecorder::ByteSet::ranges() const {
  ByteSet whole = *this;
  for (const semantics::ByteRange bytes : recent_) whole.mark(bytes);
  std::vector<semantics::ByteRange> ranges;
  for (const uint64_t number : whole.pages_.numbers()) {
    uint64_t base = number * kWordsInPage * 64;
    for (uint64_t bits : *whole.pages_.find(number)) {
      while (bits != 0) {
        const unsigned first = std::countr_zero(bits);
        const unsigned end = first + std::countr_one(bits >> first);
        if (ranges.empty() || ranges.back().end != base + first) ranges.push_back({base + first});
        ranges.back().end = base + end;
        bits &= ~ir::mask_of(end);
      }
      base += 64;
    }
  }
  return ranges;
}

void FootprintRecorder::add(const semantics::Access& access) {
  if (access.is_stray || access.memory[access.location.object].space == ir::Space::Local) return;
  Touched& touched = objects_[access.location.object];
  const ir::Instruction& instruction = access.instruction;
  if (access.reads) {
    touched.read.add(access.location.offset, access.size);
    if (touched.first_read.file == nullptr) touched.first_read = instruction.range;
  }
  if (!access.writes) return;
  touched.written.add(access.location.offset, access.size);
  if (!touched.written_as) touched.first_write = instruction.range;
  ir::Scalar type = instruction.op == ir::Op::Atomic ? instruction.type : ir::Scalar::I8;
  if (instruction.op == ir::Op::Store && !instruction.flags.is_reinterpreted) {
    type = (*access.process.stack.back().function)[instruction.operands[1]].type;
  }
  touched.written_as = touched.written_as.value_or(type) == type ? type : ir::Scalar::I8;
}

std::vector<semantics::Footprint> FootprintRecorder::footprints(const semantics::Launch& launch,
                                                                bool is_only_execution) const {
  std::vector<semantics::Footprint> footprints;
  for (const auto& [object, touched] : objects_) {
    semantics::Footprint& footprint =
        footprints.emplace_back(semantics::Footprint{object, touched.read.ranges(), touched.written.ranges()});
    if (is_only_execution) {
      footprint.sure_read = footprint.may_read;
      footprint.sure_write = footprint.may_write;
    }
    footprint.written_as = touched.written_as.value_or(ir::Scalar::I8);
    footprint.first_read = touched.first_read;
    footprint.first_write = touched.first_write;
  }
  for (size_t i = 0; i < launch.arguments.size(); ++i) {
    const semantics::Value pointer = launch.arguments[i].front();
    const semantics::Object& object = launch.memory[pointer.object];
    if (object.space != ir::Space::Constant || !object.size) continue;
    const semantics::Location start = launch.memory.locate(pointer);
    semantics::Footprint& footprint = footprints.emplace_back();
    footprint.object = start.object;
    footprint.may_read = {{start.offset, start.offset + *object.size - pointer.bits}};
    footprint.first_read = launch.kernel->parameters[i].variable->declared;
  }
  return footprints;
}

}  // namespace clverify::checker
