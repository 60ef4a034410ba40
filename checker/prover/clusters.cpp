#include "checker/prover/clusters.h"

#include <algorithm>
#include <map>
#include <tuple>

namespace clverify::checker::prover {

using summary::Access;

std::vector<Cluster> clusters_of(const smt::Terms& terms, const summary::Summary& summary) {
  constexpr int64_t kFar = int64_t{1} << 40;
  std::vector<uint32_t> synchronising;
  for (const summary::Action& action : summary.actions) {
    if (action.instruction->op != ir::Op::Check) synchronising.push_back(action.position);
  }
  for (const Access& access : summary.accesses) {
    if (access.is_atomic()) synchronising.push_back(access.position);
  }
  std::sort(synchronising.begin(), synchronising.end());

  using Key = std::tuple<semantics::ObjectId, summary::GuardId, summary::LoopId, smt::Term, bool, bool, ptrdiff_t>;
  std::map<Key, size_t> indices;
  std::vector<Cluster> clusters;
  for (const Access& access : summary.accesses) {
    const int64_t displacement = access.address.displacement;
    const bool stands_alone = access.is_atomic() || access.is_async() || displacement < -kFar || displacement > kFar ||
                              terms.constant_value(access.size).value_or(UINT64_MAX) > kFar;
    size_t index = clusters.size();
    if (!stands_alone) {
      const Key key{
          access.object,
          access.guard,
          access.loop,
          access.address.base,
          access.writes,
          static_cast<bool>(access.instruction->flags.is_volatile),
          std::upper_bound(synchronising.begin(), synchronising.end(), access.position) - synchronising.begin()};
      index = indices.try_emplace(key, index).first->second;
    }
    if (index == clusters.size()) clusters.emplace_back();
    clusters[index].push_back(&access);
  }
  for (Cluster& cluster : clusters) {
    std::stable_sort(cluster.begin(), cluster.end(), [](const Access* a, const Access* b) {
      return a->address.displacement < b->address.displacement;
    });
  }
  return clusters;
}

const Access& earliest(ClusterView cluster) {
  return **std::min_element(cluster.begin(), cluster.end(),
                            [](const Access* a, const Access* b) { return a->position < b->position; });
}

smt::Term length_of(smt::Terms& terms, ClusterView cluster) {
  if (cluster.size() == 1) return cluster[0]->size;
  uint64_t length = 0;
  for (const Access* member : cluster) {
    const auto start = static_cast<uint64_t>(member->address.displacement - cluster[0]->address.displacement);
    length = std::max(length, start + terms.range(member->size).high);
  }
  return terms.constant(64, length);
}

std::vector<ClusterView> contiguous_parts(const smt::Terms& terms, ClusterView cluster) {
  std::vector<ClusterView> parts;
  size_t begin = 0;
  int64_t end = cluster[0]->address.displacement;
  for (size_t i = 0; cluster.size() > 1 && i < cluster.size(); ++i) {
    const int64_t start = cluster[i]->address.displacement;
    if (start > end) {
      parts.push_back(cluster.subspan(begin, i - begin));
      begin = i;
    }
    end = std::max(end, start + static_cast<int64_t>(terms.range(cluster[i]->size).high));
  }
  parts.push_back(cluster.subspan(begin));
  return parts;
}

}  // namespace clverify::checker::prover
