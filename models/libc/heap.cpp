// `malloc` and its relatives. Allocation succeeds, unless no machine could hold the block.
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cerrno>

#include "models/libc/libc.h"

namespace clverify::models::libc {
namespace {

constexpr uint64_t kLargestBlock = uint64_t{1} << 38;

Value new_block(Host& host, uint64_t bytes, bool is_zeroed = false) {
  return bytes <= kLargestBlock ? host.allocate(bytes, is_zeroed) : Value{};
}

uint64_t size_of_block(Host& host, Value block) {
  const semantics::Object& object = host.memory()[block.object];
  if (block.object == semantics::kNoObject) {
    host.crash(fmt::format("`{}` is given an address that `malloc` did not return", host.name()));
  }
  const bool is_heap = object.is_buffer && object.space == ir::Space::Generic && object.view_of == semantics::kNoObject;
  if (!is_heap) host.crash(fmt::format("`{}` is given `{}`, which is not on the heap", host.name(), object.name));
  if (!object.is_live) host.crash(fmt::format("`{}` is freed twice", object.name));
  if (block.bits != 0) host.crash(fmt::format("`{}` is not given the start of `{}`", host.name(), object.name));
  return object.size.value_or(0);
}

Value model_free(Host& host) {
  const Value block = host.pointer(0);
  if (!block.is_null()) release_block(host, block);
  return {};
}

Value model_calloc(Host& host) {
  uint64_t bytes = 0;
  if (__builtin_mul_overflow(host.number(0), host.number(1), &bytes)) return {};
  return new_block(host, bytes, true);
}

Value model_realloc(Host& host) {
  const Value old = host.pointer(0);
  const uint64_t bytes = host.number(1);
  if (old.is_null()) return new_block(host, bytes);
  const uint64_t kept = std::min(bytes, size_of_block(host, old));
  const Value block = bytes == 0 ? Value{} : new_block(host, bytes);
  if (block.is_null() && bytes != 0) return block;
  if (kept != 0) host.copy(block, old, Value::of(kept));
  release_block(host, old);
  return block;
}

Value model_posix_memalign(Host& host) {
  const Value result = host.pointer(0);
  if (!std::has_single_bit(host.number(1)) || host.number(1) < sizeof(void*)) return Value::of(EINVAL);
  const Value block = new_block(host, host.number(2));
  if (block.is_null()) return Value::of(ENOMEM);
  host.store(result, ir::Scalar::Pointer, block);
  return {};
}

template <size_t kSizeArgument>
Value model_malloc(Host& host) {
  return new_block(host, host.number(kSizeArgument));
}

constexpr Entry kHeapModels[] = {
    {"malloc", model_malloc<0>},
    {"valloc", model_malloc<0>},
    {"memalign", model_malloc<1>},
    {"aligned_alloc", model_malloc<1>},
    {"calloc", model_calloc},
    {"realloc", model_realloc},
    {"posix_memalign", model_posix_memalign},
    {"free", model_free},
};

}  // namespace

void release_block(Host& host, Value block) {
  if (const uint64_t size = size_of_block(host, block)) host.touch(block, size, true);
  host.memory().release(block.object);
}

std::span<const Entry> heap_models() { return kHeapModels; }

}  // namespace clverify::models::libc
