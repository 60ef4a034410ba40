// Clocks. Each reading is any value in its range, and sleeping takes no time.
#include "models/libc/libc.h"

namespace clverify::models::libc {
namespace {

constexpr uint64_t kLatestSecond = 0x7fffffff;
constexpr uint64_t kMicroseconds = 1'000'000;
constexpr uint64_t kNanoseconds = 1'000'000'000;

Value read_clock(Host& host, uint64_t most = kLatestSecond) { return host.input(InputKind::Clock, 64, {0, most}); }
Value as_double(Host& host, Value number) { return host.context().apply({ir::Op::SIntToFloat, 64, 64}, {&number, 1}); }

// A `timeval` or a `timespec`.
Value store_time(Host& host, Value time, uint64_t parts_of_second) {
  host.store(time, ir::Scalar::I64, read_clock(host));
  host.store(host.advance(time, 8), ir::Scalar::I64, read_clock(host, parts_of_second - 1));
  return {};
}

Value model_time(Host& host) {
  const Value copy = host.pointer(0);
  const Value now = read_clock(host);
  if (!copy.is_null()) host.store(copy, ir::Scalar::I64, now);
  return now;
}

Value model_gettimeofday(Host& host) {
  const Value time = host.pointer(0);
  const Value zone = host.pointer(1);
  if (!zone.is_null()) host.fill(zone, Value::of(0), Value::of(8));
  return time.is_null() ? Value{} : store_time(host, time, kMicroseconds);
}

Value model_timespec_get(Host& host) {
  store_time(host, host.pointer(0), kNanoseconds);
  return host.argument(1);
}

Value model_getrusage(Host& host) {
  const Value usage = host.pointer(1);
  host.scramble(usage, Value::of(144));
  store_time(host, usage, kMicroseconds);
  return store_time(host, host.advance(usage, 16), kMicroseconds);
}

Value model_omp_get_wtime(Host& host) {
  const Value microseconds = as_double(host, read_clock(host, kLatestSecond * kMicroseconds));
  return host.context().binary(ir::Op::FMul, 64, microseconds, Value::of(ir::from_double(1e-6, 64)));
}

Value model_difftime(Host& host) {
  return as_double(host, host.context().binary(ir::Op::Sub, 64, host.length(0), host.length(1)));
}

Value model_localtime(Host& host) {
  constexpr smt::Range kFields[] = {{0, 60}, {0, 59}, {0, 23}, {1, 31}, {0, 11}, {70, 138}, {0, 6}, {0, 365}, {0, 1}};
  Value field = host.state().calendar;
  for (const smt::Range range : kFields) {
    host.store(field, ir::Scalar::I32, host.input(InputKind::Clock, 32, range));
    field = host.advance(field, 4);
  }
  return host.state().calendar;
}

void store_some_text(Host& host, Value text, uint64_t length) {
  host.scramble(text, Value::of(length));
  host.write_string(host.advance(text, length), "");
}

Value model_ctime(Host& host) {
  const Value text = host.advance(host.state().calendar, 36);
  store_some_text(host, text, 25);
  return text;
}

Value model_strftime(Host& host) {
  const uint64_t room = host.number(1);
  if (room == 0) return {};
  store_some_text(host, host.pointer(0), room - 1);
  return host.context().value_of(host.context().terms.variable({"the length of a date", 64, {0, room - 1}}));
}

constexpr Entry kTimeModels[] = {
    {"time", model_time},
    {"clock", [](Host& host) { return read_clock(host, kLatestSecond * kMicroseconds); }},
    {"gettimeofday", model_gettimeofday},
    {"clock_gettime", [](Host& host) { return store_time(host, host.pointer(1), kNanoseconds); }},
    {"timespec_get", model_timespec_get},
    {"getrusage", model_getrusage},
    {"omp_get_wtime", model_omp_get_wtime},
    {"difftime", model_difftime},
    {"localtime", model_localtime},
    {"gmtime", model_localtime},
    {"ctime", model_ctime},
    {"asctime", model_ctime},
    {"strftime", model_strftime},
    {"sleep", succeed},
    {"usleep", succeed},
    {"nanosleep", succeed},
};

}  // namespace

std::span<const Entry> time_models() { return kTimeModels; }

}  // namespace clverify::models::libc
