#include "checker/preconditions/vocabulary.h"

#include <fmt/core.h>

namespace clverify::checker::preconditions {
namespace {

using ir::Op;
using ir::WorkItemQuery;
using smt::Term;

constexpr unsigned kMaxExpressionDepth = 5;

struct SizeQuery {
  WorkItemQuery what;
  std::string_view function;
  semantics::Grid::Values semantics::Grid::*values;
};

constexpr SizeQuery kSizeQueries[] = {
    {WorkItemQuery::GlobalSize, "get_global_size", &semantics::Grid::global_size},
    {WorkItemQuery::LocalSize, "get_local_size", &semantics::Grid::local_size},
    {WorkItemQuery::NumGroups, "get_num_groups", &semantics::Grid::num_groups},
    {WorkItemQuery::GlobalOffset, "get_global_offset", &semantics::Grid::offset},
};

std::optional<Operator> operator_for(Op op) {
  constexpr std::pair<Op, Operator> kSpellings[] = {
      {Op::Add, Operator::Plus},        {Op::Sub, Operator::Minus},       {Op::Mul, Operator::Times},
      {Op::UDiv, Operator::Over},       {Op::SDiv, Operator::Over},       {Op::URem, Operator::Modulo},
      {Op::SRem, Operator::Modulo},     {Op::And, Operator::BitAnd},      {Op::Shl, Operator::ShiftLeft},
      {Op::LShr, Operator::ShiftRight}, {Op::AShr, Operator::ShiftRight},
  };
  for (const auto& [known, spelling] : kSpellings) {
    if (known == op) return spelling;
  }
  return std::nullopt;
}

}  // namespace

Term uncast(const smt::Terms& terms, Term term) {
  while (true) {
    const smt::Node& node = terms.node(term);
    const Op op = node.operation.op;
    if (node.kind != smt::NodeKind::Operation || op < Op::ZExt || op > Op::Trunc) return term;
    term = node.operands[0];
  }
}

Vocabulary::Vocabulary(const summary::SymbolicLaunch& launch, const semantics::Grid& sizes)
    : terms(launch.context.terms), sizes_(sizes) {
  const auto name = [&](const Expression& expression) {
    const Term bound = launch.bound(launch.context.value_of(expression.term), terms.width(expression.term));
    if (!terms.constant_value(bound)) names_.try_emplace(uncast(terms, bound), expression);
  };
  for (size_t d = 0; d < 3; ++d) {
    for (const SizeQuery& query : kSizeQueries) name(size(query.what, d));
    ids_.try_emplace(launch.self.position[d], Id{WorkItemQuery::GlobalSize, d});
    ids_.try_emplace(launch.self.local[d], Id{WorkItemQuery::LocalSize, d});
    ids_.try_emplace(launch.self.group[d], Id{WorkItemQuery::NumGroups, d});
  }
  std::erase_if(ids_, [this](const auto& id) { return terms.constant_value(id.first).has_value(); });
  for (size_t i = 0; i < launch.launch.arguments.size(); ++i) {
    const ir::Variable& parameter = *launch.launch.kernel->parameters[i].variable;
    const std::vector<semantics::Value>& lanes = launch.launch.arguments[i];
    const ir::Type& type = *parameter.type->lane_type();
    for (size_t lane = 0; lane < lanes.size() && type.kind == ir::TypeKind::Integer; ++lane) {
      if (!lanes[lane].is_symbolic) continue;
      const std::string suffix = lanes.size() > 1 ? fmt::format(".s{:x}", lane) : "";
      const Expression argument{lanes[lane].term(), parameter.name + suffix, type.is_signed};
      arguments_.try_emplace(argument.term, argument);
      name(argument);
    }
  }
}

Expression size_of_launch(smt::Terms& terms, const semantics::Grid& sizes, WorkItemQuery what, size_t dimension) {
  const SizeQuery& query = *std::find_if(std::begin(kSizeQueries), std::end(kSizeQueries),
                                         [&](const SizeQuery& known) { return known.what == what; });
  const semantics::Value value = (sizes.*query.values)[dimension];
  // In a last, smaller group, get_local_size answers less than what was enqueued.
  const bool means_enqueued = what == WorkItemQuery::LocalSize && !sizes.is_uniform;
  return {value.is_symbolic ? value.term() : terms.constant(64, value.bits),
          fmt::format("{}({})", means_enqueued ? "get_enqueued_local_size" : query.function, dimension), false};
}

std::optional<size_t> Vocabulary::dimension_of(const Expression& expression, WorkItemQuery what) const {
  for (size_t d = 0; d < 3; ++d) {
    if (size(what, d).text == expression.text) return d;
  }
  return std::nullopt;
}

bool Vocabulary::is_open(const Expression& name) const {
  return std::any_of(names_.begin(), names_.end(), [&](const auto& known) { return known.second.term == name.term; });
}

std::vector<Expression> Vocabulary::arguments_in(Term expression) const {
  std::vector<Expression> found;
  for (const Term part : terms.subterms({&expression, 1})) {
    if (const auto argument = arguments_.find(part); argument != arguments_.end()) found.push_back(argument->second);
  }
  return found;
}

std::optional<Expression> Vocabulary::express(Term term, unsigned depth) const {
  if (const std::optional<uint64_t> bits = terms.constant_value(term)) {
    return number(terms, ir::to_signed(*bits, terms.width(term)));
  }
  term = uncast(terms, term);
  if (const auto named = names_.find(term); named != names_.end()) return named->second;
  const smt::Node& node = terms.node(term);
  std::optional<Operator> op = node.kind == smt::NodeKind::Operation ? operator_for(node.operation.op) : std::nullopt;
  if (!op || depth == kMaxExpressionDepth || node.width == 1) return std::nullopt;
  const std::optional<Expression> left = express(node.operands[0], depth + 1);
  std::optional<Expression> right = left ? express(node.operands[1], depth + 1) : std::nullopt;
  if (!left || !right) return std::nullopt;
  if (const smt::SignedRange addend = terms.signed_range(right->term);
      op == Operator::Plus && addend.high < 0 && addend.low == addend.high && addend.low != INT64_MIN) {
    op = Operator::Minus;
    right = number(terms, -addend.low);
  }
  if (const std::optional<uint64_t> count = terms.constant_value(right->term);
      count && node.operation.op == Op::LShr && *count < 31) {
    op = Operator::Over;  // as the source had it, most likely
    right = number(terms, int64_t{1} << *count);
  }
  return combine(terms, *left, *op, *right);
}

std::optional<Expression> Vocabulary::extent_of_id(Term term) const {
  const auto id = ids_.find(term);
  if (id == ids_.end()) return std::nullopt;
  return size(id->second.count, id->second.dimension);
}

int Vocabulary::dimension_of_ids(Term term) const {
  int highest = -1;
  for (const Term part : terms.subterms({&term, 1})) {
    if (const auto id = ids_.find(part); id != ids_.end())
      highest = std::max(highest, static_cast<int>(id->second.dimension));
  }
  return highest;
}

}  // namespace clverify::checker::preconditions
