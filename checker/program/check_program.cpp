// Checks a .cvl program. As for a launch, the search runs on symbolic inputs, and what it finds is reported only from a
// second search on concrete ones. Work-items are checked as the kernel that they run.
#include "checker/program/check_program.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

#include "checker/explorer/deadlock_report.h"
#include "checker/explorer/witnesses.h"
#include "checker/kernel/check_launch.h"
#include "checker/program/program_machine.h"

namespace clverify::checker {
namespace {

constexpr int64_t kFuelForProgram = 4'000'000'000;
constexpr int64_t kFuelAfterError = 50'000;
constexpr size_t kMaxElementsShown = 16;
constexpr uint32_t kMaxProcessesWatched = 16;
constexpr std::array kProgramKinds{Kind::DataRace,      Kind::BarrierDivergence, Kind::Deadlock, Kind::OutOfBounds,
                                   Kind::Uninitialized, Kind::DivisionByZero,    Kind::Assertion};
constexpr std::pair<std::string_view, std::string_view> kSpellingsInHelp[] = {
    {"`barrier(", "`$barrier_among($WORK_GROUP, "},
    {"CLK_LOCAL_MEM_FENCE", "$LOCAL"},
    {"CLK_GLOBAL_MEM_FENCE", "$GLOBAL"},
    {"CLK_IMAGE_MEM_FENCE", "$IMAGE"},
    {"wait_group_events", "$wait_for_copy"},
    {"memory_scope_device", "$DEVICE"}};

std::string format_input(semantics::Context& context, const semantics::Contents& contents, const ir::Type& type,
                         uint64_t offset) {
  if (!type.is_aggregate())
    return ir::format_value(type, contents.load(context, offset, ir::size_of(type.scalar)).value.bits);
  std::vector<std::string> parts;
  for (uint64_t i = 0; i < std::min<uint64_t>(type.count, kMaxElementsShown); ++i)
    parts.push_back(format_input(context, contents, *type.element, offset + i * type.element->size));
  for (const ir::Field& field : type.fields)
    parts.push_back(format_input(context, contents, *field.type, offset + field.offset));
  return fmt::format("{{{}{}}}", fmt::join(parts, ", "), type.count > kMaxElementsShown ? ", ..." : "");
}

Finding describe_program_deadlock(const ProgramMachine& machine, const semantics::Launch& program,
                                  const Deadlock& deadlock) {
  Finding finding{{Kind::Deadlock, "no process can go on"}};
  const semantics::Group& everyone = *deadlock.world.processes.groups.front();
  // Those that wait for other processes come last: they are seldom the cause.
  for (const bool waits_for_process : {false, true}) {
    for (uint32_t index = 0; index < everyone.members.size(); ++index) {
      const semantics::Member& member = *everyone.members[index];
      const bool is_joining = member.state == semantics::Member::State::Waiting && member.iteration == 0;
      if (member.process.is_finished() || is_joining != waits_for_process) continue;
      Actor actor = describe_actor(*program.module, member.process);
      actor.waiting = machine.describe_wait(deadlock.world, index);
      finding.diagnostic.labels.push_back({actor.place, actor.name + " " + actor.waiting});
      for (size_t depth = member.process.stack.size() - 1; depth-- > 0;) {
        const Label call{semantics::next_instruction(member.process.stack[depth]).range.place(),
                         fmt::format("in this call of `{}`", member.process.stack[depth + 1].function->name)};
        if (std::find(finding.diagnostic.labels.begin(), finding.diagnostic.labels.end(), call) ==
            finding.diagnostic.labels.end())
          finding.diagnostic.labels.push_back(call);
      }
      finding.witness.actors.push_back(std::move(actor));
    }
  }
  add_schedule(finding, machine, program.memory, deadlock);
  return finding;
}

class ProgramChecker {
 public:
  ProgramChecker(semantics::Context& context, const std::shared_ptr<const ir::Module>& module, const ir::Function& main,
                 const Settings& settings)
      : context_(context), settings_(settings), program_{module, {module, &main}} {
    program_.globals = semantics::allocate_globals(context, program_.memory, *module);
    program_.arguments = {std::vector<semantics::Value>(main.parameters.size())};
    for (size_t i = 0; i < module->globals.size(); ++i) {
      if (module->globals[i].is_input) inputs_.push_back(program_.globals[i].object);
    }
    if (module->find_function("$launch") != nullptr) name_scalar_inputs();
  }

  // The first try orders too little, which is quicker, and enough for most programs.
  Outcome run() {
    if (!search_symbolically(true)) {
      outcome_ = {};
      search_symbolically(false);
    }
    if (!has_launched_ || has_interleaved_)
      outcome_.assumptions.emplace_back("every process that can take a step takes one sooner or later");
    return std::move(outcome_);
  }

 private:
  // Each becomes one symbol, as a kernel's open argument is, so that preconditions can speak of it.
  void name_scalar_inputs() {
    for (const semantics::ObjectId id : inputs_) {
      const ir::Type& type = *program_.memory[id].type;
      if (type.kind != ir::TypeKind::Integer && type.kind != ir::TypeKind::Float) continue;
      const semantics::Value symbol = context_.input(program_.memory[id].name, ir::width_of(type.scalar));
      program_.memory.store(context_, semantics::Value::pointer(id), type.scalar, symbol, {type.scalar});
    }
  }

  void check_work_items(const semantics::Launch& given) {
    Settings settings = settings_;
    settings.kinds.erase(Kind::TypeMismatch);  // there is no host to disagree with
    semantics::Launch launch = given;
    if (!launch.range.sub_group_size) launch.range.sub_group_size = settings.sub_group_size;
    Outcome outcome = check_launch(context_, launch, settings).outcome;
    for (std::string& gap : outcome.not_checked) gap = gap.substr(0, gap.find("; give "));  // options for kernels
    for (Finding& finding : outcome.findings) {
      for (Note& note : finding.diagnostic.notes) {
        for (const auto& [in_kernel, in_program] : kSpellingsInHelp)
          boost::replace_all(note.text, in_kernel, in_program);
      }
    }
    outcome_.merge(std::move(outcome));
    has_launched_ = true;
  }

  // False if it stopped at a race that only its forgetting made.
  bool search_symbolically(bool forgets_finished) {
    Rules symbolic = rules(false);
    symbolic.forgets_finished = forgets_finished;
    ProgramMachine machine(context_, program_, symbolic);
    machine.fuel = kFuelForProgram;
    machine.on_launch = [this](const semantics::Launch& launch) { check_work_items(launch); };
    const SearchResult result =
        search(machine, options([&](const World& world) {
                 for (const Finding& finding : std::exchange(machine.findings, {}))
                   reproduce(machine, world, finding.diagnostic);
                 return outcome_.verdict() != Verdict::Defect && !(forgets_finished && has_unreal_finding_);
               }));
    if (result.deadlock)
      reproduce(machine, result.deadlock->world,
                {Kind::Deadlock, "no process can go on", {{program_.kernel->range.place()}}});
    if (result.is_complete && result.executions == 0 && result.states == 0 && machine.failed_assumption) {
      throw InputError(*machine.failed_assumption, "no run of the program meets this assumption");
    }
    const bool is_proved = result.is_complete && !machine.obstacle;
    has_interleaved_ = result.states > 0;
    for (const Kind kind : kProgramKinds) {
      if (settings_.kinds.contains(kind))
        outcome_.merge({.checks = {{kind, is_proved ? Status::Proved : Status::Undecided}}});
    }
    // It has no place, so it shows only if the error is then suppressed.
    const Label stopped{{}, "the search stopped at the first error"};
    if (!is_proved)
      outcome_.obstacles.push_back(outcome_.verdict() == Verdict::Defect ? stopped
                                                                         : machine.obstacle.value_or(stopped));
    return is_proved || outcome_.verdict() == Verdict::Defect ||
           (!has_unreal_finding_ && settings_.kinds.contains(Kind::DataRace));
  }

  Rules rules(bool is_concrete) const {
    return {.kinds = settings_.kinds, .is_concrete = is_concrete, .compares_clocks = true};
  }

  SearchOptions options(FindingListener on_findings) const {
    SearchOptions options{.on_findings = std::move(on_findings)};
    if (settings_.kinds.contains(Kind::Deadlock)) options.fairness = Fairness{};
    return options;
  }

  void reproduce(Machine& machine, const World& world, const Diagnostic& suspected) {
    const std::optional<smt::Model> model = machine.oracle.model_of(world.path, std::exchange(machine.wanted, {}));
    for (const Filler filler : kFillers) {
      if (outcome_.verdict() == Verdict::Defect) return;
      if (!model) break;
      const ConcreteLaunch concrete = make_concrete(context_, program_, inputs_, {*model, {}, filler});
      if (run_concretely(concrete.launch, suspected.kind, 2 * (kFuelForProgram - machine.fuel) + kFuelAfterError))
        return;
      if (!concrete.filler) break;
    }
    has_unreal_finding_ = true;
    machine.note_obstacle(suspected.labels.front().place,
                          "no inputs were found that show this, nor a proof that none do: " + suspected.message);
  }

  bool run_concretely(const semantics::Launch& concrete, Kind suspected, int64_t fuel) {
    ProgramMachine machine(context_, concrete, rules(true));
    machine.fuel = fuel;
    for (uint32_t process = 0; process < kMaxProcessesWatched; ++process)
      machine.watched.push_back(agent_of(0, process));
    std::vector<Finding> seen;
    const SearchResult result = search(machine, options([&](const World& world) {
                                         for (Finding& finding : std::exchange(machine.findings, {})) {
                                           if (!finding.diagnostic.is_error() && finding.diagnostic.kind != suspected)
                                             continue;
                                           machine.limit_fuel(kFuelAfterError);
                                           finding.witness.schedule =
                                               describe_schedule(machine, concrete.memory, *world.trail);
                                           seen.push_back(std::move(finding));
                                         }
                                         return true;
                                       }));
    if (result.deadlock) seen.push_back(describe_program_deadlock(machine, concrete, *result.deadlock));
    for (Finding& finding : seen) {
      add_inputs(concrete.memory, finding);
      outcome_.add(std::move(finding));
    }
    return !seen.empty();
  }

  void add_inputs(const semantics::Memory& memory, Finding& finding) {
    std::vector<std::string> shown;
    for (const semantics::ObjectId id : inputs_) {
      const NamedValue& input = finding.witness.inputs.emplace_back(
          NamedValue{memory[id].name, format_input(context_, memory[id].contents, *memory[id].type, 0)});
      shown.push_back(input.name + " = " + input.value);
    }
    for (const Step& step : finding.witness.schedule) {
      if (step.action.starts_with("chooses"))
        shown.push_back(fmt::format("{} {} at line {}", step.actor, step.action, step.place.line));
    }
    if (!shown.empty())
      finding.diagnostic.notes.insert(finding.diagnostic.notes.begin(),
                                      {"inputs", fmt::format("{}", fmt::join(shown, ", "))});
  }

  semantics::Context& context_;
  const Settings& settings_;
  semantics::Launch program_;
  std::vector<semantics::ObjectId> inputs_;
  Outcome outcome_;
  bool has_unreal_finding_ = false;
  bool has_launched_ = false;
  bool has_interleaved_ = false;
};

}  // namespace

Outcome check_concurrent_program(semantics::Context& context, const std::shared_ptr<const ir::Module>& module,
                                 const Settings& settings) {
  const ir::Function* main = module->find_function("main");
  if (main == nullptr || !main->is_defined())
    throw InputError({module->origin.units.front()->name()}, "the program has no `main`");
  Outcome outcome = ProgramChecker(context, module, *main, settings).run();
  outcome.subject = "program `" + module->origin.units.front()->name() + "`";
  outcome.place = main->range.place();
  return outcome;
}

}  // namespace clverify::checker
