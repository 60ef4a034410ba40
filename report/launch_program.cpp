#include "report/launch_program.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "ir/math.h"
#include "report/work_item_writer.h"
#include "support/error.h"

namespace clverify::report {
namespace {

constexpr uint64_t kMostProcesses = 4096;

constexpr std::string_view kProgramTemplate = R"(// A launch of kernel `{kernel}`, with one process for each work-item.
{caveats}#include <civlc.cvh>
#include <concurrency.cvh>

typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;
typedef _Bool bool;
typedef char* address;
#define INFINITY __builtin_inff()
#define NAN __builtin_nanf("")

enum {{ DIMENSIONS = {dimensions}, GROUPS = {groups}, GROUP_SIZE = {group_size}, SUB_GROUP_SIZE = {sub_group_size} }};
const ulong global_size[3] = {{{global_size}}}, local_size[3] = {{{local_size}}};
const ulong num_groups[3] = {{{num_groups}}}, global_offset[3] = {{{offset}}};

{globals}
$gbarrier group_barriers[GROUPS];

// All who meet at a barrier must bring the same key: its number, mixed with the trips of the loops around it.
ulong mixed(ulong key, ulong value) {{ return key * 1000003 + value; }}
{functions}
void run_kernel(int group, int rank, $barrier barrier{sub_group_parameter}) {{
  ulong group_id[3] = {{group % num_groups[0], group / num_groups[0] % num_groups[1], group / num_groups[0] / num_groups[1]}};
  ulong local_id[3] = {{rank % local_size[0], rank / local_size[0] % local_size[1], rank / local_size[0] / local_size[1]}};
  ulong global_id[3];
  for (int d = 0; d < 3; ++d) global_id[d] = global_offset[d] + group_id[d] * local_size[d] + local_id[d];
{declarations}
{statements}}}

// The end of the kernel is a barrier too, so that leaving early shows as a divergence.
void work_item(int group, int rank) {{
  $barrier barrier = $barrier_create($here, group_barriers[group], rank);
{sub_group_start}  run_kernel(group, rank, barrier{sub_group_argument});
{sub_group_end}  $group_barrier(barrier, 0, 0);
}}

int main(void) {{
{setup}  for (int group = 0; group < GROUPS; ++group) group_barriers[group] = $gbarrier_create($here, GROUP_SIZE);
  $proc work_items[GROUPS * GROUP_SIZE];
  for (int i = 0; i < GROUPS * GROUP_SIZE; ++i) work_items[i] = $spawn work_item(i / GROUP_SIZE, i % GROUP_SIZE);
  $waitall(work_items, GROUPS * GROUP_SIZE);
  return 0;
}}
)";

constexpr std::string_view kSubGroupGlobals = R"(
$gbarrier sub_group_barriers[GROUPS][GROUP_SIZE];  // by first member
int end_of_sub_group(int rank) {
  int end = rank - rank % SUB_GROUP_SIZE + SUB_GROUP_SIZE;
  return end < GROUP_SIZE ? end : GROUP_SIZE;
}
)";

constexpr std::string_view kSubGroupSetup = R"(  for (int group = 0; group < GROUPS; ++group)
    for (int first = 0; first < GROUP_SIZE; first += SUB_GROUP_SIZE)
      sub_group_barriers[group][first] = $gbarrier_create($here, end_of_sub_group(first) - first);
)";

constexpr std::string_view kSubGroupStart = R"(  int place = rank % SUB_GROUP_SIZE;
  $barrier sub_group_barrier = $barrier_create($here, sub_group_barriers[group][rank - place], place);
)";

class ProgramWriter {
 public:
  ProgramWriter(semantics::Context& context, const semantics::Launch& launch)
      : context_(context), launch_(launch), kernel_(*launch.kernel) {}

  std::string run() {
    const semantics::NdRange& range = launch_.range;
    const uint64_t groups = count_processes(range.num_groups);
    const uint64_t group_size = count_processes(range.local_size);
    if (groups * group_size > kMostProcesses) refuse_size();
    for (size_t d = 0; d < 3; ++d) {
      if (range.global_size[d] != *range.num_groups[d] * *range.local_size[d]) {
        throw InputError(kernel_.range.place(), "only a launch whose groups are all of one size can be shown");
      }
    }
    WorkItemWriter writer(kernel_, declare_inputs());
    const std::string declarations = writer.declarations() + private_copies_;
    const bool has_sub_groups = writer.sites().uses_sub_groups;
    declare_helpers(has_sub_groups);
    const auto list = [](const semantics::OpenTriple& sizes) {
      return fmt::format("{}, {}, {}", sizes[0].value_or(0), sizes[1].value_or(0), sizes[2].value_or(0));
    };
    const auto if_sub_groups = [&](std::string_view text) { return has_sub_groups ? text : ""; };
    return fmt::format(
        kProgramTemplate, fmt::arg("kernel", kernel_.name), fmt::arg("caveats", caveats_),
        fmt::arg("dimensions", range.dimensions.value_or(3)), fmt::arg("groups", groups),
        fmt::arg("group_size", group_size), fmt::arg("sub_group_size", semantics::Grid::of(range).sub_group_size.bits),
        fmt::arg("global_size", list(range.global_size)), fmt::arg("local_size", list(range.local_size)),
        fmt::arg("num_groups", list(range.num_groups)), fmt::arg("offset", list(range.offset)),
        fmt::arg("globals", globals_), fmt::arg("functions", functions_), fmt::arg("declarations", declarations),
        fmt::arg("statements", writer.statements()), fmt::arg("setup", setup_),
        fmt::arg("sub_group_parameter", if_sub_groups(", $barrier sub_group_barrier")),
        fmt::arg("sub_group_argument", if_sub_groups(", sub_group_barrier")),
        fmt::arg("sub_group_start", if_sub_groups(kSubGroupStart)),
        fmt::arg("sub_group_end", if_sub_groups("  $group_barrier(sub_group_barrier, 0, 0);\n")));
  }

 private:
  [[noreturn]] void refuse_size() const {
    throw InputError(
        kernel_.range.place(),
        fmt::format("give a launch of at most {} work-items, with `--global-size` and `--local-size`", kMostProcesses));
  }

  uint64_t count_processes(const semantics::OpenTriple& sizes) const {
    const auto is_small = [](std::optional<uint64_t> size) { return size && *size <= kMostProcesses; };
    if (!launch_.range.is_fixed() || !std::all_of(sizes.begin(), sizes.end(), is_small)) refuse_size();
    return *sizes[0] * *sizes[1] * *sizes[2];
  }

  bool kernel_has(const std::function<bool(const ir::Instruction&)>& matches) const {
    return std::any_of(kernel_.instructions.begin(), kernel_.instructions.end(),
                       [&](const ir::Instruction& one) { return one.block != ir::kNone && matches(one); });
  }

  bool reads_launch_values() const {
    return kernel_has([](const ir::Instruction& one) { return one.op == ir::Op::Load && one.flags.is_ghost; });
  }

  // The user's name, and a number that keeps it apart from all others.
  static std::string identifier(std::string name, uint64_t number) {
    std::erase_if(name, [](unsigned char c) { return std::isalnum(c) == 0 && c != '_'; });
    return fmt::format("{}_{}", name.empty() || std::isdigit(name[0]) != 0 ? "text" : name, number);
  }

  std::map<ir::ValueId, std::string> declare_inputs() {
    std::map<ir::ValueId, std::string> given;
    for (size_t index = 0; index < kernel_.parameters.size(); ++index) {
      const ir::Parameter& parameter = kernel_.parameters[index];
      for (size_t lane = 0; lane < parameter.values.size(); ++lane) {
        given[parameter.values[lane]] =
            declare_argument(*parameter.variable, parameter.values[lane], launch_.arguments[index][lane]);
      }
    }
    for (ir::ValueId id = 0; id < kernel_.instructions.size(); ++id) {
      if (kernel_[id].block == ir::kNone || kernel_[id].op != ir::Op::GlobalAddress) continue;
      const auto& values = launch_.module->globals[kernel_[id].immediate].values;
      if (std::any_of(values.begin(), values.end(),
                      [](const ir::InitialValue& one) { return one.global != ir::kNone; })) {
        throw InputError(kernel_[id].range.place(), "a variable that is initialised with an address cannot be shown");
      }
      given[id] = declare_object(launch_.globals[kernel_[id].immediate].object);
    }
    return given;
  }

  std::string declare_argument(const ir::Variable& parameter, ir::ValueId id, semantics::Value argument) {
    const ir::Scalar type = kernel_[id].type;
    if (parameter.type->kind == ir::TypeKind::Image || parameter.type->kind == ir::TypeKind::Pipe) {
      throw InputError(parameter.declared.place(), "a .cvl program has no images or pipes");
    }
    if (type == ir::Scalar::Pointer) return declare_object(argument.object);
    if (!argument.is_symbolic) return ir::c_literal(type, argument.bits);
    std::string name = identifier(parameter.name, launch_.memory.object_count() + id);
    globals_ += fmt::format("$input {} {};\n", ir::c_type_name(type), name);
    return name;
  }

  // Returns the address of the object, as the work-item sees it.
  std::string declare_object(semantics::ObjectId id) {
    const semantics::Object& object = launch_.memory[id];
    if (!object.size) {
      throw InputError(object.origin.place(),
                       fmt::format("give the length of `{0}` with `--buffer {0}=COUNT`", object.name));
    }
    const std::string name = identifier(object.name, id);
    const std::string address = "(address)" + name + (object.space == ir::Space::Local ? "[group]" : "");
    if (!declared_.insert(id).second) return address;
    const ir::Type* element = object.type;
    while (element != nullptr && element->kind == ir::TypeKind::Array) element = element->element;
    const bool holds_numbers =
        element != nullptr && element->scalar >= ir::Scalar::I8 && element->scalar != ir::Scalar::F16;
    const ir::Scalar scalar = holds_numbers && object.global == ir::kNone ? element->scalar : ir::Scalar::I8;
    const ir::Scalar stored = holds_numbers && object.space == ir::Space::Local ? element->scalar : scalar;
    const std::string_view type = ir::c_type_name(stored);
    const uint64_t count = *object.size / ir::size_of(stored);
    if (object.space == ir::Space::Local) {
      globals_ += fmt::format("{} {}[GROUPS][{}];\n", type, name, count);
      setup_ += fmt::format("  $local_memory({});\n", name);
    } else if (object.global != ir::kNone) {
      const std::string bytes = object.contents.read_bytes(context_, {0, *object.size}).value_or("");
      globals_ += fmt::format("uchar {}[{}] = {{{}}};\n", name, count,
                              fmt::join(std::vector<uint8_t>(bytes.begin(), bytes.end()), ", "));
    } else if (object.space == ir::Space::Private) {
      globals_ += fmt::format("$input uchar {}_given[{}];\n", name, count);
      private_copies_ +=
          fmt::format("  uchar {0}[{1}];\n  for (int i = 0; i < {1}; ++i) {0}[i] = {0}_given[i];\n", name, count);
    } else if (reads_launch_values()) {
      globals_ += fmt::format("$input {0} {1}_given[{2}];\n{0} {1}[{2}];\n", type, name, count);
      setup_ += fmt::format("  for (int i = 0; i < {1}; ++i) {0}[i] = {0}_given[i];\n", name, count);
      launch_values_ += fmt::format("  if (p >= {0} && p < {0} + sizeof {1}) return (address){1}_given + (p - {0});\n",
                                    address, name);
    } else {
      globals_ += fmt::format("$input {} {}[{}];\n", type, name, count);
    }
    return address;
  }

  void declare_helpers(bool has_sub_groups) {
    if (has_sub_groups) {
      functions_ += kSubGroupGlobals;
      setup_ += kSubGroupSetup;
    }
    if (reads_launch_values()) {
      functions_ += "\n// `__requires` sees the buffers as they were at the launch.\naddress at_launch(address p) {\n" +
                    launch_values_ + "  return p;\n}\n";
    }
    if (kernel_has([](const ir::Instruction& one) { return one.op == ir::Op::Collective; })) {
      globals_ += "ulong offered[GROUPS][GROUP_SIZE];  // to a collective\n";
      setup_ += "  $local_memory(offered);\n";
      caveats_ += "// A collective here also orders local memory, which OpenCL does not promise.\n";
    }
    if (kernel_has([](const ir::Instruction& one) { return one.op == ir::Op::Atomic; })) {
      caveats_ += "// `$atomic` orders all memory, so a missing fence or too narrow a scope does not show here.\n";
    }
    std::set<std::string> prototypes;
    for (const ir::Instruction& one : kernel_.instructions) {
      const bool converts = one.op == ir::Op::FloatToSInt || one.op == ir::Op::FloatToUInt;
      if (converts && one.as<ir::Rounding>() != ir::Rounding::TowardZero) {
        prototypes.insert({"double rint(double);", "double ceil(double);", "double floor(double);"});
      }
      if (one.block != ir::kNone && one.op == ir::Op::Math) prototypes.insert(prototype_of(one));
    }
    for (const std::string& prototype : prototypes) functions_ += prototype + "\n";
  }

  std::string prototype_of(const ir::Instruction& math) const {
    const ir::MathInfo& info = ir::info_of(math.as<ir::MathFunction>());
    const bool is_float = kernel_[math.operands[0]].type == ir::Scalar::F32;
    std::vector<std::string_view> types;
    for (const char letter : info.signature) types.push_back(letter == 'i' ? "int" : is_float ? "float" : "double");
    return fmt::format("{} {}{}({});", types[0], info.name, is_float ? "f" : "",
                       fmt::join(types.begin() + 1, types.end(), ", "));
  }

  semantics::Context& context_;
  const semantics::Launch& launch_;
  const ir::Function& kernel_;
  std::set<semantics::ObjectId> declared_;
  std::string caveats_;
  std::string globals_;
  std::string functions_;
  std::string launch_values_;
  std::string private_copies_;
  std::string setup_;
};

}  // namespace

std::string launch_as_program(semantics::Context& context, const semantics::Launch& launch) {
  return ProgramWriter(context, launch).run();
}

}  // namespace clverify::report
