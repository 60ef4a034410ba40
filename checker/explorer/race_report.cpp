#include "checker/explorer/race_report.h"

#include <fmt/core.h>

#include <algorithm>

#include "checker/checks/fault_checks.h"

namespace clverify::checker {
namespace {

std::string_view verb_of(const Record& record) {
  if (record.instruction->op == ir::Op::Atomic) return record.mode.writes ? "atomically writes" : "atomically reads";
  return record.mode.writes ? "writes" : "reads";
}

std::string what_is_missing(const Race& race, ir::Language language) {
  if (race.is_benign) return "by two work-items, with the same value";
  if (language == ir::Language::Cvl) return "by two processes that nothing orders";
  if (is_copy(race.earlier.agent) || is_copy(race.later.agent)) return "while an asynchronous copy uses it";
  switch (race.cause) {
    case Race::Cause::NarrowScope:
      return "by atomics whose scope does not include both work-items";
    case Race::Cause::NotVolatile:
      return "by two work-groups, and `mem_fence` hands only `volatile` accesses from one to another";
    case Race::Cause::OtherAddressSpace:
      return "with nothing in between that orders its address space";
    default:
      break;
  }
  const bool is_in_one_group = group_of(race.earlier.agent) == group_of(race.later.agent);
  return is_in_one_group ? "with no barrier in between" : "by two work-groups that nothing orders";
}

std::string cure_for(const Race& race, const std::string& object, ir::Language language) {
  const std::string_view flag = race.later.mode.channel == Channel::Local   ? "CLK_LOCAL_MEM_FENCE"
                                : race.later.mode.channel == Channel::Image ? "CLK_IMAGE_MEM_FENCE"
                                                                            : "CLK_GLOBAL_MEM_FENCE";
  if (race.is_benign) return "store it with an atomic, or from one work-item only";
  if (language == ir::Language::Cvl)
    return "put both accesses in `$atomic` blocks, or order them with `$wait` or a barrier";
  if (is_copy(race.earlier.agent)) return "call `wait_group_events` before this access";
  if (is_copy(race.later.agent)) return fmt::format("put `barrier({});` before the copy", flag);
  if (race.cause == Race::Cause::NarrowScope)
    return "give both atomics a scope that includes both, such as `memory_scope_device`";
  if (race.cause == Race::Cause::NotVolatile) return fmt::format("declare `{}` `volatile`", object);
  if (race.cause == Race::Cause::OtherAddressSpace)
    return fmt::format("add `{}` to the flags of the barrier or fences between them", flag);
  if (race.earlier.instruction->op == ir::Op::Atomic || race.later.instruction->op == ir::Op::Atomic)
    return "make both accesses atomic, or order the plain one before or after all the others";
  const auto [first, second] = std::minmax(race.earlier.instruction->range.line, race.later.instruction->range.line);
  if (first == second && race.earlier.mode.writes && race.later.mode.writes)
    return "give each work-item an element of its own, or update it with an atomic";
  if (group_of(race.earlier.agent) != group_of(race.later.agent)) {
    return "barriers do not order work-groups: use atomics, write to a second buffer, or split the kernel into two "
           "launches";
  }
  if (first == second)
    return fmt::format("update it with an atomic, or read into a variable and write after `barrier({});`", flag);
  return fmt::format("put `barrier({});` between lines {} and {}", flag, first, second);
}

std::string_view noun_of(const ir::Instruction& meeting) {
  switch (meeting.op) {
    case ir::Op::Barrier:
      return "barrier";
    case ir::Op::AsyncCopy:
      return "asynchronous copy";
    case ir::Op::WaitEvent:
      return "wait";
    default:
      return "collective";
  }
}

std::string_view team_of(const ir::Instruction& meeting) {
  return meeting.sync.participants == ir::Scope::SubGroup ? "sub-group" : "work-group";
}

}  // namespace

Finding describe_race(const Race& race, const semantics::Access& access, Actor earlier, Actor later,
                      ir::Language language) {
  const semantics::Object& object = access.memory[access.pointer.object];
  const bool is_one_value = access.size <= 8;
  const uint64_t offset = access.pointer.bits + (is_one_value ? 0 : race.location.offset - access.location.offset);
  const uint64_t size = is_one_value ? access.size : race.size;
  const std::string element = object.describe(offset, size);
  const bool both_write = race.earlier.mode.writes && race.later.mode.writes;

  Finding finding{{race.is_benign ? Kind::BenignRace : Kind::DataRace,
                   fmt::format("`{}` is {} {}", element, both_write ? "written" : "read and written",
                               what_is_missing(race, language))}};
  if (both_write && finding.diagnostic.message.find(" by ") == std::string::npos) {
    finding.diagnostic.message = fmt::format("`{}` is written twice {}", element, what_is_missing(race, language));
  }
  finding.diagnostic.labels = {
      {later.place, fmt::format("{} {} it{}", later.name, verb_of(race.later), with_variables(later))},
      {earlier.place,
       fmt::format("{} {} `{}`{}", earlier.name, verb_of(race.earlier), element, with_variables(earlier))}};
  finding.diagnostic.notes.push_back({"help", cure_for(race, object.name, language)});
  earlier.writes = race.earlier.mode.writes;
  later.writes = race.later.mode.writes;
  for (Actor* actor : {&earlier, &later}) {
    actor->object = object.name;
    actor->offset = offset;
    actor->size = size;
    finding.witness.actors.push_back(std::move(*actor));
  }
  return finding;
}

Finding describe_divergence(const ir::Instruction& waiting_at, Actor waiting, const ir::Instruction* other_at,
                            Actor other) {
  const std::string_view noun = noun_of(waiting_at);
  Finding finding{{Kind::BarrierDivergence}};
  Diagnostic& diagnostic = finding.diagnostic;
  diagnostic.labels.push_back({waiting.place, fmt::format("{} waits here{}", waiting.name, with_variables(waiting))});
  if (other_at == nullptr) {
    diagnostic.message = fmt::format("only part of a {} reaches this {}", team_of(waiting_at), noun);
    diagnostic.labels.front().text += fmt::format(", but {} has finished", other.name);
  } else if (other_at == &waiting_at) {
    diagnostic.message =
        fmt::format("work-items of one {} reach this {} in different iterations", team_of(waiting_at), noun);
    diagnostic.labels.front().text += fmt::format(", and {} in another iteration", other.name);
  } else {
    diagnostic.message = fmt::format("work-items of one {} wait at different places", team_of(waiting_at));
    diagnostic.labels.push_back({other.place, fmt::format("{} waits here{}", other.name, with_variables(other))});
  }
  diagnostic.notes.push_back(
      {"help",
       fmt::format("the whole {} must reach the {} together: move it out of the branch, and guard the work around it "
                   "instead of returning or leaving the loop early",
                   team_of(waiting_at), noun)});
  finding.witness.actors = {std::move(waiting), std::move(other)};
  return finding;
}

Finding describe_differing_arguments(const ir::Instruction& collective, Actor first, Actor second) {
  Finding finding{{Kind::BarrierDivergence, fmt::format("work-items of one {} pass different arguments to this {}",
                                                        team_of(collective), noun_of(collective))}};
  finding.diagnostic.labels.push_back(
      {first.place,
       fmt::format("{}{} differs from {}{}", first.name, with_variables(first) + (first.variables.empty() ? "" : ","),
                   second.name, with_variables(second))});
  finding.diagnostic.notes.push_back(
      {"help",
       fmt::format("the {} makes this call as one: compute its arguments from the group's id, not the work-item's",
                   team_of(collective))});
  finding.witness.actors = {std::move(first), std::move(second)};
  return finding;
}

void label_calls(Diagnostic& diagnostic, const ir::Function& function, const ir::Instruction& instruction) {
  for (uint32_t site = instruction.call_site; site != ir::kNone; site = function.call_sites[site].parent) {
    const ir::CallSite& call = function.call_sites[site];
    if (call.range == instruction.range) continue;
    const Label label{call.range.place(), fmt::format("in this call of `{}`", call.callee)};
    if (std::find(diagnostic.labels.begin(), diagnostic.labels.end(), label) == diagnostic.labels.end()) {
      diagnostic.labels.push_back(label);
    }
  }
}

}  // namespace clverify::checker
