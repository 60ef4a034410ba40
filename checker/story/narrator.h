// Follows one or two work-items, the leads, across a stage, and writes down what they do in the user's names.
#pragma once

#include <deque>
#include <optional>
#include <set>
#include <vector>

#include "checker/outcome/story.h"
#include "checker/story/stage.h"

namespace clverify::checker {

// One scalar in shared memory.
struct StoryCell {
  semantics::ObjectId object = semantics::kNoObject;
  uint64_t offset = 0;
  ir::Scalar type = ir::Scalar::I32;

  auto operator<=>(const StoryCell&) const = default;
};

// A run so far. Copying it lets the run go on in two ways.
struct Take {
  struct Moment {
    StoryEvent event;
    std::optional<StoryCell> cell;
    semantics::Memory memory;  // afterwards
  };

  semantics::Processes processes;
  std::deque<Moment> moments;  // only those near the fault
  size_t skipped_before = 0;
  size_t skipped_after = 0;
  std::optional<size_t> since_fault;
  std::set<StoryCell> results;  // the global cells that were written
};

class Narrator {
 public:
  Narrator(semantics::Context& context, Stage& stage, const std::vector<Actor>& leads);

  const Take& opening() const { return opening_; }  // the leads' groups have started
  semantics::ProcessId id_of(size_t lead) const { return ids_[lead]; }

  // Plays the lead's next access. False if it waits or has finished instead.
  bool play_access(Take& take, size_t lead, bool is_at_fault = false);
  void play_lead(Take& take, size_t lead);  // until it waits or finishes
  void play_others(Take& take, uint32_t slot);

  // Plays the group up to its next barrier and through it. False if it has finished, or cannot meet.
  bool play_interval(Take& take, uint32_t slot);

  void note(Take& take, StoryEvent event, std::optional<StoryCell> cell = std::nullopt) const;
  StoryEvent event_of(const Take& take, size_t lead, StoryEvent::Type type, std::string text) const;

  StoryCell next_cell(const Take& take, semantics::ProcessId id) const;  // of a work-item that stands before an access
  std::string name_of(const Take& take, StoryCell cell) const;
  std::string value_of(const semantics::Memory& memory, StoryCell cell) const;

  Story story_of(const std::vector<const Take*>& takes) const;  // its tellings have no titles yet

 private:
  void perform(Take& take, semantics::ProcessId id);
  std::string access_text(const ir::Instruction& access, const std::string& cell, const std::string& before,
                          const std::string& after) const;

  semantics::Context& context_;
  Stage& stage_;
  std::vector<std::string> names_;
  std::vector<semantics::ProcessId> ids_;
  Take opening_;
};

}  // namespace clverify::checker
