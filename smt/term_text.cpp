// Terms as text, for people.
#include <fmt/format.h>

#include "smt/term.h"

namespace clverify::smt {
namespace {

constexpr size_t kMaxTextLength = 4000;  // shared subterms are repeated, so the whole text may be exponentially long

void append_text(const Terms& terms, Term term, std::string& text) {
  if (text.size() > kMaxTextLength) {
    text += "...";
    return;
  }
  const Node& node = terms.node(term);
  if (node.kind == NodeKind::Constant) {
    text += fmt::to_string(node.width == 1 ? static_cast<int64_t>(node.bits) : ir::to_signed(node.bits, node.width));
    return;
  }
  if (node.kind == NodeKind::Symbol) {
    text += fmt::format("{}#{}", terms.info(node.symbol).name, static_cast<uint32_t>(node.symbol));
  } else {
    text += fmt::format("{}.{}", ir::name_of(node.operation.op), node.width);
  }
  for (size_t i = 0; i < node.operands.size(); ++i) {
    text += i == 0 ? "(" : ", ";
    append_text(terms, node.operands[i], text);
  }
  if (!node.operands.empty()) text += ')';
}

}  // namespace

std::string Terms::to_string(Term term) const {
  std::string text;
  append_text(*this, term, text);
  return text;
}

}  // namespace clverify::smt
