// Each pair of braces has a cursor: the path from its object down to the subobject that is next. A designator sets the
// path, and a value whose type does not fit the subobject lengthens it, which is how braces may be left out.
#include "frontend/lower/initializers.h"

#include <fmt/core.h>

#include "frontend/lower/access.h"
#include "frontend/lower/conversions.h"
#include "frontend/lower/cpp_library.h"
#include "frontend/lower/expressions.h"
#include "frontend/lower/literals.h"
#include "frontend/lower/types.h"

namespace clverify::frontend {
namespace {

constexpr uint64_t kMaxDesignatedRange = 1 << 20;

struct Subobject {
  const ir::Type* type = nullptr;
  uint64_t offset = 0;
  const ir::Field* bit_field = nullptr;
};

// One step of a cursor's path.
struct Position {
  Subobject whole;
  uint64_t index = 0;

  bool is_past_end() const {
    const ir::Type& type = *whole.type;
    if (type.kind == ir::TypeKind::Array) return type.is_complete && index >= type.count;
    return index >= type.fields.size();
  }
  Subobject part() const {
    const ir::Type& type = *whole.type;
    if (type.kind == ir::TypeKind::Array) return {type.element, whole.offset + index * type.element->size};
    const ir::Field& field = type.fields[index];
    return {field.type, whole.offset + field.offset, field.bit_width > 0 ? &field : nullptr};
  }
  void advance() { index = whole.type->kind == ir::TypeKind::Union ? UINT64_MAX : index + 1; }
};
using Cursor = boost::container::small_vector<Position, 4>;

bool is_text_for(const ast::Expr& expr, const ir::Type& type) {
  const ast::Expr& text = without_parentheses(expr);
  return text.kind == ast::ExprKind::String && type.kind == ir::TypeKind::Array &&
         type.element->kind == ir::TypeKind::Integer && (type.element->size == 1) == (text.token->text()[0] != 'L');
}

class Flattener {
 public:
  explicit Flattener(Unit& unit) : unit_(unit) {}

  Initializer run(const ir::Type* type, const ast::Expr& expr) {
    const uint64_t count = add(Subobject{type}, expr);
    if (type->kind == ir::TypeKind::Array && !type->is_complete) {
      if (unit_.runtime_sizes.contains(type)) fail(expr.range, "a variable-length array cannot have an initialiser");
      type = unit_.types().array(type->element, count);
      limit_size(type->size, expr.range);
    }
    return {type, std::move(parts_)};
  }

 private:
  // For an array, returns how many elements the initialiser gives it.
  uint64_t add(const Subobject& target, const ast::Expr& expr) {
    if (is_text_for(expr, *target.type)) return add_text(target, without_parentheses(expr));
    if (const ast::Expr* braces = braces_for(target, expr)) return add_braces(target, *braces);
    if (target.type->kind == ir::TypeKind::Array) fail(expr.range, "an array's initialiser must be in braces");
    add_value(target, lower_expression(unit_, expr));
    return 0;
  }

  // A compound literal of the target's own type is as good as its braces, and so may be a constant.
  const ast::Expr* braces_for(const Subobject& target, const ast::Expr& expr) {
    const ast::Expr& bare = without_parentheses(expr);
    if (bare.kind == ast::ExprKind::Braces) return &bare;
    const bool may_match = bare.kind == ast::ExprKind::CompoundLiteral && unit_.body->is_scratch;
    return may_match && is_compatible(*resolve_type(unit_, *bare.type).type, *target.type) ? bare.a : nullptr;
  }

  void append(InitialPart part) {
    end_ = std::max(end_, part.offset + 1);
    parts_.push_back(std::move(part));
  }

  void add_value(const Subobject& target, const Operand& operand) {
    append({target.offset, convert(unit_, operand, target.type), target.bit_field});
  }

  uint64_t add_text(const Subobject& target, const ast::Expr& expr) {
    const ir::Type& type = *target.type;
    Operand text = lower_literal(unit_, expr);
    const uint64_t count = text.type->count;
    if (type.is_complete && count > type.count + 1) unit_.warn(expr.range, "this string is longer than its array");
    if (type.is_complete && count > type.count) text.type = unit_.types().array(text.type->element, type.count);
    forget(target.offset, type.size);
    append({target.offset, std::move(text)});
    return count;
  }

  uint64_t add_braces(const Subobject& target, const ast::Expr& braces) {
    const ir::Type& type = *target.type;
    if (is_vector(type)) {
      add_value(target, lower_vector_literal(unit_, &type, braces.list, true, braces.range));
    } else if (type.is_aggregate() && (!is_library_type(type) || braces.token->is_builtin)) {
      forget(target.offset, type.size);
      return braces.list.size() == 1 && is_text_for(*braces.list[0], type) ? add(target, *braces.list[0])
                                                                           : add_items(target, braces.list);
    } else if (braces.list.empty()) {
      add_value(target, constant_value(unit_, unit_.common.integer, 0, braces.range));
    } else {
      add(target, *braces.list[0]);
    }
    return 0;
  }

  uint64_t add_items(const Subobject& target, ast::Exprs items) {
    Cursor cursor = {{target}};
    uint64_t count = 0;
    for (const ast::Expr* item : items) {
      if (item->kind == ast::ExprKind::Designated) {
        add_designated(cursor, *item);
      } else {
        for (; cursor.size() > 1 && cursor.back().is_past_end(); cursor.back().advance()) cursor.pop_back();
        if (cursor.back().is_past_end()) {
          unit_.warn(item->range, "this initialiser has more values than its object has room for");
          continue;
        }
        add_at(cursor, *item);
      }
      count = std::max(count, cursor[0].index + 1);
      cursor.back().advance();
    }
    return count;
  }

  void add_designated(Cursor& cursor, const ast::Expr& item) {
    cursor.resize(1);
    uint64_t last = 0;
    for (const ast::Expr* designator : item.list) {
      if (designator != item.list.front()) cursor.push_back({cursor.back().part()});
      if (designator->kind == ast::ExprKind::Member) {
        const std::vector<size_t> path = path_to_member(*cursor.back().whole.type, *designator->token);
        for (size_t i = 0; i < path.size(); ++i) {
          if (i > 0) cursor.push_back({cursor.back().part()});
          last = cursor.back().index = path[i];
        }
      } else {
        last = designate_elements(cursor.back(), *designator, designator == item.list.back());
      }
    }
    cursor.back().index < last ? add_to_range(cursor, last, *item.a) : add_at(cursor, *item.a);
  }

  // The value is computed once, for the last element, and the others get the same parts.
  void add_to_range(Cursor& cursor, uint64_t last, const ast::Expr& expr) {
    const Subobject first = cursor.back().part();
    const uint64_t others = last - std::exchange(cursor.back().index, last);
    if (braces_for(first, expr) != nullptr) forget(first.offset, (others + 1) * first.type->size);
    std::vector<InitialPart> earlier = std::exchange(parts_, {});
    add_at(cursor, expr);
    const std::vector<InitialPart> value = std::exchange(parts_, std::move(earlier));
    for (uint64_t element = 0; element <= others; ++element) {
      for (InitialPart part : value) {
        part.offset -= (others - element) * first.type->size;
        parts_.push_back(std::move(part));
      }
    }
  }

  // A subobject that is initialised anew keeps nothing of what it was given before.
  void forget(uint64_t offset, uint64_t size) {
    if (offset >= end_) return;
    std::erase_if(parts_, [&](const InitialPart& part) { return part.offset - offset < size; });
  }

  // Moves to the first element, and returns the index of the last.
  uint64_t designate_elements(Position& position, const ast::Expr& designator, bool is_last) {
    const ir::Type& type = *position.whole.type;
    position.index = static_cast<uint64_t>(integer_constant(unit_, *designator.b));
    const auto last =
        designator.c == nullptr ? position.index : static_cast<uint64_t>(integer_constant(unit_, *designator.c));
    if (type.kind != ir::TypeKind::Array || last < position.index ||
        last >= (type.is_complete ? type.count : UINT32_MAX)) {
      fail(designator.range, fmt::format("`{}` has no such element", ir::to_string(type)));
    }
    if (last > position.index && (!is_last || last - position.index >= kMaxDesignatedRange)) {
      throw UnsupportedConstruct(designator.range, "a very long range of designators, or one that is not the last,");
    }
    return last;
  }

  void add_at(Cursor& cursor, const ast::Expr& expr) {
    const auto part = [&] {
      if (cursor.back().is_past_end()) fail(expr.range, "this value has nothing to initialise");
      const Subobject next = cursor.back().part();
      if (!next.type->is_complete) throw UnsupportedConstruct(expr.range, "initialising a flexible array member");
      return next;
    };
    const auto has_parts = [](const ir::Type& type) { return type.is_aggregate() && !is_library_type(type); };
    if (without_parentheses(expr).kind == ast::ExprKind::String) {
      while (has_parts(*part().type) && !is_text_for(expr, *part().type)) cursor.push_back({part()});
    } else if (has_parts(*part().type) && braces_for(part(), expr) == nullptr) {
      const Operand value = lower_value(unit_, expr);
      while (has_parts(*part().type) && part().type != value.type) cursor.push_back({part()});
      return add_value(part(), value);
    }
    add(part(), expr);
  }

  Unit& unit_;
  std::vector<InitialPart> parts_;
  uint64_t end_ = 0;  // no part starts at or after it
};

}  // namespace

Initializer lower_initializer(Unit& unit, const ir::Type* type, const ast::Expr& expr) {
  return Flattener(unit).run(type, expr);
}

void initialize(Unit& unit, const Operand& place, const Initializer& initializer) {
  Operand whole = place;
  whole.qualifiers.is_atomic = false;  // initialisation is no atomic operation
  uint64_t covered = 0;
  for (const InitialPart& part : initializer.parts) {
    if (part.offset == covered && part.bit_field == nullptr) covered += part.value.type->size;
  }
  if (covered < initializer.type->size) fill_with_zeros(unit, whole);
  for (const InitialPart& part : initializer.parts) {
    Operand target = part_of(unit, whole, part.offset, part.value.type);
    target.bit_field = part.bit_field;
    store(unit, target, part.value);
  }
}

}  // namespace clverify::frontend
