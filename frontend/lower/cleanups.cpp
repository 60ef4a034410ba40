#include "frontend/lower/cleanups.h"

#include <fmt/core.h>

#include "frontend/lower/calls.h"
#include "frontend/lower/cpp_library.h"

namespace clverify::frontend {

void emit_cleanups(Unit& unit, std::span<const Cleanup> from, std::span<const Cleanup> to, SourceRange range) {
  const auto [shared_end, entered] = std::mismatch(from.begin(), from.end(), to.begin(), to.end());
  if (entered != to.end()) {
    fail(range,
         fmt::format("a jump cannot enter the {} on line {}",
                     entered->action == Cleanup::Action::EndAtomicBlock ? "`$atomic` block" : "scope that starts",
                     entered->start.line));
  }
  for (auto cleanup = from.rbegin(); cleanup.base() != shared_end; ++cleanup) {
    if (cleanup->action == Cleanup::Action::EndAtomicBlock)
      call_external(unit, "$atomic_end", unit.common.void_type, {}, range);
    if (cleanup->action == Cleanup::Action::Destroy)
      destroy_object(unit, lvalue_at(cleanup->address, {cleanup->object}, range));
  }
}

void close_cleanups(Unit& unit, size_t count, SourceRange range) {
  std::vector<Cleanup>& cleanups = unit.body->cleanups;
  emit_cleanups(unit, std::span(cleanups).subspan(count), {}, range);
  cleanups.resize(count);
}

void destroy_temporaries(Unit& unit, SourceRange range) {
  for (const auto& [block, cleanup] : std::exchange(unit.body->temporaries, {})) {
    if (block == unit.builder().current_block()) emit_cleanups(unit, {&cleanup, 1}, {}, range);
  }
}

}  // namespace clverify::frontend
