#include "report/cvl/launch_program.h"

#include <fmt/format.h>

#include <algorithm>

#include "checker/explorer/inputs.h"
#include "checker/program/program_launch.h"
#include "report/cvl/body_writer.h"
#include "support/error.h"

namespace clverify::report {
namespace {

constexpr std::string_view kProgramTemplate = R"(// A launch of kernel `{kernel}`, with one process for each work-item.
#include <launch.cvh>

{definitions}{globals}
void {function}({parameters}) {{
{body}}}

int main(void) {{
  enum {{ WORK_ITEMS = {work_items} }};
  $ndrange range = {{{range}}};
  $proc work_items[WORK_ITEMS];
  $launch(&range);  // gives each process its ids, and each group a `$barrier` and its own `$local` memory
  for (int item = 0; item < WORK_ITEMS; ++item) work_items[item] = $spawn {function}({arguments});
  $waitall(work_items, WORK_ITEMS);
  return 0;
}}
)";

class ProgramWriter {
 public:
  ProgramWriter(semantics::Context& context, const semantics::Launch& launch)
      : context_(context), launch_(launch), kernel_(*launch.kernel), types_(identifiers_) {}

  std::string run() {
    const uint64_t work_items = checker::count_work_items(launch_.range);
    if (!launch_.range.is_fixed() || work_items > checker::kMaxSpawnedWorkItems) {
      throw InputError(kernel_.range.place(),
                       fmt::format("give a launch of at most {} work-items, with `--global-size` and `--local-size`",
                                   checker::kMaxSpawnedWorkItems));
    }
    const std::string function = identifiers_.fresh(kernel_.name);
    for (size_t index = 0; index < kernel_.parameters.size(); ++index) declare_parameter(index);
    for (ir::ValueId id = 0; id < kernel_.instructions.size(); ++id) {
      if (kernel_[id].op == ir::Op::GlobalAddress) given_[id] = declare_global(kernel_[id].immediate);
    }
    ValueWriter values(kernel_, identifiers_, types_, std::move(given_));
    const std::string body = private_copies_ + write_body(kernel_, values);
    const std::string& definitions = types_.definitions();
    return fmt::format(
        kProgramTemplate, fmt::arg("kernel", kernel_.name), fmt::arg("function", function),
        fmt::arg("definitions", definitions + (definitions.empty() ? "" : "\n")), fmt::arg("globals", globals_),
        fmt::arg("body", body), fmt::arg("work_items", work_items),
        fmt::arg("parameters", parameters_.empty() ? "void" : fmt::to_string(fmt::join(parameters_, ", "))),
        fmt::arg("range", describe_range()), fmt::arg("arguments", fmt::join(arguments_, ", ")));
  }

 private:
  std::string describe_range() const {
    const semantics::NdRange& range = launch_.range;
    const unsigned dimensions = range.dimensions.value_or(3);
    std::string text = fmt::format(".dimensions = {}", dimensions);
    const auto add = [&](std::string_view member, const semantics::OpenTriple& sizes) {
      std::vector<std::string> numbers;
      for (size_t d = 0; d < dimensions; ++d)
        numbers.push_back(fmt::format("{}{}", sizes[d].value_or(0), sizes[d] > INT64_MAX ? "ul" : ""));
      text += fmt::format(", .{} = {{{}}}", member, fmt::join(numbers, ", "));
    };
    add("global_size", range.global_size);
    add("local_size", range.local_size);
    if (range.offset != semantics::OpenTriple{0, 0, 0}) add("global_offset", range.offset);
    if (range.sub_group_size) text += fmt::format(", .sub_group_size = {}", *range.sub_group_size);
    return text;
  }

  void declare_parameter(size_t index) {
    const ir::Parameter& parameter = kernel_.parameters[index];
    const ir::Variable& variable = *parameter.variable;
    if (variable.type->is_aggregate()) return declare_struct(variable, parameter.values.front());
    const CType type = CType::of(*variable.type);
    for (size_t lane = 0; lane < parameter.values.size(); ++lane) {
      const semantics::Value argument = launch_.arguments[index][lane];
      const std::string name =
          identifiers_.fresh(variable.name + (parameter.values.size() > 1 ? fmt::format("_s{:x}", lane) : ""));
      const bool is_local = launch_.memory[argument.object].space == ir::Space::Local;
      given_[parameter.values[lane]] = {name, type};
      parameters_.push_back(fmt::format("{}{} {}", is_local ? "$local " : "", types_.name_of(type), name));
      if (type.scalar == ir::Scalar::Pointer) {
        declare_buffer(name, type, launch_.memory[argument.object]);
      } else if (argument.is_symbolic) {
        globals_ += fmt::format("$input {} {};\n", types_.name_of(type), name);
      }
      const bool is_fixed = type.scalar != ir::Scalar::Pointer && !argument.is_symbolic;
      arguments_.push_back(is_fixed ? literal(types_, type, argument.bits).text : name);
    }
  }

  void declare_buffer(const std::string& name, const CType& pointer, const semantics::Object& buffer) {
    const uint64_t element_bytes = pointer.pointee != nullptr ? pointer.pointee->size : 1;
    globals_ += fmt::format("{} {} {}[{}];\n", buffer.space == ir::Space::Local ? "$local" : "$input",
                            pointer.pointee != nullptr ? types_.name_of(*pointer.pointee) : "char", name,
                            buffer.size ? std::to_string(*buffer.size / element_bytes) : "");
  }

  // Each work-item has its own copy of a struct that is passed by value.
  void declare_struct(const ir::Variable& variable, ir::ValueId address) {
    const std::string name = identifiers_.fresh(variable.name);
    const std::string given = identifiers_.fresh(variable.name + "_given");
    const std::string type = types_.name_of(*variable.type);
    globals_ += fmt::format("$input {} {}[1];\n", type, given);
    parameters_.push_back(fmt::format("{}* {}", type, given));
    arguments_.push_back(given);
    private_copies_ += fmt::format("  {} {} = *{};\n", type, name, given);
    given_[address] = {name, {}, variable.type};
  }

  const CVariable& declare_global(uint64_t index) {
    if (const auto known = declared_.find(index); known != declared_.end()) return known->second;
    const ir::Global& global = launch_.module->globals[index];
    const ir::Type& type = *global.variable.type;
    if (!global.is_defined || type.size == 0)
      throw InputError(global.variable.declared.place(), "a variable without a definition cannot be shown");
    const bool is_text = !global.pieces.empty() || !global.bytes.empty();
    const CVariable& variable =
        declared_[index] = {identifiers_.fresh(is_text ? "text" : global.variable.name), {}, &type};
    const std::string_view space = global.space == ir::Space::Local      ? "$local "
                                   : global.space == ir::Space::Constant ? "$constant "
                                                                         : "";
    const std::string declaration = std::string(space) + types_.declaration(type, variable.name);
    uint64_t end = global.bytes.size();
    for (const ir::InitialValue& initial : global.values) end = std::max(end, initial.offset + 1);
    // Its initialiser may hold its own address, or that of a variable whose initialiser does.
    const auto is_address = [](const ir::InitialValue& initial) { return initial.global != ir::kNone; };
    if (std::any_of(global.values.begin(), global.values.end(), is_address))
      globals_ += "extern " + declaration + ";\n";
    const std::string value = end == 0 ? "" : " = " + initialiser(launch_.globals[index], type, end);
    globals_ += declaration + value + ";\n";
    return variable;
  }

  // The bytes from `end` on are zero.
  std::string initialiser(semantics::Value at, const ir::Type& type, uint64_t end) {
    const auto part = [&](uint64_t offset, const ir::Type& held) {
      return initialiser(semantics::Value::pointer(at.object, at.bits + offset), held, end);
    };
    std::vector<std::string> parts;
    if (CTypes::has_elements(type)) {
      for (uint64_t offset = 0; offset < type.size && at.bits + offset < end; offset += type.element->size)
        parts.push_back(part(offset, *type.element));
    } else if (type.kind == ir::TypeKind::Struct &&
               std::all_of(type.fields.begin(), type.fields.end(), CTypes::is_member)) {
      for (const ir::Field& field : type.fields)
        parts.push_back(fmt::format(".{} = {}", types_.member_name(field), part(field.offset, *field.type)));
    } else if (type.kind == ir::TypeKind::Union) {
      const std::string bytes =
          launch_.memory[at.object].contents.read_bytes(context_, {at.bits, at.bits + type.size}).value_or("");
      parts.push_back(fmt::format("{{{}}}", fmt::join(std::vector<uint8_t>(bytes.begin(), bytes.end()), ", ")));
    } else if (type.is_aggregate()) {
      throw InputError(launch_.memory[at.object].origin.place(), "the initialiser of this variable cannot be shown");
    } else {
      return scalar_initialiser(at, type);
    }
    return fmt::format("{{{}}}", parts.empty() ? "0" : fmt::to_string(fmt::join(parts, ", ")));
  }

  std::string scalar_initialiser(semantics::Value at, const ir::Type& type) {
    const CType held = type.scalar == ir::Scalar::Pointer ? CType{ir::Scalar::Pointer}
                       : type.scalar == ir::Scalar::Bool  ? CType{ir::Scalar::I8}
                                                          : CType::of(type);
    const semantics::Value value = launch_.memory.load(context_, at, held.scalar).value;
    if (value.object != semantics::kNoObject)
      return fmt::format("(char*)&{} + {}", declare_global(launch_.memory[value.object].global).name, value.bits);
    const bool is_short = held.scalar <= ir::Scalar::I32;
    return is_short ? ir::format_value({.scalar = held.scalar, .is_signed = held.is_signed}, value.bits)
                    : literal(types_, held, value.bits).text;
  }

  semantics::Context& context_;
  const semantics::Launch& launch_;
  const ir::Function& kernel_;
  Identifiers identifiers_;
  CTypes types_;
  std::map<ir::ValueId, CVariable> given_;
  std::map<uint64_t, CVariable> declared_;  // by global
  std::string globals_;
  std::vector<std::string> parameters_;
  std::vector<std::string> arguments_;
  std::string private_copies_;
};

}  // namespace

std::string launch_as_program(semantics::Context& context, const semantics::Launch& launch) {
  return ProgramWriter(context, launch).run();
}

}  // namespace clverify::report
