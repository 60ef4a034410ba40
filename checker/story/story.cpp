#include "checker/story/story.h"

#include <algorithm>

#include "checker/checks/fault_checks.h"
#include "checker/story/narrator.h"
#include "checker/story/race_story.h"
#include "support/error.h"

namespace clverify::checker {
namespace {

constexpr size_t kMaxLanes = 5;

std::optional<Story> tell_divergence(semantics::Context& context, Stage& stage, const std::vector<Actor>& actors) {
  Narrator narrator(context, stage, actors);
  Take take = narrator.opening();
  while (narrator.play_interval(take, 0)) {
  }
  // The stage does not count iterations, so it may have let through a meeting that the explorer did not.
  for (size_t lead = 0; lead < actors.size(); ++lead) {
    if (narrator.event_of(take, lead, StoryEvent::Type::Wait, "").place != actors[lead].place) return std::nullopt;
    const auto last = std::find_if(take.moments.rbegin(), take.moments.rend(),
                                   [&](const Take::Moment& moment) { return moment.event.lanes == std::vector{lead}; });
    if (last != take.moments.rend()) last->event.is_at_fault = true;
  }
  const bool has_left = actors[1].place.line == 0;
  narrator.note(
      take, narrator.event_of(take, 0, StoryEvent::Type::Fault,
                              "waits in vain: " + actors[1].name + (has_left ? " has finished" : " waits elsewhere")));
  take.moments.back().event.is_at_fault = true;
  Story story = narrator.story_of({&take});
  story.ending = "They can never meet. A device may hang here, or go on with wrong data.";
  return story;
}

std::optional<Story> tell_fault(semantics::Context& context, Stage& stage, const Finding& finding) {
  Narrator narrator(context, stage, finding.witness.actors);
  FaultChecks checks(context, *stage.launch().module);
  const Actor& actor = finding.witness.actors.front();
  const auto is_seen = [&] {
    return std::any_of(checks.findings.begin(), checks.findings.end(), [&](const Finding& seen) {
      return seen.diagnostic.kind == finding.diagnostic.kind && seen.witness.actors.front().place == actor.place;
    });
  };
  Take take = narrator.opening();
  do {
    stage.observers() = {&checks};
    for (bool has_more = true; has_more;) {
      Take before = take;
      has_more = narrator.play_access(take, 0);
      if (!is_seen()) continue;
      // The fault may have come before the step that was just played.
      if (!has_more || take.moments.back().event.place != actor.place) take = std::move(before);
      narrator.note(
          take, {StoryEvent::Type::Fault, {0}, actor.place, finding.diagnostic.message, actor.variables, {}, {}, true});
      return narrator.story_of({&take});
    }
    stage.observers().clear();
  } while (narrator.play_interval(take, 0));
  return std::nullopt;
}

std::optional<Story> run_again(const Finding& finding, bool has_open_contents, const Deadline& deadline) {
  const Witness& witness = finding.witness;
  const Kind kind = finding.diagnostic.kind;
  if (!witness.launch || witness.actors.empty() || kind == Kind::Deadlock || kind == Kind::ProgressAssumption)
    return std::nullopt;
  semantics::Context context(deadline);
  const semantics::Launch launch = launch_of(context, *witness.launch);
  const bool is_pair = witness.actors.size() == 2 && witness.actors[0].work_item != witness.actors[1].work_item;
  if (is_pair && (kind == Kind::DataRace || kind == Kind::BenignRace)) {
    return tell_race(context, launch, witness, has_open_contents);
  }
  Stage stage(context, launch);
  if (is_pair && kind == Kind::BarrierDivergence) return tell_divergence(context, stage, witness.actors);
  return witness.actors.size() == 1 ? tell_fault(context, stage, finding) : std::nullopt;
}

size_t index_in(std::vector<std::string>& names, const std::string& name) {
  if (std::find(names.begin(), names.end(), name) == names.end()) names.push_back(name);
  return static_cast<size_t>(std::find(names.begin(), names.end(), name) - names.begin());
}

std::optional<Story> retell_schedule(const Witness& witness) {
  Story story;
  for (const Actor& actor : witness.actors) index_in(story.lanes, actor.name);
  for (const Step& step : witness.schedule) {
    if (story.lanes.size() < kMaxLanes && step.place.line != 0) index_in(story.lanes, step.actor);
    if (step.word) index_in(story.cells, step.word->name);
  }
  std::vector<StoryEvent>& events = story.tellings.emplace_back().events;
  std::vector<std::string> values(story.cells.size(), "?");
  for (const Step& step : witness.schedule) {
    StoryEvent& event = events.emplace_back(StoryEvent{.place = step.place, .text = step.action});
    if (std::find(story.lanes.begin(), story.lanes.end(), step.actor) == story.lanes.end()) {
      event.text = step.actor + " " + step.action;
    } else {
      event.lanes = {index_in(story.lanes, step.actor)};
    }
    if (step.word) {
      event.type = StoryEvent::Type::Update;
      event.cell = index_in(story.cells, step.word->name);
      values[*event.cell] = step.word->value;
    }
    event.values = values;
  }
  for (const Actor& actor : witness.actors) {
    const std::vector<size_t> lane = {index_in(story.lanes, actor.name)};
    if (!actor.waiting.empty())
      events.push_back({StoryEvent::Type::Wait, lane, actor.place, actor.waiting, {}, {}, values});
    const auto last =
        std::find_if(events.rbegin(), events.rend(), [&](const StoryEvent& event) { return event.lanes == lane; });
    if (last == events.rend()) continue;
    last->is_at_fault = true;
    last->variables = actor.variables;
  }
  return events.empty() ? std::nullopt : std::optional(std::move(story));
}

}  // namespace

std::optional<Story> tell_story(const Finding& finding, bool has_open_contents, const Deadline& deadline) {
  try {
    if (std::optional<Story> story = run_again(finding, has_open_contents, deadline)) return story;
  } catch (const Unsupported&) {
    return retell_schedule(finding.witness);
  } catch (const OutOfTime&) {
    return retell_schedule(finding.witness);
  }
  return retell_schedule(finding.witness);
}

}  // namespace clverify::checker
