#include "checker/kernel/footprints.h"

#include <algorithm>
#include <map>

#include "checker/prover/clusters.h"
#include "checker/summary/extents.h"

namespace clverify::checker {
namespace {

using semantics::ByteRange;
using semantics::Footprint;
using Footprints = std::map<semantics::ObjectId, Footprint>;

void normalise(std::vector<ByteRange>& ranges) {
  std::sort(ranges.begin(), ranges.end(), [](ByteRange a, ByteRange b) { return a.begin < b.begin; });
  std::vector<ByteRange> merged;
  for (const ByteRange range : ranges) {
    if (!merged.empty() && range.begin <= merged.back().end) {
      merged.back().end = std::max(merged.back().end, range.end);
    } else {
      merged.push_back(range);
    }
  }
  ranges = std::move(merged);
}

void add_anything(const semantics::Launch& launch, semantics::Value pointer, Footprints& footprints) {
  const semantics::Object& object = launch.memory[pointer.object];
  const semantics::Location start = launch.memory.locate(semantics::Value::pointer(pointer.object));
  if (start.object == semantics::kNoObject || object.space == ir::Space::Local || object.space == ir::Space::Private)
    return;
  Footprint& footprint = footprints[start.object];
  const ByteRange whole{start.offset, object.size ? start.offset + *object.size : UINT64_MAX};
  footprint.may_read.push_back(whole);
  if (object.space != ir::Space::Constant) footprint.may_write.push_back(whole);
  footprint.first_read = footprint.first_write = launch.kernel->range;
}

ir::Scalar type_written(const summary::Access& access) {
  const ir::Flags flags = access.instruction->flags;
  return access.type == ir::Scalar::Void || flags.is_reinterpreted ? ir::Scalar::I8 : access.type;
}

void add_accesses(smt::Solver& solver, const summary::SummarisedLaunch& subject, bool may_be_sure,
                  Footprints& footprints) {
  constexpr size_t kMaxParts = 64;
  smt::Terms& terms = subject.launch->context.terms;
  for (const prover::Cluster& cluster : prover::clusters_of(terms, subject.summary)) {
    const summary::Access& first = prover::earliest(cluster);
    const ir::Space space = subject.summary.memory[first.root].space;
    if (first.root == semantics::kNoObject || space == ir::Space::Local || space == ir::Space::Private) continue;
    std::vector<prover::ClusterView> parts = prover::contiguous_parts(terms, cluster);
    const bool is_whole = parts.size() <= kMaxParts;
    if (!is_whole) parts = {cluster};
    for (const prover::ClusterView part : parts) {
      summary::Access start = first;
      start.address = part[0]->address;
      const summary::Extent extent =
          extent_of(*subject.launch, subject.summary, solver, start, prover::length_of(terms, part));
      if (extent.bytes.size() == 0) continue;
      const bool is_sure = extent.is_sure && is_whole && may_be_sure;
      Footprint& footprint = footprints[first.root];
      if (first.reads) {
        if (footprint.may_read.empty()) footprint.first_read = first.instruction->range;
        footprint.may_read.push_back(extent.bytes);
        if (is_sure) footprint.sure_read.push_back(extent.bytes);
      }
      if (!first.writes) continue;
      if (footprint.may_write.empty()) {
        footprint.first_write = first.instruction->range;
        footprint.written_as = type_written(first);
      }
      for (const summary::Access* member : part) {
        if (type_written(*member) != footprint.written_as) footprint.written_as = ir::Scalar::I8;
      }
      footprint.may_write.push_back(extent.bytes);
      if (is_sure && first.expected == smt::Term::None) footprint.sure_write.push_back(extent.bytes);
    }
  }
}

}  // namespace

std::vector<Footprint> footprints_of(smt::Solver& solver, const semantics::Launch& launch, const prover::Proof& proof) {
  Footprints footprints;
  for (const auto& subject : proof.subjects) add_accesses(solver, *subject, proof.subjects.size() == 1, footprints);
  for (const std::vector<semantics::Value>& lanes : launch.arguments) {
    if (!proof.is_summarised || launch.memory[lanes.front().object].pipe)
      add_anything(launch, lanes.front(), footprints);
  }
  if (!proof.is_summarised) {
    for (size_t i = 0; i < launch.module->globals.size(); ++i) add_anything(launch, launch.globals[i], footprints);
  }
  std::vector<Footprint> result;
  for (auto& [object, footprint] : footprints) {
    footprint.object = object;
    for (auto* ranges : {&footprint.may_read, &footprint.may_write, &footprint.sure_write, &footprint.sure_read})
      normalise(*ranges);
    result.push_back(std::move(footprint));
  }
  return result;
}

}  // namespace clverify::checker
