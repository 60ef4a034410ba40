#include "checker/story/narrator.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "checker/checks/fault_checks.h"

namespace clverify::checker {
namespace {

constexpr size_t kMomentsBeforeFault = 12;
constexpr size_t kMomentsAfterFault = 10;
constexpr size_t kMaxResults = 1 << 16;

using EventType = StoryEvent::Type;

bool is_signed_in(const semantics::Object& object) {
  const ir::Type* type = object.type;
  while (type != nullptr && type->kind == ir::TypeKind::Array) type = type->element;
  return type == nullptr || type->is_aggregate() || type->is_signed;
}

StoryEvent omission(size_t count, std::string_view when) {
  return {.text = fmt::format("{} {} step{}", count, when, count == 1 ? "" : "s")};
}

}  // namespace

Narrator::Narrator(semantics::Context& context, Stage& stage, const std::vector<Actor>& leads)
    : context_(context), stage_(stage), opening_{{stage.launch().memory}} {
  for (const Actor& lead : leads) {
    const bool shares_group = !ids_.empty() && lead.work_item.group == leads.front().work_item.group;
    const uint32_t slot = shares_group ? 0 : stage.start_group(opening_.processes, lead.work_item.group);
    ids_.push_back({slot, stage.member_of(lead.work_item)});
    names_.push_back(lead.name);
  }
}

void Narrator::note(Take& take, StoryEvent event, std::optional<StoryCell> cell) const {
  if (event.is_at_fault && take.skipped_after != 0) {
    take.moments.push_back({omission(std::exchange(take.skipped_after, 0), "more"), {}, take.moments.back().memory});
  }
  if (event.is_at_fault) take.since_fault = 0;
  if (take.since_fault && ++*take.since_fault > kMomentsAfterFault) {
    ++take.skipped_after;
    return;
  }
  take.moments.push_back({std::move(event), cell, take.processes.memory});
  if (!take.since_fault && take.moments.size() > kMomentsBeforeFault) {
    take.moments.pop_front();
    ++take.skipped_before;
  }
}

StoryEvent Narrator::event_of(const Take& take, size_t lead, EventType type, std::string text) const {
  Actor actor = describe_actor(*stage_.launch().module, take.processes[ids_[lead]].process);
  return {type, {lead}, std::move(actor.place), std::move(text), std::move(actor.variables)};
}

StoryCell Narrator::next_cell(const Take& take, semantics::ProcessId id) const {
  const semantics::Process& process = take.processes[id].process;
  const ir::Instruction& access = semantics::next_instruction(process);
  const semantics::Value pointer = semantics::operand(process, 0);
  return {pointer.object, pointer.bits,
          access.op == ir::Op::Store ? (*stage_.launch().kernel)[access.operands[1]].type : access.type};
}

std::string Narrator::name_of(const Take& take, StoryCell cell) const {
  return take.processes.memory[cell.object].describe(cell.offset, ir::size_of(cell.type));
}

std::string Narrator::value_of(const semantics::Memory& memory, StoryCell cell) const {
  const semantics::Object& object = memory[cell.object];
  if (!object.holds(cell.offset, ir::size_of(cell.type))) return "outside";
  const semantics::Value value =
      memory.load(context_, semantics::Value::pointer(cell.object, cell.offset), cell.type).value;
  if (context_.is_unset(value)) return "garbage";
  return value.is_symbolic ? "unknown"
                           : ir::format_value({.scalar = cell.type, .is_signed = is_signed_in(object)}, value.bits);
}

// The interpreter takes an unset value for 0 once it has reported its store, but the story must go on showing it.
void Narrator::perform(Take& take, semantics::ProcessId id) {
  const semantics::Process& process = take.processes[id].process;
  const ir::Op op = semantics::next_instruction(process).op;
  const StoryCell cell = next_cell(take, id);
  const semantics::Value stored = op == ir::Op::Store ? semantics::operand(process, 1) : semantics::Value();
  stage_.perform_access(take.processes, id);
  semantics::Memory& memory = take.processes.memory;
  if (op == ir::Op::Load || memory[cell.object].space != ir::Space::Global) return;
  if (!memory[cell.object].holds(cell.offset, ir::size_of(cell.type))) return;
  if (take.results.size() < kMaxResults) take.results.insert(cell);
  if (context_.is_unset(stored)) {
    memory.store(context_, semantics::Value::pointer(cell.object, cell.offset), cell.type, stored, {});
  }
}

std::string Narrator::access_text(const ir::Instruction& access, const std::string& cell, const std::string& before,
                                  const std::string& after) const {
  if (access.op == ir::Op::Store) return fmt::format("writes {} to `{}`", after, cell);
  if (access.op == ir::Op::Load) {
    return fmt::format("reads {} from `{}`{}", before, cell,
                       access.variable != nullptr ? fmt::format(" into `{}`", access.variable->name) : "");
  }
  if (before == after) return fmt::format("atomically finds `{}` at {}", cell, before);
  return fmt::format("atomically changes `{}` from {} to {}", cell, before, after);
}

bool Narrator::play_access(Take& take, size_t lead, bool is_at_fault) {
  const semantics::ProcessId id = ids_[lead];
  if (!take.processes[id].can_run()) return false;
  const ir::Instruction* access = stage_.advance(take.processes, id);
  if (access == nullptr) {
    if (take.processes[id].process.is_finished()) {
      // The kernel's own end has no `return` to point at.
      const Place exit = stage_.last_return().place();
      const bool is_early = stage_.last_return().text().starts_with("return");
      note(take, {EventType::Finish, {lead}, is_early ? exit : Place(), is_early ? "returns" : "finishes"});
    } else {
      note(take, event_of(take, lead, EventType::Wait, "waits for the others"));
    }
    return false;
  }
  const EventType type = access->op == ir::Op::Load    ? EventType::Read
                         : access->op == ir::Op::Store ? EventType::Write
                                                       : EventType::Update;
  StoryEvent event = event_of(take, lead, type, "");
  const StoryCell cell = next_cell(take, id);
  const std::string before = value_of(take.processes.memory, cell);
  perform(take, id);
  const std::string name = name_of(take, cell);
  event.text = before == "outside" ? fmt::format("{} `{}`", type == EventType::Read ? "reads" : "writes", name)
                                   : access_text(*access, name, before, value_of(take.processes.memory, cell));
  event.is_at_fault = is_at_fault;
  note(take, std::move(event), cell);
  return true;
}

void Narrator::play_lead(Take& take, size_t lead) {
  while (play_access(take, lead)) {
  }
}

void Narrator::play_others(Take& take, uint32_t slot) {
  for (semantics::ProcessId id{slot, 0}; id.member < take.processes.groups[slot]->members.size(); ++id.member) {
    if (std::find(ids_.begin(), ids_.end(), id) != ids_.end()) continue;
    while (stage_.advance(take.processes, id) != nullptr) perform(take, id);
  }
}

bool Narrator::play_interval(Take& take, uint32_t slot) {
  StoryEvent barrier{.type = EventType::Barrier};
  for (size_t lead = 0; lead < ids_.size(); ++lead) {
    if (ids_[lead].slot == slot) play_lead(take, lead);
  }
  play_others(take, slot);
  const semantics::Processes waiting = take.processes;
  if (!stage_.meet(take.processes, slot)) return false;
  for (size_t lead = 0; lead < ids_.size(); ++lead) {
    if (ids_[lead].slot != slot || !take.processes[ids_[lead]].can_run()) continue;
    barrier.lanes.push_back(lead);
    const ir::Instruction& meeting = semantics::next_instruction(waiting[ids_[lead]].process);
    barrier.place = meeting.range.place();
    barrier.text = meeting.op == ir::Op::Barrier ? "barrier" : "collective call";
  }
  if (!barrier.lanes.empty()) note(take, std::move(barrier));
  return true;
}

Story Narrator::story_of(const std::vector<const Take*>& takes) const {
  std::set<StoryCell> cells;
  for (const Take* take : takes) {
    for (const Take::Moment& moment : take->moments) {
      if (moment.cell) cells.insert(*moment.cell);
    }
  }
  Story story{names_};
  const semantics::Processes& processes = takes.front()->processes;
  for (const StoryCell cell : cells) {
    std::string& name = story.cells.emplace_back(name_of(*takes.front(), cell));
    for (const auto& group : processes.groups) {
      const bool is_its_own = std::count(group->local_objects.begin(), group->local_objects.end(), cell.object) != 0;
      if (is_its_own && processes.groups.size() > 1) name += fmt::format(" of group {}", group->index);
    }
  }
  for (const Take* take : takes) {
    std::vector<StoryEvent>& events = story.tellings.emplace_back().events;
    if (take->skipped_before != 0) events.push_back(omission(take->skipped_before, "earlier"));
    for (const Take::Moment& moment : take->moments) {
      StoryEvent& event = events.emplace_back(moment.event);
      if (moment.cell) event.cell = std::distance(cells.begin(), cells.find(*moment.cell));
      for (const StoryCell cell : cells) event.values.push_back(value_of(moment.memory, cell));
    }
    if (take->skipped_after != 0) events.push_back(omission(take->skipped_after, "later"));
  }
  return story;
}

}  // namespace clverify::checker
