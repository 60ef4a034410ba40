#include "checker/checks/fault_checks.h"

#include <fmt/format.h>

#include <algorithm>

namespace clverify::checker {
namespace {

constexpr size_t kMaxVariablesShown = 4;
constexpr size_t kMaxValuesSearched = 64;

std::string coordinates(const semantics::Triple& id, unsigned dimensions) {
  if (dimensions <= 1) return fmt::format("{}", id[0]);
  return fmt::format("({})", fmt::join(id.begin(), id.begin() + std::min(dimensions, 3U), ","));
}

// The nearest named numbers that the next instruction depends on.
std::vector<NamedValue> variables_behind(const semantics::Frame& frame) {
  const ir::Function& function = *frame.function;
  const ir::Instruction& user = semantics::next_instruction(frame);
  std::vector<ir::ValueId> queue(user.operands.begin(), user.operands.end());
  if (user.op == ir::Op::Store) queue.pop_back();
  std::vector<NamedValue> variables;
  for (size_t i = 0; i < queue.size() && i < kMaxValuesSearched && variables.size() < kMaxVariablesShown; ++i) {
    const ir::Instruction& instruction = function[queue[i]];
    const ir::Variable* variable = instruction.variable;
    const semantics::Value value = frame.registers[queue[i]];
    const bool is_number = variable != nullptr && variable->type->scalar == instruction.type &&
                           variable->type->lanes() == 1 && instruction.type != ir::Scalar::Pointer;
    if (is_number && !value.is_symbolic && value.taint == 0 && instruction.op != ir::Op::Constant) {
      const auto has_name = [&](const NamedValue& shown) { return shown.name == variable->name; };
      if (std::none_of(variables.begin(), variables.end(), has_name)) {
        variables.push_back({variable->name, ir::format_value(*variable->type, value.bits)});
      }
    } else if (ir::is_pure(instruction.op) || instruction.op == ir::Op::PointerAdd ||
               instruction.op == ir::Op::Unspecified) {
      queue.insert(queue.end(), instruction.operands.begin(), instruction.operands.end());
    }
  }
  return variables;
}

std::string extent_of(const semantics::Object& object) {
  const uint64_t size = object.size.value_or(0);
  const ir::Type* element = object.type;
  if (element != nullptr && !object.is_buffer)
    element = element->kind == ir::TypeKind::Array ? element->element : nullptr;
  const bool counts_elements = element != nullptr && element->size != 0 && size % element->size == 0;
  const uint64_t count = counts_elements ? size / element->size : size;
  return fmt::format("{} {}{}", count, counts_elements ? "element" : "byte", count == 1 ? "" : "s");
}

std::string why_stray(const semantics::Access& access, std::string_view verb) {
  const semantics::Object& object = access.memory[access.pointer.object];
  if (&object == &access.memory[semantics::kNoObject]) {
    if (access.pointer.is_null()) return fmt::format("a null pointer is {} through", verb);
    return fmt::format("address {:#x}, which lies in no object, is {}", access.pointer.bits, verb);
  }
  if (!object.is_live || !access.memory[access.location.object].is_live) {
    return fmt::format("`{}` is {} after its life has ended", object.name, verb);
  }
  const bool is_scalar = access.instruction.op != ir::Op::Call && access.instruction.op != ir::Op::AsyncCopy;
  if (is_scalar && object.type != nullptr) {
    return fmt::format("`{}` is {}, but `{}` has {}", object.describe(access.pointer.bits, access.size), verb,
                       object.name, extent_of(object));
  }
  return fmt::format("{} bytes are {} at offset {} of `{}`, which has {} bytes", access.size, verb,
                     static_cast<int64_t>(access.pointer.bits), object.name, object.size.value_or(0));
}

std::string_view effect_of(semantics::Use use) {
  switch (use) {
    case semantics::Use::Branch:
      return "decides a branch";
    case semantics::Use::Address:
      return "decides an address";
    case semantics::Use::StoreToGlobal:
      return "is stored to global memory";
    default:
      return "decides what a call does";
  }
}

std::string_view number_name(ir::Scalar type) {
  switch (type) {
    case ir::Scalar::F16:
      return "half";
    case ir::Scalar::F32:
      return "float";
    case ir::Scalar::F64:
      return "double";
    case ir::Scalar::I16:
      return "short";
    case ir::Scalar::I64:
      return "long";
    default:
      return "int";
  }
}

}  // namespace

std::string name_of(const ir::Module& module, const semantics::Process& process, unsigned dimensions) {
  if (module.language == ir::Language::Cvl) return fmt::format("process {}", process.number);
  if (module.language != ir::Language::OpenClC) return "the host";
  return fmt::format("work-item {} of group {}", coordinates(process.work_item.local, dimensions),
                     coordinates(process.work_item.group, dimensions));
}

const semantics::Frame& users_frame(const semantics::Process& process) {
  for (auto frame = process.stack.rbegin(); frame != process.stack.rend(); ++frame) {
    const SourceFile* file = frame->function->range.file;
    if (file == nullptr || !file->name().starts_with('<')) return *frame;
  }
  return process.stack.back();
}

Actor describe_actor(const ir::Module& module, const semantics::Process& process, unsigned dimensions) {
  Actor actor{name_of(module, process, dimensions), process.work_item};
  if (process.is_finished()) return actor;
  actor.place = semantics::next_instruction(users_frame(process)).range.place();
  actor.variables = variables_behind(users_frame(process));
  return actor;
}

std::string with_variables(const Actor& actor) {
  std::string text;
  for (const NamedValue& variable : actor.variables) {
    text += fmt::format("{} {} = {}", text.empty() ? ", with" : ",", variable.name, variable.value);
  }
  return text;
}

Finding& FaultChecks::report(const semantics::Process& process, Kind kind, std::string message,
                             const std::string& action) {
  Actor actor = describe_actor(module_, process, dimensions_);
  Finding& finding = findings.emplace_back(Finding{{kind, std::move(message)}});
  finding.diagnostic.labels.push_back({actor.place, fmt::format("{} {}{}", actor.name, action, with_variables(actor))});
  finding.witness.actors.push_back(std::move(actor));
  return finding;
}

void FaultChecks::on_access(const semantics::Access& access) {
  const semantics::Object& object = access.memory[access.pointer.object];
  const bool breaks_flags = (access.writes && !object.is_writable) || (access.reads && !object.is_readable);
  if (!access.is_stray && (!breaks_flags || module_.language != ir::Language::OpenClC)) return;
  const Kind kind = access.is_stray ? Kind::OutOfBounds : Kind::ApiMisuse;
  if (!is_new(access.instruction, kind)) return;

  const bool writes = access.writes && (access.is_stray || !object.is_writable);
  const std::string_view verb = writes ? "written" : "read";
  const bool is_constant = object.space == ir::Space::Constant;
  const std::string_view limit = is_constant ? "is constant"
                                 : writes    ? "was created CL_MEM_READ_ONLY"
                                             : "was created CL_MEM_WRITE_ONLY";
  Finding& finding =
      report(access.process, kind,
             access.is_stray ? why_stray(access, verb) : fmt::format("`{}` is {}, but {}", object.name, verb, limit),
             writes ? "writes it" : "reads it");
  if (object.origin.file != nullptr && !access.is_stray && !is_constant) {
    finding.diagnostic.labels.push_back({object.origin.place(), "it is created here"});
    finding.diagnostic.notes.push_back({"help", "create the buffer with `CL_MEM_READ_WRITE`"});
  }
  Actor& actor = finding.witness.actors.back();
  actor.object = object.name;
  actor.offset = access.pointer.bits;
  actor.size = access.size;
  actor.writes = writes;
}

void FaultChecks::on_failed_check(const semantics::Process& process, const ir::Instruction& check) {
  const auto kind = check.as<Kind>();
  if (!is_new(check, kind)) return;
  const std::string quoted = check.range.text().empty() ? "this" : fmt::format("`{}`", check.range.text());
  switch (kind) {
    case Kind::DivisionByZero:
      report(process, kind, quoted + " divides by zero", "divides by zero");
      break;
    case Kind::OutOfBounds:
      report(process, kind, quoted + " is out of bounds", "goes past the end");
      break;
    case Kind::TypeMismatch:
      report(process, kind, quoted + " does not fit the image's channel type", "calls it");
      break;
    case Kind::Assertion:
      report(process, kind, quoted + " fails", "finds it false");
      break;
    default:
      report(process, kind, fmt::format("{} {}", quoted, check.complaint), "comes here");
  }
}

void FaultChecks::on_tainted_use(const semantics::Process& process, const ir::Instruction& user, semantics::Use use,
                                 semantics::TaintId taint) {
  const semantics::Taint& cause = context_.taint(taint);
  const std::string source = cause.name.empty() ? "" : fmt::format(" from `{}`", cause.name);
  if (cause.cause == semantics::Taint::Cause::Unset) {
    if (!is_new(user, Kind::Uninitialized)) return;
    Finding& finding = report(process, Kind::Uninitialized,
                              fmt::format("a never-written value{} {}", source, effect_of(use)), "uses it");
    if (cause.origin.file != nullptr)
      finding.diagnostic.labels.push_back({cause.origin.place(), "it starts unset here"});
    return;
  }
  if (cause.cause != semantics::Taint::Cause::Mistyped) return;
  if (use == semantics::Use::Argument || !is_new(user, Kind::TypeMismatch)) return;
  const std::string_view writer = cause.written_as.side == semantics::Side::Host ? "the host" : "a kernel";
  const semantics::Frame& frame = process.stack.back();
  const auto tainted = std::find_if(user.operands.begin(), user.operands.end(),
                                    [&](ir::ValueId id) { return frame.registers[id].taint == taint; });
  const std::string_view read_as =
      tainted == user.operands.end() ? "another type" : number_name((*frame.function)[*tainted].type);
  Finding& finding = report(process, Kind::TypeMismatch,
                            fmt::format("bytes{} that {} wrote as {} are used as {}", source, writer,
                                        number_name(cause.written_as.type), read_as),
                            "computes with them");
  if (cause.origin.file != nullptr) finding.diagnostic.labels.push_back({cause.origin.place(), "they come from here"});
  finding.diagnostic.notes.push_back({"help", "give the host and the kernel the same type and layout"});
}

}  // namespace clverify::checker
