#include "frontend/preprocess/predefined.h"

#include <span>
#include <utility>

#include "models/kernel/builtins.h"

namespace clverify::frontend {
namespace {

using Predefined = std::pair<std::string_view, std::string_view>;

// Wave supplies the values of the first three.
constexpr Predefined kCommonMacros[] = {
    {"__LINE__", ""},
    {"__FILE__", ""},
    {"_Pragma", "(text)"},
    {"__CLVERIFY__", " 1"},
    {"__STDC__", " 1"},
    {"__DATE__", " \"Jan  1 1970\""},
    {"__TIME__", " \"00:00:00\""},
    {"__FUNCTION__", " __func__"},
    {"__PRETTY_FUNCTION__", " __func__"},
    {"__LITTLE_ENDIAN__", " 1"},
    {"__ORDER_LITTLE_ENDIAN__", " 1234"},
    {"__ORDER_BIG_ENDIAN__", " 4321"},
    {"__BYTE_ORDER__", " 1234"},
    {"__CHAR_BIT__", " 8"},
    {"__SIZEOF_POINTER__", " 8"},
    {"__SIZEOF_SIZE_T__", " 8"},
    {"__SIZEOF_LONG__", " 8"},
    {"__SIZEOF_INT__", " 4"},
    {"__SIZE_TYPE__", " unsigned long"},
    {"__PTRDIFF_TYPE__", " long"},
    {"__has_include", "(name) 0"},
    {"__has_attribute", "(name) 0"},
    {"__has_builtin", "(name) 0"},
    {"__has_feature", "(name) 0"},
    {"__has_extension", "(name) 0"},
};

constexpr Predefined kHostMacros[] = {
    {"__STDC_HOSTED__", " 1"},
    {"__GNUC__", " 12"},
    {"__GNUC_MINOR__", " 2"},
    {"__GNUC_PATCHLEVEL__", " 0"},
    {"__VERSION__", " \"12\""},
    {"__linux__", " 1"},
    {"__linux", " 1"},
    {"__unix__", " 1"},
    {"__unix", " 1"},
    {"__x86_64__", " 1"},
    {"__LP64__", " 1"},
    {"_LP64", " 1"},
    {"__thread", ""},
    {"_Thread_local", ""},
    {"__builtin_va_list", " unsigned long"},
};

constexpr Predefined kCppMacros[] = {
    {"__cplusplus", " 201703L"},
    {"nullptr", " 0L"},
    {"wchar_t", " int"},
};

constexpr Predefined kKernelMacros[] = {
    {"__STDC_VERSION__", " 199901L"},
    {"__OPENCL_VERSION__", " 300"},
    {"__ENDIAN_LITTLE__", " 1"},
    {"__IMAGE_SUPPORT__", " 1"},
    {"_Float16", " half"},
    {"__fp16", " half"},
    {"counter32_t", " volatile __global unsigned*"},
    {"counter64_t", " volatile __global unsigned long*"},
    {"kernel_exec", "(size, type) __kernel"},
    {"__kernel_exec", "(size, type) __kernel"},
};

std::optional<std::string> find_macro(std::span<const Predefined> table, std::string_view name) {
  for (const auto& [known, definition] : table) {
    if (known == name) return std::string(definition);
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> predefined_macro(std::string_view name, Dialect dialect) {
  if (auto definition = find_macro(kCommonMacros, name)) return definition;
  if (name == "__COUNTER__") return " " + std::string(kCounterValue);
  if (dialect.is_opencl()) {
    if (name == "__OPENCL_C_VERSION__") return " " + std::to_string(dialect.cl_version);
    if (auto definition = find_macro(kKernelMacros, name)) return definition;
    const std::optional<std::string_view> body = models::kernel_macro(name, dialect.cl_version);
    return body ? std::optional(" " + std::string(*body)) : std::nullopt;
  }
  if (auto definition = find_macro(kHostMacros, name)) return definition;
  if (dialect.is_cpp()) return find_macro(kCppMacros, name);
  return name == "__STDC_VERSION__" ? std::optional<std::string>(" 201710L") : std::nullopt;
}

}  // namespace clverify::frontend
