// An answer is kept by the launch's shape and numbers, and also by the buffers' contents if it used them. Once a shape
// has been proved with a few sets of numbers, further ones are put off, and proved as a family at the end.
// What a launch writes is lazy, unless there is fuel to compute it.
#include "checker/host/launches.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "checker/explorer/explorer.h"
#include "checker/explorer/grouping.h"
#include "checker/explorer/pipe_traffic.h"
#include "checker/host/kernel_results.h"
#include "checker/host/kernel_survey.h"
#include "checker/host/lazy.h"
#include "smt/solver.h"

namespace clverify::checker::host {
namespace {

using semantics::Footprint;

constexpr unsigned kProofsBeforeDeferring = 3;
constexpr unsigned kMostFailedChecks = 3;
constexpr unsigned kMostFailedFamilies = 2;
constexpr uint64_t kUsesAlwaysSearched = 8;
constexpr Steps kStepsForPipes = 50'000'000;
constexpr Steps kStepsToStartLaunch = 20'000;

Steps least_steps(const semantics::Launch& launch) {
  double steps = static_cast<double>(launch.kernel->instructions.size()) + 20;
  for (const std::optional<uint64_t> size : launch.range.global_size) steps *= static_cast<double>(size.value_or(1));
  return static_cast<Steps>(std::min(steps, 1e15)) + kStepsToStartLaunch;
}

// A type mismatch does not: on a path that no run confirms, it is left as searched.
bool rules_out_proof(const Outcome& outcome) {
  const auto is_lasting = [](const Finding& finding) {
    return finding.diagnostic.is_error() && finding.diagnostic.kind != Kind::TypeMismatch;
  };
  return outcome.verdict() == Verdict::Inconclusive || std::ranges::any_of(outcome.findings, is_lasting);
}

}  // namespace

Launches::Launches(semantics::Context& context, Settings settings) : context_(context), settings_(settings) {
  settings_.infers = false;
}

void Launches::start(std::function<void(LaunchReport)> report) {
  report_ = std::move(report);
  skipped = 0;
  is_blurred = has_deferred_ = has_guessed_footprints_ = has_computed_unknowns_ = false;
  for (Shape* shape : shapes_in_order_) {
    shape->failures = 0;
    shape->is_too_costly = false;
    shape->family.reset();
    std::erase_if(shape->answers, [](const auto& entry) { return entry.second.report.depends_on_contents; });
    for (auto& [numbers, answer] : shape->answers) answer.uses = 0;
  }
}

std::vector<Footprint> Launches::perform(semantics::Memory& memory, const semantics::Launch& launch, SourceRange site) {
  const Request request{memory, launch, site, LaunchKey(launch, memory)};
  const auto [entry, is_new] = shapes_.try_emplace(request.key.shape);
  Shape& shape = entry->second;
  if (is_new) {
    shapes_in_order_.push_back(&shape);
    shape.ignores_groups = !launch.range.is_fixed() && !depends_on_groups(*launch.kernel) && !may_wait(*launch.kernel);
  }
  std::vector<Footprint> footprints = footprints_of(request, shape);
  const std::optional<PipeTraffic> traffic =
      request.key.has_pipe ? count_pipe_traffic(context_, with_memory(request)) : std::nullopt;
  // Several work-items leave the packets in an order that no run can settle.
  const bool is_settled = traffic && traffic->never_fails && launch.range.global_size != semantics::OpenTriple{1, 1, 1};
  if (!is_settled && compute(request, shape, footprints)) return footprints;
  skipped += least_steps(launch);
  for (const Footprint& footprint : footprints) write_lazily(memory, footprint);
  if (traffic) traffic->apply(context_, memory);
  return footprints;
}

KeyMap<Launches::Answer>::iterator Launches::answer_on_this_path(Shape& shape, const Key& numbers) const {
  const auto known = shape.answers.find(numbers);
  if (known == shape.answers.end() || std::exchange(known->second.path, path_) == path_) return known;
  if (known->second.rests_on_facts) {
    shape.answers.erase(known);
    return shape.answers.end();
  }
  if (known->second.report.outcome.verdict() != Verdict::Verified) known->second.uses = 0;
  return known;
}

// Facts that contradict each other prove anything.
bool Launches::may_need_facts(const Request& request, const std::vector<Term>& given, bool uses_contents) const {
  const auto is_argument = [&](ObjectId id) { return request.memory[id].space == ir::Space::Private; };
  if (given.empty()) return false;
  if (uses_contents || std::ranges::any_of(request.key.objects, is_argument)) return true;
  smt::Solver solver(context_.terms, context_.deadline);
  return solver.check(given, smt::Effort::Brief).result != smt::Satisfiability::Satisfiable;
}

std::vector<Footprint> Launches::footprints_of(const Request& request, Shape& shape) {
  const LaunchKey& key = request.key;
  const auto known = answer_on_this_path(shape, key.numbers);
  if (known != shape.answers.end() && still_holds(request, known->second)) {
    if (known->second.uses++ == 0) report_at(request, known->second.report);
    has_guessed_footprints_ = has_guessed_footprints_ || known->second.has_guessed_footprints;
    return key.to_objects(known->second.footprints);
  }
  if (shape.failures >= kMostFailedChecks) {
    Outcome rest{.not_checked = {fmt::format("later launches of kernel `{}`", request.launch.kernel->name)}};
    for (const Kind kind : {Kind::DataRace, Kind::BarrierDivergence, Kind::Deadlock, Kind::OutOfBounds,
                            Kind::DivisionByZero, Kind::Assertion}) {
      if (settings_.kinds.contains(kind)) rest.checks[kind] = Status::Undecided;
    }
    if (shape.failures++ == kMostFailedChecks) report_({std::move(rest)});
    return guess_footprints(request, shape);
  }
  if (known != shape.answers.end() || !may_defer(request, shape)) return check(request, shape);
  if (!shape.family) {
    semantics::Launch pattern = with_memory(request);
    if (shape.ignores_groups) pattern.range = in_groups_of_one(pattern.range);
    shape.family.emplace(context_, settings_, std::move(pattern));
  }
  shape.family->add(key.numbers);
  shape.site = request.site;
  has_deferred_ = true;
  std::vector<Footprint> footprints = guess_footprints(request, shape);
  // A family is proved as if all bytes were set.
  for (const Footprint& footprint : footprints) {
    for (const ByteRange range : footprint.may_read) {
      is_blurred = is_blurred || has_unset_run(request.memory[footprint.object].contents, range);
    }
  }
  return footprints;
}

// `uninitialized` and `type-mismatch` are searched for again if the bytes to be read have new traits. Looking at them
// takes time, so that is done ever more rarely.
bool Launches::still_holds(const Request& request, Answer& answer) {
  if (answer.uses > 0 && rules_out_proof(answer.report.outcome)) return true;
  if (answer.contents) return answer.contents == request.key.hash_of_contents(context_, request.memory);
  if (answer.uses > kUsesAlwaysSearched && !std::has_single_bit(answer.uses)) return true;
  return std::ranges::includes(answer.traits,
                               traits_of(context_, request.memory, request.key.to_objects(answer.footprints)));
}

bool Launches::may_defer(const Request& request, const Shape& shape) const {
  if (!defers || shape.proofs < kProofsBeforeDeferring || shape.failed_families >= kMostFailedFamilies ||
      !request.key.is_concrete || request.key.has_pipe || shape.unproved.contains(request.key.numbers)) {
    return false;
  }
  if (shape.ignores_groups) return true;
  // Sizes can vary in a family only as whole groups.
  const semantics::NdRange& range = request.launch.range;
  for (size_t dimension = 0; dimension < 3; ++dimension) {
    const uint64_t global = request.key.numbers[dimension];
    const std::optional<uint64_t> local = range.local_size[dimension];
    const auto has_other_size = [&](const auto& entry) { return entry.first[dimension] != global; };
    if (local ? global % *local != 0 : std::ranges::any_of(shape.answers, has_other_size)) return false;
  }
  return true;
}

semantics::Launch Launches::with_memory(const Request& request) const {
  semantics::Launch launch = request.launch;
  launch.memory = request.memory;
  return launch;
}

void Launches::report_at(const Request& request, LaunchReport report) const {
  for (Finding& finding : report.outcome.findings) {
    if (request.site.file != nullptr)
      finding.diagnostic.labels.push_back({request.site.place(), "the host launches it here"});
  }
  report_(std::move(report));
}

std::vector<Footprint> Launches::check(const Request& request, Shape& shape) {
  const LaunchKey& key = request.key;
  semantics::Launch launch = with_memory(request);
  if (facts) launch.facts = facts();
  const Digest contents = key.hash_of_contents(context_, request.memory);
  LaunchResult result = check_launch(context_, launch, settings_, true);
  const bool is_proved = result.outcome.verdict() == Verdict::Verified;
  // An undecided proof may not have seen every access.
  const bool guesses = result.footprints.empty() || result.outcome.verdict() == Verdict::Inconclusive;
  if (guesses) result.footprints = guess_footprints(request, shape);
  std::erase_if(result.footprints, [&](const Footprint& footprint) {
    return request.memory[footprint.object].space == ir::Space::Constant &&
           request.memory[footprint.object].global != ir::kNone;
  });

  const bool uses_contents = result.used_contents || result.needs_lazy_contents || key.has_pipe || !key.is_concrete;
  const bool has_error = result.outcome.verdict() == Verdict::Defect;
  const LaunchReport report{std::move(result.outcome), !is_proved && (uses_contents || has_error),
                            result.needs_lazy_contents && !has_error};
  report_at(request, report);
  if (!is_proved) ++shape.failures;

  std::vector<Footprint> by_position = result.footprints;
  if (!key.to_positions(by_position)) return result.footprints;
  Answer& answer = shape.answers[key.numbers];
  answer.report = report;
  answer.path = path_;
  answer.rests_on_facts = is_proved && may_need_facts(request, launch.facts, uses_contents);
  answer.has_guessed_footprints = guesses;
  answer.footprints = std::move(by_position);
  answer.contents = uses_contents ? std::optional(contents) : std::nullopt;
  if (!uses_contents) answer.traits.merge(traits_of(context_, request.memory, result.footprints));
  if (answer.uses++ == 0 && is_proved && !uses_contents) ++shape.proofs;
  return result.footprints;
}

std::vector<Footprint> Launches::guess_footprints(const Request& request, Shape& shape) {
  has_guessed_footprints_ = true;
  if (!shape.widest) {
    shape.widest = widest_footprints(request.launch, request.memory);
    request.key.to_positions(*shape.widest);
  }
  return request.key.to_objects(*shape.widest);
}

Outcome Launches::prove_deferred() {
  Outcome outcome;
  for (Shape* shape : shapes_in_order_) {
    const std::optional<Key> unproved = shape->family ? shape->family->prove(outcome) : std::nullopt;
    if (!unproved) continue;
    shape->unproved.insert(*unproved);
    ++shape->failed_families;
    outcome.obstacles.push_back({shape->site.place(), "not all the launches that are made here were proved"});
  }
  return outcome;
}

bool Launches::compute(const Request& request, Shape& shape, std::vector<Footprint>& footprints) {
  const Steps allowed = request.key.has_pipe ? std::max(fuel, kStepsForPipes) : fuel;
  if (allowed == 0 || shape.is_too_costly || least_steps(request.launch) > allowed) return false;
  semantics::Launch launch = with_memory(request);
  if (shape.ignores_groups) launch.range = in_groups_of_one(launch.range);
  if (!launch.range.is_fixed()) return false;
  if (facts) launch.facts = facts();
  const size_t terms_before = context_.terms.size();
  Exploration run = explore(context_, launch, settings_, static_cast<int64_t>(allowed));
  fuel -=
      std::min(fuel, std::max(least_steps(launch), run.steps) + (context_.terms.size() - terms_before) * kStepsPerTerm);
  report_at(request, {{.findings = std::move(run.findings)}});
  shape.is_too_costly = !run.is_complete || !run.memory;
  if (shape.is_too_costly) return false;
  std::set<ObjectId> written(request.key.objects.begin(), request.key.objects.end());
  for (const Footprint& footprint : footprints) written.insert(footprint.object);
  for (const ObjectId id : written) {
    const ir::Space space = request.memory[id].space;
    if (space == ir::Space::Private || space == ir::Space::Local || request.memory.shares(*run.memory, id)) continue;
    request.memory.edit(id).contents = (*run.memory)[id].contents;
  }
  footprints = std::move(run.footprints);
  for (Footprint& footprint : footprints) {
    footprint.sure_read = footprint.may_read;
    has_computed_unknowns_ = has_computed_unknowns_ || std::ranges::any_of(footprint.may_write, [&](ByteRange range) {
                               return holds_unknown_values(context_, request.memory[footprint.object].contents, range);
                             });
  }
  return true;
}

// Bytes get the kernel's type only where no others of another type can be left among them.
void Launches::write_lazily(semantics::Memory& memory, const Footprint& footprint) {
  if (footprint.may_write.empty()) return;
  auto& tags = tags_[static_cast<size_t>(footprint.written_as)];
  const semantics::Tag tag{footprint.written_as, semantics::Side::Device};
  if (!tags) tags = std::make_shared<const std::vector<semantics::Tag>>(1, tag);
  semantics::Object& object = memory.edit(footprint.object);
  semantics::Run run = lazy_run(context_, lazy_name(object.name, true));
  for (const ByteRange range : footprint.may_write) {
    run.tags = tags;
    if (std::ranges::find(footprint.sure_write, range) == footprint.sure_write.end()) {
      object.contents.for_each_stretch(range, [&](ByteRange /*stretch*/, const semantics::Run* old) {
        const bool is_unset = old != nullptr && old->holds == semantics::Run::Holds::Unset;
        is_blurred = is_blurred || is_unset;
        if (!is_unset && (old == nullptr || old->tags != tags)) run.tags = nullptr;
      });
    }
    object.contents.fill(range, run);
  }
}

}  // namespace clverify::checker::host
