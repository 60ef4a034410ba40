// Reads the grammar's labels, one function for each rule, and gives binary operators their precedence.
#include "frontend/parse/tree.h"

#include <fmt/core.h>

#include <vector>

#include "frontend/preprocess/precedence.h"

namespace clverify::frontend {
namespace {

using Tree = grammar::CParser;
using ast::Expr;
using ast::ExprKind;

ast::StatementKind statement_kind_of(Word keyword) {
  using Kind = ast::StatementKind;
  constexpr std::pair<Word, Kind> kKinds[] = {
      {Word::If, Kind::If},         {Word::For, Kind::For},
      {Word::Return, Kind::Return}, {Word::While, Kind::While},
      {Word::Do, Kind::Do},         {Word::Switch, Kind::Switch},
      {Word::Break, Kind::Break},   {Word::Continue, Kind::Continue},
      {Word::Goto, Kind::Goto},     {Word::When, Kind::When},
      {Word::Parfor, Kind::Parfor}, {Word::AtomicBlock, Kind::Atomic},
  };
  for (const auto& [word, kind] : kKinds) {
    if (word == keyword) return kind;
  }
  return Kind::Empty;
}

class TreeConverter {
 public:
  TreeConverter(std::span<const Token> tokens, ast::Arena& arena) : tokens_(tokens), arena_(arena) {}

  const ast::Declaration* convert(const Tree::DeclarationContext& tree) {
    ast::Declaration node{.first = token(tree.start)};
    if (tree.assertion != nullptr) node.static_assertion = each(tree.assertion->list);
    if (tree.specifierList != nullptr) node.specifiers = convert(*tree.specifierList);
    node.declarators = each(tree.declarators);
    node.old_parameters = each(tree.oldParameters);
    node.body = maybe(tree.body);
    return arena_.make(node);
  }

 private:
  const Token* token(const antlr4::Token* token) const {
    return token == nullptr ? nullptr : &tokens_[token->getTokenIndex()];
  }
  SourceRange range_of(const antlr4::ParserRuleContext& tree) const {
    return join(token(tree.start)->range, token(tree.stop)->range);
  }

  ast::InitDeclarator convert(const Tree::InitDeclaratorContext& tree) {
    return {convert(*tree.target), tree.list != nullptr ? convert(*tree.list) : maybe(tree.value), maybe(tree.width)};
  }

  ast::Specifiers convert(const Tree::SpecifiersContext& tree) {
    ast::Specifiers node{.range = range_of(tree), .words = qualifiers(tree.qualifiers)};
    for (const antlr4::Token* word : tree.words) {
      if (token(word)->word == Word::None) {
        node.type_name = token(word);
      } else {
        node.words.add(token(word)->word);
      }
    }
    if (tree.records.size() + tree.enumerations.size() + tree.typeofs.size() > 1) {
      fail(node.range, "this declaration names two types; is a `;` missing?");
    }
    if (!tree.records.empty()) node.record = convert(*tree.records[0]);
    if (!tree.enumerations.empty()) node.enumeration = convert(*tree.enumerations[0]);
    if (!tree.typeofs.empty()) {
      if (tree.typeofs[0]->values->list.size() != 1) fail(node.range, "`typeof` takes one expression or type");
      node.type_of = convert(*tree.typeofs[0]->values->list[0]);
    }
    node.attributes = each(tree.attributes);
    return node;
  }

  ast::WordSet qualifiers(const std::vector<Tree::QualifierContext*>& trees) const {
    ast::WordSet words;
    for (const Tree::QualifierContext* tree : trees) words.add(token(tree->start)->word);
    return words;
  }

  ast::Attribute convert(const Tree::AttributeContext& tree) {
    return {token(tree.start)->text(), token(tree.start)->range, each(tree.values->list)};
  }

  const ast::Record* convert(const Tree::RecordContext& tree) {
    ast::Record node{token(tree.start), token(tree.tag), tree.body != nullptr, each(tree.attributes)};
    if (node.has_body) node.members = each(tree.body->declarations);
    return arena_.make(node);
  }

  const ast::Enumeration* convert(const Tree::EnumerationContext& tree) {
    ast::Enumeration node{token(tree.tag), each(tree.attributes)};
    if (tree.body != nullptr) node.enumerators = each(tree.body->list);
    return arena_.make(node);
  }

  ast::Enumerator convert(const Tree::EnumeratorContext& tree) { return {token(tree.start), maybe(tree.value)}; }

  ast::Declarator convert(const Tree::DeclaratorContext& outermost) {
    ast::Declarator node;
    std::vector<ast::Derivation> steps;
    for (const Tree::DeclaratorContext* tree = &outermost; tree != nullptr; tree = tree->nested) {
      append_derivations(steps, tree->pointers, tree->suffixes, tree->calls);
      if (!tree->attributes.empty()) node.attributes = each(tree->attributes);
      node.name = token(tree->name);
    }
    node.derivations = copy(steps);
    return node;
  }

  void append_derivations(std::vector<ast::Derivation>& steps, const std::vector<Tree::PointerContext*>& pointers,
                          const std::vector<Tree::SuffixContext*>& suffixes,
                          const std::vector<Tree::CallSuffixContext*>& calls) {
    using Kind = ast::Derivation::Kind;
    for (const Tree::PointerContext* pointer : pointers) {
      steps.push_back({.kind = token(pointer->start)->word == Word::Star ? Kind::Pointer : Kind::Reference,
                       .range = range_of(*pointer),
                       .qualifiers = qualifiers(pointer->qualifiers)});
    }
    // Only arrays may follow one another, so a call is the sole suffix of a valid declarator.
    for (auto suffix = suffixes.rbegin(); suffix != suffixes.rend(); ++suffix) {
      steps.push_back({.kind = (*suffix)->parameters.empty() ? Kind::Array : Kind::Function,
                       .is_variadic = (*suffix)->ellipsis != nullptr,
                       .range = range_of(**suffix),
                       .size = maybe((*suffix)->size),
                       .parameters = each((*suffix)->parameters)});
    }
    for (const Tree::CallSuffixContext* call : calls) {
      steps.push_back({.kind = Kind::Call,
                       .is_variadic = token(call->stop)[-1].word == Word::Ellipsis,
                       .range = range_of(*call),
                       .arguments = each(call->values)});
    }
  }

  ast::Parameter convert(const Tree::ParameterContext& tree) {
    return {{convert(*tree.specifierList), convert(*tree.target)}, maybe(tree.value)};
  }

  const ast::TypeName* convert(const Tree::TypeNameContext& tree) {
    const ast::TypeName node{convert(*tree.specifierList), convert(*tree.target)};
    if (const Token* name = node.declarator.name) fail(name->range, fmt::format("unexpected `{}`", name->text()));
    return arena_.make(node);
  }

  const Expr* convert(const Tree::BracesContext& tree) {
    return make(
        {.kind = ExprKind::Braces, .range = range_of(tree), .token = token(tree.start), .list = each(tree.items)});
  }

  const Expr* convert(const Tree::ItemContext& tree) {
    const Expr* value = tree.list != nullptr ? convert(*tree.list) : convert(*tree.value);
    if (tree.designators.empty()) return value;
    return make({.kind = ExprKind::Designated, .range = range_of(tree), .a = value, .list = each(tree.designators)});
  }

  const Expr* convert(const Tree::DesignatorContext& tree) {
    return make({.kind = tree.name != nullptr ? ExprKind::Member : ExprKind::Index,
                 .range = range_of(tree),
                 .token = token(tree.name),
                 .b = maybe(tree.first),
                 .c = maybe(tree.last)});
  }

  const ast::Statement* convert(const Tree::BlockContext& tree) {
    return arena_.make(ast::Statement{.kind = ast::StatementKind::Block,
                                      .range = token(tree.start)->range,
                                      .end = token(tree.stop)->range,
                                      .statements = each(tree.statements)});
  }

  const ast::Statement* convert(const Tree::StatementContext& tree) {
    using Kind = ast::StatementKind;
    ast::Statement node = tree.compound != nullptr ? *convert(*tree.compound) : ast::Statement();
    node.cases = each(tree.labels);
    if (tree.compound != nullptr) return arena_.make(node);
    if (tree.keyword != nullptr) {
      node.kind = statement_kind_of(token(tree.keyword)->word);
    } else {
      node.kind = tree.declared != nullptr ? Kind::Declaration : tree.body != nullptr ? Kind::Label : Kind::Expression;
    }
    node.end = token(tree.stop)->range;
    node.range = token(tree.keyword != nullptr ? tree.keyword : tree.start)->range;
    if (tree.counter != nullptr) node.counter = arena_.make(convert(*tree.counter).declared);
    node.declaration = maybe(tree.declared);
    node.first = maybe(tree.first);
    node.value = maybe(tree.value);
    node.step = maybe(tree.step);
    node.body = maybe(tree.body);
    node.otherwise = maybe(tree.otherwise);
    return arena_.make(node);
  }

  ast::CaseLabel convert(const Tree::CaseLabelContext& tree) {
    return {range_of(tree), maybe(tree.first), maybe(tree.last)};
  }

  const Expr* convert(const Tree::ExpressionContext& tree) {
    if (tree.rest.empty()) return convert(*tree.first);
    const std::span<const Expr*> list = arena_.make_array<const Expr*>(tree.rest.size() + 1);
    for (size_t i = 0; i < list.size(); ++i) list[i] = convert(i == 0 ? *tree.first : *tree.rest[i - 1]);
    return make({.kind = ExprKind::Comma, .range = range_of(tree), .list = list});
  }

  const Expr* convert(const Tree::AssignmentContext& tree) {
    size_t next = 0;
    const Expr* left = climb(tree, next, convert(*tree.first), 1);
    if (tree.op == nullptr) return left;
    const Word op = token(tree.op)->word;
    Expr node{.kind = ExprKind::Assign, .op = op, .range = range_of(tree), .a = left, .b = convert(*tree.last)};
    if (op == Word::Question) {
      node.kind = ExprKind::Conditional;
      node.c = std::exchange(node.b, maybe(tree.then));
    }
    return make(node);
  }

  // Takes the operators from `next` on that bind at least as tightly as `lowest`.
  const Expr* climb(const Tree::AssignmentContext& tree, size_t& next, const Expr* left, int lowest) {
    while (next < tree.operators.size()) {
      const Word op = token(tree.operators[next])->word;
      if (precedence_of(op) < lowest) break;
      const Expr* right = convert(*tree.rest[next++]);
      right = climb(tree, next, right, precedence_of(op) + 1);
      left =
          make({.kind = ExprKind::Binary, .op = op, .range = join(left->range, right->range), .a = left, .b = right});
    }
    return left;
  }

  const Expr* convert(const Tree::UnaryContext& tree) {
    const Expr* node = make(primary(tree));
    for (const Tree::PostfixContext* postfix : tree.postfixes) {
      Expr outer{.kind = ExprKind::Postfix,
                 .op = token(postfix->start)->word,
                 .range = join(node->range, token(postfix->stop)->range),
                 .token = token(postfix->name),
                 .a = node,
                 .b = maybe(postfix->index)};
      if (postfix->name != nullptr) outer.kind = ExprKind::Member;
      if (postfix->index != nullptr) outer.kind = ExprKind::Index;
      if (postfix->values != nullptr) {
        outer.kind = ExprKind::Call;
        outer.list = each(postfix->values->list);
      }
      node = make(outer);
    }
    return node;
  }

  Expr primary(const Tree::UnaryContext& tree) {
    const Token* first = token(tree.start);
    const Token* last = tree.postfixes.empty() ? token(tree.stop) : token(tree.postfixes[0]->start) - 1;
    Expr node{
        .op = first->word, .range = first == last ? first->range : join(first->range, last->range), .token = first};
    if (first == last || first->kind == TokenKind::String) return leaf(node, tree.converting != nullptr, last);
    if (tree.created != nullptr) return creation(node, *tree.created);
    node.type = maybe(tree.type);
    node.a = tree.inner != nullptr ? convert(*tree.inner) : maybe(tree.operand);
    node.block = maybe(tree.compound);
    if (tree.list != nullptr) {
      node.kind = ExprKind::CompoundLiteral;
      node.a = convert(*tree.list);
    } else if (tree.selector != nullptr) {
      node.kind = ExprKind::Generic;
      node.a = convert(*tree.selector);
      node.list = each(tree.associations);
    } else if (node.type != nullptr && node.a == nullptr) {
      node.kind = ExprKind::Prefix;
      node.a = make({.kind = ExprKind::Type, .range = node.range, .type = node.type});
    } else if (node.type != nullptr) {
      node.kind = ExprKind::Cast;
    } else {
      node.kind = node.block != nullptr ? ExprKind::Block : tree.inner != nullptr ? ExprKind::Paren : ExprKind::Prefix;
    }
    return node;
  }

  Expr leaf(Expr node, bool is_type, const Token* last) {
    constexpr std::pair<TokenKind, ExprKind> kKinds[] = {{TokenKind::Number, ExprKind::Number},
                                                         {TokenKind::Character, ExprKind::Character},
                                                         {TokenKind::String, ExprKind::String},
                                                         {TokenKind::Asm, ExprKind::Asm},
                                                         {TokenKind::BlockLiteral, ExprKind::BlockLiteral}};
    for (const auto& [token_kind, kind] : kKinds) {
      if (token_kind == node.token->kind) node.kind = kind;
    }
    node.count = static_cast<uint32_t>(last - node.token + 1);
    if (!is_type) return node;
    ast::TypeName type{.specifiers = {.range = node.range, .type_name = node.token->is_name() ? node.token : nullptr}};
    if (!node.token->is_name()) type.specifiers.words.add(node.op);
    node.kind = ExprKind::Type;
    node.type = arena_.make(type);
    return node;
  }

  Expr creation(Expr node, const Tree::CreationContext& tree) {
    std::vector<ast::Derivation> steps;
    append_derivations(steps, tree.pointers, tree.suffixes, {});
    node.kind = ExprKind::New;
    node.type = arena_.make(ast::TypeName{convert(*tree.specifierList), {.derivations = copy(steps)}});
    if (tree.values != nullptr) {
      node.b = make({.kind = ExprKind::Braces, .range = range_of(*tree.values), .list = each(tree.values->values)});
    }
    return node;
  }

  const Expr* convert(const Tree::ArgumentContext& tree) {
    if (tree.value != nullptr) return convert(*tree.value);
    return make({.kind = ExprKind::Type, .range = range_of(tree), .type = convert(*tree.type)});
  }

  const Expr* convert(const Tree::AssociationContext& tree) {
    return make(
        {.kind = ExprKind::Association, .range = range_of(tree), .a = convert(*tree.value), .type = maybe(tree.type)});
  }

  const Expr* make(const Expr& node) { return arena_.make(node); }

  template <class Context>
  auto maybe(const Context* tree) -> decltype(convert(*tree)) {
    return tree == nullptr ? nullptr : convert(*tree);
  }

  template <class Context>
  auto each(const std::vector<Context*>& trees) -> std::span<const decltype(convert(*trees[0]))> {
    const auto nodes = arena_.make_array<decltype(convert(*trees[0]))>(trees.size());
    for (size_t i = 0; i < trees.size(); ++i) nodes[i] = convert(*trees[i]);
    return nodes;
  }

  std::span<const ast::Derivation> copy(const std::vector<ast::Derivation>& steps) {
    const std::span<ast::Derivation> nodes = arena_.make_array<ast::Derivation>(steps.size());
    std::copy(steps.begin(), steps.end(), nodes.begin());
    return nodes;
  }

  std::span<const Token> tokens_;
  ast::Arena& arena_;
};

}  // namespace

const ast::Declaration* convert_tree(const grammar::CParser::DeclarationContext& tree, std::span<const Token> tokens,
                                     ast::Arena& arena) {
  return TreeConverter(tokens, arena).convert(tree);
}

}  // namespace clverify::frontend
