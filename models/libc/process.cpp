// The process and its surroundings: exit, the environment, random numbers. It has one thread, and starts no other.
#include <unistd.h>

#include "models/libc/libc.h"

namespace clverify::models::libc {
namespace {

constexpr uint64_t kRandMax = 0x7fffffff;
constexpr uint64_t kBytesInPage = 4096;
constexpr uint64_t kProcessors = 8;

Value model_quick_exit(Host& host) {
  host.state().exit_handlers.clear();
  host.exit(host.argument(0));
}

Value model_atexit(Host& host) {
  host.state().exit_handlers.push_back(host.pointer(0));
  return {};
}

Value model_signal(Host& host) {
  host.assume("no signal arrives");
  host.state().handles_signals = true;
  return {};
}

template <unsigned kWidth>
Value model_rand(Host& host) {
  return host.input(InputKind::Data, kWidth, {0, kRandMax});
}

Value model_drand48(Host& host) {
  const Value bits = host.input(InputKind::Data, 64, {0, ir::mask_of(48)});
  const Value whole = host.context().apply({ir::Op::UIntToFloat, 64, 64}, {&bits, 1});
  return host.context().binary(ir::Op::FMul, 64, whole, Value::of(ir::from_double(0x1p-48, 64)));
}

Value model_getenv(Host& host) {
  const std::string name = host.text(0);
  const auto found = host.state().environment.find(name);
  if (found != host.state().environment.end()) return found->second;
  host.assume("the environment variable `" + name + "` is not set");
  return {};
}

Value model_setenv(Host& host) {
  const std::string name = host.text(0);
  const std::string value = host.text(1);
  if (host.number(2) != 0 || !host.state().environment.contains(name)) {
    host.state().environment[name] = host.new_string(value);
  }
  return {};
}

Value model_putenv(Host& host) {
  const std::string setting = host.text(0);
  const size_t equals = setting.find('=');
  if (equals == std::string::npos) {
    host.state().environment.erase(setting);
  } else {
    host.state().environment[setting.substr(0, equals)] = host.advance(host.pointer(0), equals + 1);
  }
  return {};
}

// Only commands that just affect the terminal.
Value model_system(Host& host) {
  const std::string command = host.text(0);
  if (command != "pause" && command != "PAUSE" && command != "cls" && command != "clear") {
    host.unsupported("the host runs a command with `system`, and what that does is not known");
  }
  return host.input(InputKind::Clock, 32, {0, 0xffff});
}

Value model_sysconf(Host& host) {
  const int64_t name = host.integer(0);
  if (name == _SC_PAGESIZE) return Value::of(kBytesInPage);
  if (name != _SC_NPROCESSORS_ONLN) host.unsupported("`sysconf` has no model for this name");
  host.assume("the host has 8 processors");
  return Value::of(kProcessors);
}

Value model_one_thread(Host& host) {
  host.assume("OpenMP is off, so the host has one thread");
  return Value::of(1);
}

constexpr Entry kProcessModels[] = {
    {"exit", [](Host& host) -> Value { host.exit(host.argument(0)); }},
    {"_exit", model_quick_exit},
    {"_Exit", model_quick_exit},
    {"abort", [](Host& host) -> Value { host.end_program(); }},
    {"atexit", model_atexit},
    {"__errno_location", [](Host& host) { return host.state().error_number; }},
    {"rand", model_rand<32>},
    {"rand_r", model_rand<32>},
    {"random", model_rand<64>},
    {"lrand48", model_rand<64>},
    {"drand48", model_drand48},
    {"srand", succeed},
    {"srandom", succeed},
    {"srand48", succeed},
    {"getenv", model_getenv},
    {"setenv", model_setenv},
    {"putenv", model_putenv},
    {"system", model_system},
    {"getpid",
     [](Host& host) {
       return host.input(InputKind::Clock, 32, {2, 1 << 22});
     }},
    {"getpagesize", [](Host& /*host*/) { return Value::of(kBytesInPage); }},
    {"sysconf", model_sysconf},
    {"setlocale", [](Host& host) { return host.new_string("C"); }},
    {"signal", model_signal},
    {"sched_yield", succeed},
    {"omp_get_num_threads", model_one_thread},
    {"omp_get_max_threads", model_one_thread},
    {"omp_get_num_procs", model_one_thread},
    {"omp_get_thread_num", succeed},
    {"omp_set_num_threads", succeed},
    {"pthread_mutex_init", succeed},
    {"pthread_mutex_destroy", succeed},
};

}  // namespace

std::span<const Entry> process_models() { return kProcessModels; }

}  // namespace clverify::models::libc
