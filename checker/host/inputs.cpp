#include "checker/host/inputs.h"

#include <fmt/format.h>

#include <algorithm>

#include "support/hash.h"

namespace clverify::checker::host {
namespace {

constexpr size_t kInputsShown = 8;

uint64_t count_draw(Machine& machine) {
  const ir::Instruction* call = &machine.instruction();
  const auto found = std::ranges::find_if(machine.draws, [&](const auto& draw) { return draw.first == call; });
  if (found != machine.draws.end()) return found->second++;
  machine.draws.emplace_back(call, 1);
  return 0;
}

}  // namespace

void Inputs::start(InputChoice choice) {
  choice_ = std::move(choice);
  fixed_.clear();
}

Value Inputs::draw(Machine& machine, std::string_view function, models::libc::InputKind kind, unsigned width,
                   smt::Range range) {
  const ir::Instruction& call = machine.instruction();
  const uint64_t number = count_draw(machine);
  has_drawn_data_ |= kind == models::libc::InputKind::Data;
  Site& site = sites_.try_emplace(&call, Site{sites_.size()}).first->second;
  Term term = number < site.terms.size() ? site.terms[number] : Term::None;
  if (term != Term::None) {
    // A call that draws several inputs may have drawn another one under this number, on another path.
    const smt::Range old = context_.terms.range(term);
    if (context_.terms.width(term) != width || old.low != range.low || old.high != range.high) term = Term::None;
  }
  if (const auto found = choice_.chosen.find(term); found != choice_.chosen.end()) {
    return fix(call, function, number, found->second);
  }
  if (kind == models::libc::InputKind::Data && choice_.rest != InputChoice::Rest::Open) {
    const uint64_t noise = choice_.rest == InputChoice::Rest::Scattered ? hash_of(site.seed, number) : 0;
    const uint64_t span = range.high - range.low;
    return fix(call, function, number, range.low + (span == UINT64_MAX ? noise : noise % (span + 1)));
  }
  if (term == Term::None) {
    term = context_.terms.variable({fmt::format("{}()", function), width, range, true});
    site.terms.resize(std::max<size_t>(site.terms.size(), number + 1));
    site.terms[number] = term;
  }
  return context_.value_of(term);
}

Value Inputs::fix(const ir::Instruction& call, std::string_view function, uint64_t number, uint64_t bits) {
  if (fixed_.size() < kInputsShown) {
    const std::string which = number == 0 ? "" : fmt::format(", value {}", number + 1);
    fixed_.push_back({fmt::format("{}() on line {}{}", function, call.range.line, which), std::to_string(bits)});
  }
  return Value::of(bits);
}

}  // namespace clverify::checker::host
