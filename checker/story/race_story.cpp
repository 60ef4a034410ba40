// The groups run, barrier by barrier, up to the interval in which both work-items can stand before their accesses. From
// there the run goes on twice, and what the two runs leave in global memory is compared.
//
// A race need not change anything: the other work-items may overwrite its effect, or all the data may be zero. So the
// others are also tried before the two, and buffers of zeroes as 1, 2, 3, ..., until the results differ.
#include "checker/story/race_story.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "checker/story/narrator.h"
#include "ir/evaluate.h"
#include "support/error.h"

namespace clverify::checker {
namespace {

constexpr size_t kMaxDifferences = 6;
constexpr uint64_t kCountingPeriod = 100;

class RaceTeller {
 public:
  RaceTeller(semantics::Context& context, const semantics::Launch& launch, const std::vector<Actor>& racers)
      : racers_(racers), stage_(context, launch), narrator_(context, stage_, racers) {}

  std::optional<Story> tell(bool are_others_first) {
    std::optional<Take> start = find_interval();
    if (!start) return tell_across_barriers();
    for (uint32_t slot = 0; are_others_first && slot < start->processes.groups.size(); ++slot) {
      narrator_.play_others(*start, slot);
    }
    std::array<Take, 2> takes = {*start, *start};
    for (const size_t lead : {0, 1}) {
      if (come_to_race(takes[0], lead)) narrator_.play_access(takes[0], lead, true);
    }
    if (!come_to_race(takes[1], 0) || !come_to_race(takes[1], 1)) return std::nullopt;
    for (const size_t lead : {1, 0}) narrator_.play_access(takes[1], lead, true);
    const bool has_ended = play_out(takes[0]) && play_out(takes[1]);

    Story story = narrator_.story_of({takes.data(), &takes[1]});
    for (const size_t lead : {0, 1}) {
      story.tellings[lead].title =
          fmt::format("{} {} first", racers_[lead].name, racers_[lead].writes ? "writes" : "reads");
    }
    if (has_ended) story.differences = differences_of(takes);
    story.ending = !has_ended ? "Nothing decides which of the two comes first."
                   : story.differences.empty()
                       ? "These inputs give the same results in both orders, but OpenCL promises nothing for a race."
                       : "One launch, two results. Nothing decides which you get.";
    return story;
  }

 private:
  // A barrier that does not order this memory lies between the accesses, so they run in one order only.
  std::optional<Story> tell_across_barriers() {
    const std::vector<ir::Instruction>& code = stage_.launch().kernel->instructions;
    const auto is_atomic = [](const ir::Instruction& instruction) { return instruction.op == ir::Op::Atomic; };
    if (narrator_.id_of(1).slot != 0 || std::any_of(code.begin(), code.end(), is_atomic)) return std::nullopt;
    Take take = narrator_.opening();
    for (const size_t lead : {0, 1}) {
      while (!come_to_race(take, lead)) {
        if (!narrator_.play_interval(take, 0)) return std::nullopt;
      }
      narrator_.play_access(take, lead, true);
    }
    Story story = narrator_.story_of({&take});
    story.ending = "The work-items meet in between, but not in a way that makes one's access visible to the other.";
    return story;
  }

  bool is_racing_access(const Take& take, size_t lead, const ir::Instruction& access) const {
    const Actor& racer = racers_[lead];
    if (access.op != ir::Op::Atomic && racer.writes != (access.op == ir::Op::Store)) return false;
    const StoryCell cell = narrator_.next_cell(take, narrator_.id_of(lead));
    const bool overlaps =
        cell.offset - racer.offset < racer.size || racer.offset - cell.offset < ir::size_of(cell.type);
    return overlaps && take.processes.memory[cell.object].name == racer.object && access.range.place() == racer.place;
  }

  // False if the lead reaches a barrier or its end instead.
  bool come_to_race(Take& take, size_t lead) {
    for (;;) {
      semantics::Processes ahead = take.processes;
      const ir::Instruction* access = stage_.advance(ahead, narrator_.id_of(lead));
      if (access != nullptr) {
        take.processes = std::move(ahead);
        if (is_racing_access(take, lead, *access)) return true;
      }
      if (!narrator_.play_access(take, lead)) return false;
    }
  }

  std::optional<Take> find_interval() {
    for (Take take = narrator_.opening();;) {
      Take trial = take;
      const size_t behind = !come_to_race(trial, 0) ? 0 : !come_to_race(trial, 1) ? 1 : racers_.size();
      if (behind == racers_.size()) return take;
      if (!narrator_.play_interval(take, narrator_.id_of(behind).slot)) return std::nullopt;
    }
  }

  bool play_out(Take& take) {
    try {
      for (const size_t lead : {0, 1}) narrator_.play_lead(take, lead);
      for (uint32_t slot = 0; slot < take.processes.groups.size(); ++slot) {
        while (narrator_.play_interval(take, slot)) {
        }
      }
      return true;
    } catch (const Unsupported&) {
      return false;
    }
  }

  std::vector<Difference> differences_of(const std::array<Take, 2>& takes) const {
    std::set<StoryCell> cells = takes[0].results;
    cells.insert(takes[1].results.begin(), takes[1].results.end());
    std::vector<Difference> differences;
    for (const StoryCell cell : cells) {
      std::vector<std::string> values = {narrator_.value_of(takes[0].processes.memory, cell),
                                         narrator_.value_of(takes[1].processes.memory, cell)};
      if (values[0] != values[1]) differences.push_back({narrator_.name_of(takes[0], cell), std::move(values)});
      if (differences.size() == kMaxDifferences) break;
    }
    return differences;
  }

  const std::vector<Actor>& racers_;
  Stage stage_;
  Narrator narrator_;
};

semantics::Launch with_counting_buffers(semantics::Launch launch, const WitnessLaunch& witness) {
  for (size_t index = 0; index < witness.arguments.size(); ++index) {
    const std::optional<size_t> buffer = witness.arguments[index].buffer;
    if (!buffer || !witness.buffers[*buffer].chunks.empty()) continue;
    semantics::Object& object = launch.memory.edit(launch.arguments[index].front().object);
    if (object.space != ir::Space::Global || !object.is_buffer || object.type->scalar == ir::Scalar::Void) continue;
    const ir::Scalar scalar = object.type->scalar;
    std::string pattern;
    for (uint64_t number = 1; number <= kCountingPeriod; ++number) {
      const uint64_t bits = is_float(scalar) ? ir::from_double(static_cast<double>(number), width_of(scalar)) : number;
      for (unsigned byte = 0; byte < size_of(scalar); ++byte) pattern += static_cast<char>(bits >> (8 * byte));
    }
    object.contents = semantics::Contents({.pattern = std::make_shared<const std::string>(std::move(pattern))});
  }
  return launch;
}

}  // namespace

std::optional<Story> tell_race(semantics::Context& context, const semantics::Launch& launch, const Witness& witness,
                               bool has_open_contents) {
  std::optional<Story> first;
  for (const bool is_counting : {false, true}) {
    if (is_counting && !has_open_contents) break;
    const semantics::Launch tried = is_counting ? with_counting_buffers(launch, witness.launch.value()) : launch;
    for (const bool are_others_first : {false, true}) {
      try {
        std::optional<Story> story = RaceTeller(context, tried, witness.actors).tell(are_others_first);
        if (story && !story->differences.empty()) {
          if (is_counting) story->ending += " (Here the buffers hold 1, 2, 3, and so on: zeroes would hide it.)";
          return story;
        }
        if (!first && !is_counting) first = std::move(story);
      } catch (const Unsupported&) {
        return first;
      }
    }
  }
  return first;
}

}  // namespace clverify::checker
