#include "checker/host/session.h"

#include <fmt/format.h>

#include <algorithm>

#include "checker/checks/fault_checks.h"
#include "checker/host/lazy.h"

namespace clverify::checker::host {
namespace {

constexpr size_t kMostWritesLogged = 4096;

}  // namespace

Session::Session(semantics::Context& shared, smt::Solver& shared_solver, const ir::Module& host, const Settings& asked,
                 Device& shared_device, Inputs& shared_inputs)
    : context(shared),
      terms(shared.terms),
      solver(shared_solver),
      module(host),
      settings(asked),
      device(shared_device),
      inputs(shared_inputs),
      interpreter(shared, host),
      evidence(shared, shared_solver, asked),
      results(shared, host) {
  interpreter.observers.push_back(this);
}

void Session::count_steps(Steps count) {
  steps += count;
  if (trial != nullptr) trial->steps += count;
}

// Results that were computed have no name to tell them by. `assert(0)` is decided by the branch that leads to it, which
// leaves no fact if it was computed.
Basis Session::basis_of(const Suspicion& assertion) {
  const bool is_literal = (*machine->frame().function)[assertion.site->operands.front()].op == ir::Op::Constant;
  if (assertion.conditions.empty() && !is_literal) return Basis::Host;
  if (device.launches.has_computed_unknowns()) return Basis::Either;
  if (!assertion.conditions.empty()) {
    return results.are_in(assertion.conditions.front()) ? Basis::KernelResults : Basis::Host;
  }
  return results.lead(*machine) ? Basis::Either : Basis::Host;
}

void Session::submit(Suspicion suspicion) {
  if (suspicion.kind == Kind::Assertion && suspicion.site != nullptr) suspicion.basis = basis_of(suspicion);
  suspicion.conditions.insert(suspicion.conditions.end(), machine->facts.begin(), machine->facts.end());
  if (trial != nullptr) {
    trial->suspicions.push_back(std::move(suspicion));
  } else if (Doubt* doubt = evidence.suspect(suspicion)) {
    doubt->is_final = !suspicion.kind && machine->is_certain && suspicion.cause == Term::None;
  }
}

void Session::suspect(Kind kind, Term condition, const std::function<std::string()>& message) {
  const ir::Instruction& site = machine->instruction();
  if (terms.is_false(condition) || (trial != nullptr && trial->is_probe) || evidence.ignores(kind, &site)) return;
  overhead += kStepsPerQuestion;
  submit({kind, &site, {site.range.place(), message()}, {condition}});
}

void Session::report(Finding finding, const ir::Instruction* site) {
  const Diagnostic& diagnostic = finding.diagnostic;
  const Label label{diagnostic.labels.empty() ? Place{} : diagnostic.labels.front().place, diagnostic.message};
  if (diagnostic.kind == Kind::Uninitialized && !settings.kinds.contains(Kind::Uninitialized)) {
    if (site != nullptr) obstruct({label.place, label.text + ", so what follows is not known"});
    return;
  }
  const bool is_sure =
      machine->is_certain && !(diagnostic.kind == Kind::HostRace && device.launches.has_guessed_footprints());
  if (trial == nullptr && (is_sure || !diagnostic.is_error())) {
    finding.witness.inputs.insert(finding.witness.inputs.begin(), inputs.fixed().begin(), inputs.fixed().end());
    evidence.confirm(std::move(finding), site);
  } else if (diagnostic.is_error()) {
    submit({diagnostic.kind, site, label});
  }
}

void Session::obstruct(const Label& reason, Term cause) { submit({std::nullopt, nullptr, reason, {}, cause}); }

void Session::suspect_until_computed(const Diagnostic& fault, const ir::Instruction* site) {
  const Label label{fault.labels.front().place, fault.message};
  if (Doubt* doubt = evidence.suspect({fault.kind, site, label, machine->facts})) {
    doubt->is_lazy = true;
    ++doubt->api_calls;  // the latest call is to be computed too
  }
}

void Session::suspect_rest() {
  obstruct({machine->instruction().range.place(), "what the host does after the fault here is not checked"});
}

void Session::report(LaunchReport launch) {
  Outcome& outcome = launch.outcome;
  results.on_launch();
  for (Finding& finding : std::exchange(outcome.findings, {})) report(std::move(finding));
  std::optional<Kind> open_kind;
  for (auto& [kind, status] : outcome.checks) {
    if (status == Status::Violated) status = Status::Proved;  // the finding, or the doubt about it, says otherwise
    if (status == Status::Undecided && !open_kind && !is_warning(kind)) open_kind = kind;
  }
  for (const Label& obstacle : std::exchange(outcome.obstacles, {})) {
    if (Doubt* doubt = evidence.suspect({open_kind, nullptr, obstacle, machine->facts})) {
      evidence.awaits_contents = evidence.awaits_contents || launch.needs_lazy_contents;
      doubt->is_fault = false;
      doubt->is_lazy = doubt->is_lazy || launch.depends_on_contents;
      doubt->is_final = machine->is_certain && !launch.depends_on_contents;
    }
  }
  evidence.outcome.merge(std::move(outcome));
}

void Session::blur() { (trial != nullptr ? trial->is_blurred : evidence.is_blurred) = true; }

void Session::tell_runtime(models::opencl::HostAccess access) {
  access.is_sure = access.is_sure && nesting == 0;  // the arms of a branch share the runtime
  if (trial != nullptr) {
    trial->watched.push_back(access);
  } else if (std::optional<models::opencl::Fault> fault = runtime->on_host_access(machine->memory, access)) {
    if (fault->is_sure) return report({std::move(*fault)});
    suspect_until_computed(*fault, &machine->instruction());
  }
}

void Session::note_possible_access(Value pointer, uint64_t bytes, bool writes) {
  if (!runtime->watches(pointer.object)) return;
  const models::opencl::HostAccess access{
      .pointer = pointer, .size = bytes, .writes = writes, .range = machine->instruction().range, .is_sure = false};
  const auto fault = trial == nullptr ? runtime->fault_of(machine->memory, access) : std::nullopt;
  if (!fault) return tell_runtime(access);
  suspect(fault->kind, terms.truth(true), [&] { return "it may be that " + fault->message; });
}

void Session::count_if_results(Value pointer, uint64_t bytes) {
  const semantics::Location at = machine->memory.locate(pointer);
  if (results.are_in(machine->memory[at.object].contents, {at.offset, at.offset + bytes})) ++reads_of_results;
}

void Session::note_read(Value pointer, uint64_t bytes) {
  count_if_results(pointer, bytes);
  if (trial != nullptr) {
    const semantics::Location at = machine->memory.locate(pointer);
    trial->reads.push_back({at.object, {at.offset, at.offset + bytes}});
  }
  note_possible_access(pointer, bytes, false);
}

void Session::note_write(Value pointer, Write write) {
  note_possible_access(pointer, write.hull.size(), true);
  log(std::move(write));
}

void Session::log(Write write) {
  if (nesting == 0) return;
  if (machine->writes.size() < kMostWritesLogged) {
    machine->writes.push_back(std::move(write));
  } else {
    machine->has_lost_writes = true;
  }
}

std::vector<Term> Session::facts_about_inputs() const {
  const auto is_lazy = [&](Term term) {
    const smt::Node& node = terms.node(term);
    return node.kind == smt::NodeKind::Symbol && !terms.info(node.symbol).is_input;
  };
  std::vector<Term> facts = machine->facts;
  std::erase_if(facts, [&](Term fact) { return std::ranges::any_of(terms.subterms({&fact, 1}), is_lazy); });
  return facts;
}

Value Session::settled(Value value) const {
  if (!value.is_symbolic) return value;
  for (const auto& [term, bits] : machine->known) {
    if (term != value.term()) continue;
    value.bits = bits;
    value.is_symbolic = false;
    break;
  }
  return value;
}

void Session::on_escaped_variable_ends(ObjectId object, const ir::Instruction& leave) {
  if (!runtime->watches(object)) return;
  const semantics::Object& variable = machine->memory[object];
  const SourceRange range = leave.range.file != nullptr ? leave.range : variable.origin;
  tell_runtime({Value::pointer(object), variable.size.value_or(0), true, range, true});
}

void Session::report_read_only(const semantics::Access& access) {
  if (evidence.ignores(Kind::OutOfBounds, &access.instruction)) return;
  const semantics::Object& object = access.memory[access.pointer.object];
  const bool is_literal = object.global != ir::kNone && !module.globals[object.global].pieces.empty();
  const std::string name = is_literal ? "a string literal" : fmt::format("`{}`", object.name);
  report({{Kind::OutOfBounds,
           name + " is written, but is in read-only memory",
           {{next_instruction(users_frame(access.process)).range.place(), "writes it"}}},
          {.actors = {describe_actor(module, access.process)}}},
         &access.instruction);
}

void Session::on_access(const semantics::Access& access) {
  if (runtime->watches(access.pointer.object)) {
    const models::opencl::HostAccess seen{access.pointer,           access.size, access.writes,
                                          access.instruction.range, false,       access.instruction.flags.is_volatile};
    const bool explains_stray = access.is_stray && trial == nullptr && runtime->fault_of(access.memory, seen);
    tell_runtime(seen);
    if (explains_stray) return;
  }
  if (access.is_stray) {
    if (evidence.ignores(Kind::OutOfBounds, &access.instruction)) return;
    FaultChecks checks(context, module);
    checks.on_access(access);
    report(std::move(checks.findings.front()), &access.instruction);
    return;
  }
  if (access.writes && !access.memory[access.pointer.object].is_writable) report_read_only(access);
  if (nesting == 0) return;
  const semantics::Location at = access.location;
  const ByteRange bytes{at.offset, at.offset + access.size};
  if (access.reads && trial != nullptr) trial->reads.push_back({at.object, bytes});
  if (!access.writes) return;
  Write write{.object = at.object, .hull = bytes, .is_sure = true, .offset = Value::of(at.offset), .size = access.size};
  if (access.stored != nullptr && access.instruction.op == ir::Op::Store) {
    write.type = (*access.process.stack.back().function)[access.instruction.operands[1]].type;
    write.values = range_of(context, *access.stored, write.type);
    write.is_aligned = at.offset % access.size == 0;
    write.is_result = results.are_in(*access.stored);
  }
  log(std::move(write));
}

void Session::on_failed_check(const semantics::Process& process, const ir::Instruction& check) {
  if (evidence.ignores(check.as<Kind>(), &check)) return;
  FaultChecks checks(context, module);
  checks.on_failed_check(process, check);
  report(std::move(checks.findings.front()), &check);
}

void Session::on_tainted_use(const semantics::Process& process, const ir::Instruction& user, semantics::Use use,
                             semantics::TaintId taint) {
  const semantics::Taint::Cause cause = context.taint(taint).cause;
  if (cause == semantics::Taint::Cause::Failure) {
    if (use == semantics::Use::Branch) runtime->on_failure_tested(taint);
    return;
  }
  const Kind kind = cause == semantics::Taint::Cause::Unset ? Kind::Uninitialized : Kind::TypeMismatch;
  if ((kind == Kind::TypeMismatch || settings.kinds.contains(kind)) && evidence.ignores(kind, &user)) return;
  FaultChecks checks(context, module);
  checks.on_tainted_use(process, user, use, taint);
  if (!checks.findings.empty()) report(std::move(checks.findings.front()), &user);
}

}  // namespace clverify::checker::host
