// Creating, building, compiling and linking programs.
#include <algorithm>
#include <iomanip>
#include <sstream>

#include "models/opencl/commands.h"
#include "models/opencl/kernels.h"
#include "models/opencl/program_source.h"
#include "semantics/interpreter.h"

namespace clverify::models::opencl {

using ir::Scalar;
using semantics::Value;

namespace {

// What the model gives as a program's binary, and recognises again.
std::string binary_of(const Program& program) {
  if (program.binary_type == CL_PROGRAM_BINARY_TYPE_NONE) return {};
  return fmt::format("clverify binary {:#x}", program.handle);
}

Value create_from_source(Request& request) {
  const Handle context = request.get<ContextObject>(0).handle;
  require(request.has(1) && request.has(2), CL_INVALID_VALUE, "there are no strings");
  Program program;
  std::vector<SourceString> strings;
  for (uint64_t i = 0; i < request.number(1); ++i) {
    const Value pointer = request.element(request[2], i, Scalar::Pointer);
    require(!pointer.is_null(), CL_INVALID_VALUE, "string {} is null", i);
    const uint64_t length = request.has(3) ? request.element(request[3], i, Scalar::I64).bits : 0;
    if (length != 0) request.call.touch(pointer, length, false);
    strings.push_back({pointer, request.call.string(pointer, length != 0 ? length : UINT64_MAX)});
    program.text += strings.back().text;
  }
  program.units.push_back({trace_source(*request.state.driver, request.call, strings)});
  return Value::of(request.create(context, std::move(program)).handle);
}

Program stand_in_for_binary(Request& request) {
  Program program;
  program.made = Program::Made::FromBinary;
  for (const auto& file : request.state.driver->kernel_files()) program.units.push_back({file});
  if (program.units.empty()) {
    throw Unsupported(
        request.call.range().place(),
        fmt::format("`{}` has no source; give the `.cl` files that it was compiled from", request.function.name));
  }
  request.state.driver->assume(
      fmt::format("the program that `{}` loads was compiled from the `.cl` arguments, with "
                  "the options that the host builds it with",
                  request.function.name));
  return program;
}

Value create_from_binary(Request& request) {
  const Handle context = request.get<ContextObject>(0).handle;
  require(request.has(1), CL_INVALID_VALUE, "there are no devices");
  request.require_devices(1, 2);
  require(request.has(3) && request.has(4), CL_INVALID_VALUE, "the binaries or their lengths are null");
  const uint64_t length = request.element(request[3], 0, Scalar::I64).bits;
  const Value binary = request.element(request[4], 0, Scalar::Pointer);
  require(length > 0 && !binary.is_null(), CL_INVALID_VALUE, "the binary is empty");
  std::optional<std::string> bytes;
  if (request.call.touch(binary, length, false) && length < 64) {
    const semantics::Location at = request.call.memory().locate(binary);
    bytes =
        request.call.memory()[at.object].contents.read_bytes(request.call.context(), {at.offset, at.offset + length});
  }
  const auto& programs = request.state.all<Program>();
  const auto original =
      std::find_if(programs.begin(), programs.end(), [&](const Program& p) { return binary_of(p) == bytes; });
  Program program =
      original == programs.end()
          ? stand_in_for_binary(request)
          : Program{{}, Program::Made::FromBinary, {}, original->units, original->headers, {}, original->binary_type};
  request.put(5, Scalar::I32, CL_SUCCESS);
  return Value::of(request.create(context, std::move(program)).handle);
}

Value create_from_intermediate_language(Request& request) {
  const Handle context = request.get<ContextObject>(0).handle;
  require(request.has(1) && request.has(2), CL_INVALID_VALUE, "the program is empty");
  request.call.touch(request[1], request.number(2), false);
  Program program = stand_in_for_binary(request);
  program.made = Program::Made::FromIntermediate;
  return Value::of(request.create(context, std::move(program)).handle);
}

// The arguments that building, compiling and linking share: devices and options from the second on, and a callback.
std::string read_build_arguments(Request& request, size_t callback) {
  request.require_devices(1, 2);
  require(request.has(callback) || !request.has(callback + 1), CL_INVALID_VALUE,
          "`user_data` is given without a callback");
  if (!request.has(callback)) request.reject_in_callback("wait for a build");
  return request.has(3) ? request.call.string(request[3]) : "";
}

void notify_built(Request& request, Program& program, size_t callback) {
  program.built = {};
  program.polls = {};
  if (!request.has(callback)) return;
  State& state = request.state;
  program.built = state.known();
  state.timeline.branch_off(program.built.clock);
  state.callbacks.start(state, request.call, {CallbackThread::Purpose::Build, program.handle, program.built},
                        request[callback], {Value::of(program.handle), request[callback + 1]});
}

// A program is compiled under one list of options. So a unit with its own gets lines in front that define its
// macros, and its other options join the list.
std::shared_ptr<const SourceFile> with_own_macros(const Unit& unit, std::string& common_options) {
  std::string text;
  std::istringstream words(unit.options);
  for (std::string word; words >> std::quoted(word);) {
    if (!word.starts_with("-D")) {
      common_options += fmt::format(" \"{}\"", word);
      continue;
    }
    word.erase(0, 2);
    if (word.empty()) words >> std::quoted(word);
    const size_t equals = word.find('=');
    text += fmt::format("#define {} {}\n", word.substr(0, equals),
                        equals == std::string::npos ? "1" : word.substr(equals + 1));
  }
  std::vector<Place> origins(static_cast<size_t>(std::count(text.begin(), text.end(), '\n')),
                             Place{unit.source->name()});
  const std::string& body = unit.source->text();
  for (uint32_t line = 1; line <= std::count(body.begin(), body.end(), '\n') + 1; ++line) {
    origins.push_back(SourceRange{unit.source.get(), line, 1}.place());
  }
  return std::make_shared<const SourceFile>(unit.source->name(), text + body, std::move(origins));
}

void make_executable(Request& request, Program& program) {
  const bool share_options = std::all_of(program.units.begin(), program.units.end(),
                                         [&](const Unit& unit) { return unit.options == program.units[0].options; });
  std::string options = share_options ? program.units[0].options : "";
  ir::Origin origin{{}, program.headers};
  for (const Unit& unit : program.units)
    origin.units.push_back(share_options ? unit.source : with_own_macros(unit, options));
  program.module = request.state.driver->build(std::move(origin), options);
  program.globals = semantics::allocate_globals(request.call.context(), request.call.memory(), *program.module);
  program.code.clear();
  program.binary_type = CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
}

void set_options(const Request& request, Program& program, const std::string& options) {
  require_build_ended(request, program, CL_INVALID_OPERATION);
  require(program.live_kernels == 0, CL_INVALID_OPERATION, "kernels of the program still exist");
  require(program.made != Program::Made::ByLinking, CL_INVALID_OPERATION, "the program was made by linking");
  // A binary keeps the macros that it was first built with.
  const bool is_compiled =
      program.made == Program::Made::FromBinary && program.binary_type != CL_PROGRAM_BINARY_TYPE_NONE;
  for (Unit& unit : program.units) {
    if (!is_compiled) unit.options = options;
  }
  program.options = options;
}

Value build_program(Request& request) {
  auto& program = request.get<Program>(0);
  set_options(request, program, read_build_arguments(request, 4));
  make_executable(request, program);
  notify_built(request, program, 4);
  return kSuccess;
}

Value compile_program(Request& request) {
  auto& program = request.get<Program>(0);
  const std::string options = read_build_arguments(request, 7);
  require(request.has(4) == request.has(5) && request.has(4) == request.has(6), CL_INVALID_VALUE,
          "the number of headers does not match their lists");
  require(program.made != Program::Made::FromBinary, CL_INVALID_OPERATION, "a binary has no source to compile");
  SourceFiles headers;
  for (uint64_t i = 0; i < request.number(4); ++i) {
    const auto& header = request.object<Program>(request.element(request[5], i, Scalar::Pointer));
    require(header.context == program.context, CL_INVALID_CONTEXT, "header {} belongs to another context", i);
    const SourceFile& source = *header.units.front().source;
    headers.push_back(std::make_shared<const SourceFile>(
        request.call.string(request.element(request[6], i, Scalar::Pointer)), source.text(), source.line_origins()));
  }
  set_options(request, program, options);
  program.headers = std::move(headers);
  program.module = nullptr;
  program.binary_type = CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT;
  notify_built(request, program, 7);
  return kSuccess;
}

Value link_program(Request& request) {
  const Handle context = request.get<ContextObject>(0).handle;
  Program program;
  program.made = Program::Made::ByLinking;
  program.options = read_build_arguments(request, 6);
  require(request.has(4) && request.has(5), CL_INVALID_VALUE, "there are no programs to link");
  for (uint64_t i = 0; i < request.number(4); ++i) {
    const auto& input = request.object<Program>(request.element(request[5], i, Scalar::Pointer));
    require(input.context == context, CL_INVALID_CONTEXT, "program {} belongs to another context", i);
    require_build_ended(request, input, CL_INVALID_OPERATION);
    require(input.binary_type == CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT ||
                input.binary_type == CL_PROGRAM_BINARY_TYPE_LIBRARY || input.made == Program::Made::FromBinary,
            CL_INVALID_OPERATION, "program {} is neither a compiled object nor a library", i);
    program.units.insert(program.units.end(), input.units.begin(), input.units.end());
    program.headers.insert(program.headers.end(), input.headers.begin(), input.headers.end());
  }
  program.binary_type = CL_PROGRAM_BINARY_TYPE_LIBRARY;
  if (program.options.find("-create-library") == std::string::npos) make_executable(request, program);
  Program& linked = request.create(context, std::move(program));
  notify_built(request, linked, 6);
  return Value::of(linked.handle);
}

Value answer_binaries(Request& request, const Program& program) {
  if (request.has(3)) {
    require(request.number(2) >= sizeof(void*), CL_INVALID_VALUE, "the list has no room for a pointer");
    const Value destination = request.element(request[3], 0, Scalar::Pointer);
    if (!destination.is_null()) request.put_bytes(destination, binary_of(program));
  }
  request.put(4, Scalar::I64, sizeof(void*));
  return kSuccess;
}

Value get_program_info(Request& request) {
  const auto& program = request.get<Program>(0);
  switch (request.number(1)) {
    case CL_PROGRAM_REFERENCE_COUNT:
      return request.answer(Answer::uint(program.references));
    case CL_PROGRAM_CONTEXT:
      return request.answer(request.borrow<ContextObject>(program.context));
    case CL_PROGRAM_NUM_DEVICES:
      return request.answer(Answer::uint(1));
    case CL_PROGRAM_DEVICES:
      return request.answer(Answer::handle(kDevice));
    case CL_PROGRAM_SOURCE:
      return request.answer(Answer::text(program.text));
    case CL_PROGRAM_IL:
      return request.answer({});
    case CL_PROGRAM_BINARY_SIZES:
      return request.answer(Answer::ulong(binary_of(program).size()));
    case CL_PROGRAM_BINARIES:
      return answer_binaries(request, program);
    case CL_PROGRAM_NUM_KERNELS:
      return request.answer(Answer::ulong(kernels_of(request, program).size()));
    case CL_PROGRAM_KERNEL_NAMES: {
      std::string names;
      for (const ir::Function* kernel : kernels_of(request, program))
        names += (names.empty() ? "" : ";") + kernel->name;
      return request.answer(Answer::text(names));
    }
    case CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT:
    case CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT:
      kernels_of(request, program);
      return request.answer(Answer::uint(CL_FALSE));
    default:
      request.reject_query();
  }
}

uint64_t global_variable_bytes(const Program& program) {
  uint64_t bytes = 0;
  for (size_t i = 0; program.module && i < program.module->globals.size(); ++i) {
    const ir::Global& global = program.module->globals[i];
    if (global.space == ir::Space::Global) bytes += global.variable.type->size;
  }
  return bytes;
}

cl_build_status build_status(Request& request, Program& program) {
  if (program.binary_type == CL_PROGRAM_BINARY_TYPE_NONE) return CL_BUILD_NONE;
  return poll_status(request.state, request.call, program.polls, program.built) ? CL_BUILD_SUCCESS
                                                                                : CL_BUILD_IN_PROGRESS;
}

Value get_build_info(Request& request) {
  auto& program = request.get<Program>(0);
  request.require_device(request[1]);
  switch (request.number(2)) {
    case CL_PROGRAM_BUILD_STATUS:
      return request.answer(Answer::uint(static_cast<uint32_t>(build_status(request, program))));
    case CL_PROGRAM_BUILD_OPTIONS:
      return request.answer(Answer::text(program.options));
    case CL_PROGRAM_BUILD_LOG:
      return request.answer(Answer::text(""));
    case CL_PROGRAM_BINARY_TYPE:
      return request.answer(Answer::uint(program.binary_type));
    case CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE:
      return request.answer(Answer::ulong(global_variable_bytes(program)));
    default:
      request.reject_query();
  }
}

Value set_release_callback(Request& request) {
  request.get<Program>(0);
  require(request.has(1), CL_INVALID_VALUE, "the callback is null");
  reject(CL_INVALID_OPERATION, "the device has no destructors for program-scope variables");
}

constexpr std::array kProgramFunctions{
    ApiFunction{"clCreateProgramWithSource", create_from_source, 5, Role::Prepares, ApiFunction::Result::Object},
    ApiFunction{"clCreateProgramWithBinary", create_from_binary, 7, Role::Prepares, ApiFunction::Result::Object},
    ApiFunction{"clCreateProgramWithIL", create_from_intermediate_language, 4, Role::Prepares,
                ApiFunction::Result::Object},
    ApiFunction{"clBuildProgram", build_program, 6},
    ApiFunction{"clCompileProgram", compile_program, 9},
    ApiFunction{"clLinkProgram", link_program, 9, Role::Prepares, ApiFunction::Result::Object},
    ApiFunction{"clRetainProgram", retain<Program>, 1},
    ApiFunction{"clReleaseProgram", release<Program>, 1, Role::WindsUp},
    ApiFunction{"clGetProgramInfo", get_program_info, 5},
    ApiFunction{"clGetProgramBuildInfo", get_build_info, 6, Role::WindsUp},
    ApiFunction{"clSetProgramReleaseCallback", set_release_callback, 3},
};

}  // namespace

std::span<const ApiFunction> program_functions() { return kProgramFunctions; }

}  // namespace clverify::models::opencl
