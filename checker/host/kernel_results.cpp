#include "checker/host/kernel_results.h"

#include <fmt/format.h>

#include <algorithm>

namespace clverify::checker::host {
namespace {

// No identifier has spaces.
constexpr std::string_view kResultMark = "a kernel's result in";

constexpr unsigned kStoredStretchesSampled = 16;

bool names_result(const std::string& name) { return name.find(kResultMark) != std::string::npos; }

bool has_assertion(const ir::Function& function) {
  return std::ranges::any_of(function.instructions, [](const ir::Instruction& instruction) {
    return instruction.op == ir::Op::Check && instruction.as<Kind>() == Kind::Assertion;
  });
}

template <class RunTest, class ByteTest>
bool any_sample(semantics::Context& context, const semantics::Contents& contents, ByteRange range, RunTest of_unknown,
                ByteTest of_byte) {
  bool is_found = false;
  unsigned stored = 0;
  contents.for_each_stretch(range, [&](ByteRange stretch, const semantics::Run* run) {
    if (is_found) return;
    if (run != nullptr) {
      is_found = run->holds == semantics::Run::Holds::Unknown && of_unknown(context.unknown(run->source));
    } else if (stored++ < kStoredStretchesSampled) {
      is_found = of_byte(contents.load(context, stretch.begin, 1).value) ||
                 of_byte(contents.load(context, stretch.end - 1, 1).value);
    }
  });
  return is_found;
}

}  // namespace

std::string lazy_name(const std::string& holder, bool is_result) {
  if (!is_result) return holder;
  const std::string_view quote = holder.find(' ') == std::string::npos ? "`" : "";
  return fmt::format("{0} {1}{2}{1}", kResultMark, quote, holder);
}

bool holds_unknown_values(semantics::Context& context, const semantics::Contents& contents, ByteRange range) {
  return any_sample(
      context, contents, range, [](const semantics::Unknown& /*unknown*/) { return true; },
      [](Value byte) { return byte.is_symbolic; });
}

KernelResults::KernelResults(semantics::Context& context, const ir::Module& host)
    : context_(context), has_assertion_(std::ranges::any_of(host.functions, has_assertion)) {}

// A term's operands are older than it is.
bool KernelResults::are_in(Term term) {
  if (!are_traced_) return false;
  const smt::Terms& terms = context_.terms;
  const auto has_result = [&](Term part) -> bool { return by_term_[static_cast<size_t>(part)]; };
  while (by_term_.size() <= static_cast<size_t>(term)) {
    const smt::Node& node = terms.node(static_cast<Term>(by_term_.size()));
    by_term_.push_back((node.kind == smt::NodeKind::Symbol && names_result(terms.info(node.symbol).name)) ||
                       std::ranges::any_of(node.operands, has_result));
  }
  return has_result(term);
}

bool KernelResults::are_in(const semantics::Contents& contents, ByteRange range) {
  const auto is_result = [](const semantics::Unknown& unknown) { return names_result(unknown.name); };
  return are_traced_ && any_sample(context_, contents, range, is_result, [&](Value byte) { return are_in(byte); });
}

}  // namespace clverify::checker::host
