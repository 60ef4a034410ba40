#include "models/opencl/program_end.h"

#include <fmt/format.h>

#include <algorithm>

namespace clverify::models::opencl {
namespace {

void report_leaks_of_kind(Call& call, const std::vector<SourceRange>& origins, const ObjectKind& kind) {
  std::vector<std::pair<SourceRange, size_t>> counts;
  std::map<std::tuple<const SourceFile*, uint32_t, uint16_t>, size_t> positions;
  for (const SourceRange& origin : origins) {
    const auto [position, is_new] = positions.try_emplace({origin.file, origin.line, origin.column}, counts.size());
    if (is_new) counts.emplace_back(origin, 0);
    ++counts[position->second].second;
  }
  for (const auto& [origin, count] : counts) {
    call.report({Kind::Leak,
                 count == 1 ? fmt::format("this {} is never released", kind.noun)
                            : fmt::format("{} {}s are never released", count, kind.noun),
                 {{origin.place(), "created here"}},
                 {{"help", fmt::format("call `{}` after the last use", kind.release)}}});
  }
}

template <class T>
void report_unreleased(Call& call, const std::deque<T>& objects) {
  std::vector<SourceRange> origins;
  for (const T& object : objects) {
    if (object.references > 0) origins.push_back(object.created);
  }
  report_leaks_of_kind(call, origins, T::kKind);
}

}  // namespace

void report_held_commands(const State& state, Call& call) {
  const Order held = state.graph.held_commands();
  if (held.held.empty()) return;
  Diagnostic diagnostic{Kind::Deadlock, "a command never runs: the program ends without completing its user event"};
  state.graph.explain(held, diagnostic);
  call.report(std::move(diagnostic));
}

void report_leaks(const State& state, Call& call) {
  std::apply([&](const auto&... tables) { (report_unreleased(call, tables), ...); }, state.objects);
  std::vector<SourceRange> origins;
  origins.reserve(state.shared.svm.size());
  for (const auto& [object, allocation] : state.shared.svm) origins.push_back(call.memory()[object].origin);
  report_leaks_of_kind(call, origins, {.noun = "SVM allocation", .release = "clSVMFree"});
}

}  // namespace clverify::models::opencl
