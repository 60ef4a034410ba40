#include "frontend/lower/records.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <span>

#include "frontend/lower/bit_fields.h"
#include "frontend/lower/conversions.h"
#include "frontend/lower/declarations.h"
#include "frontend/lower/expressions.h"
#include "frontend/lower/types.h"

namespace clverify::frontend {
namespace {

uint64_t round_up(uint64_t value, uint64_t multiple) { return (value + multiple - 1) / multiple * multiple; }

// Places members one after another, counting in bits.
class Layout {
 public:
  Layout(Unit& unit, const ast::Record& record, bool is_packed)
      : unit_(unit),
        is_union_(record.keyword->word == Word::Union),
        is_packed_(is_packed),
        packing_(record.keyword->packing) {}

  void add(const ast::Declaration& declaration) {
    if (!declaration.static_assertion.empty()) return lower_declaration(unit_, declaration);
    if (unit_.dialect.is_cpp() && (declaration.body != nullptr || declaration.specifiers.words.has(Word::Static))) {
      refuse_real_cpp(declaration.first->range, "a member function or static member");
    }
    const QualifiedType base = resolve_specifiers(unit_, declaration.specifiers);
    for (const ast::InitDeclarator& member : declaration.declarators) add(declaration, base, member);
  }

  void complete(ir::Type& type, uint64_t least_alignment) {
    end_run();
    type.alignment = std::max(alignment_, least_alignment);
    type.size = round_up(round_up(end_, 8) / 8, type.alignment);
    type.fields = std::move(fields_);
    type.is_complete = true;
    unit_.type_depths[&type] = depth_ + 1;
    for (const auto& [position, qualifiers] : qualifiers_)
      unit_.program.member_qualifiers[&type.fields[position]] = qualifiers;
  }

 private:
  void add(const ast::Declaration& declaration, const QualifiedType& base, const ast::InitDeclarator& member) {
    const Token* name = member.declarator.name;
    const SourceRange range = name != nullptr ? name->range : declaration.specifiers.range;
    const QualifiedType type = apply_declarator(unit_, base, member.declarator);
    const bool is_anonymous = declaration.specifiers.record != nullptr && declaration.specifiers.record->tag == nullptr;
    if (name == nullptr && member.bit_width == nullptr && !is_anonymous) return;
    check(member, type, range);
    depth_ = std::max(depth_, depth_of(unit_, *type.type, range));
    const bool is_packed = is_packed_ || find_attribute(member.declarator.attributes, "packed") != nullptr;
    uint64_t alignment = type.required_alignment();
    if (is_packed) alignment = std::max<uint64_t>(1, type.is_realigned ? 0 : type.alignment);
    if (packing_ != 0) alignment = std::min<uint64_t>(alignment, packing_);
    ir::Field field{name != nullptr ? name->name->text : "", type.type};
    uint64_t start = is_union_ ? 0 : end_;
    uint64_t bits = type.type->size * 8;
    if (member.bit_width == nullptr) {
      start = round_up(start, alignment * 8);
    } else {
      const uint64_t unit_bits = std::exchange(bits, width_of_member(member, *type.type));
      const bool straddles = start / unit_bits != (start + bits - 1) / unit_bits && !is_packed && packing_ == 0;
      if (bits == 0 || straddles) start = round_up(start, unit_bits);
      field.bit_offset = static_cast<uint8_t>(start % 8);
      field.bit_width = static_cast<uint8_t>(bits);
    }
    field.offset = start / 8;
    if (field.bit_width == 0 || is_union_) end_run();
    end_ = std::max(end_, start + bits);
    limit_size(end_ / 8, range);
    if (member.bit_width != nullptr && name == nullptr) return;
    alignment_ = std::max(alignment_, alignment);
    if (type.qualifiers != QualifiedType().qualifiers) qualifiers_.emplace_back(fields_.size(), type.qualifiers);
    fields_.push_back(std::move(field));
  }

  // A run of bit-fields ends at any other member, and at one of no width.
  void end_run() {
    const std::span<ir::Field> added = std::span(fields_).subspan(std::exchange(run_start_, fields_.size()));
    const auto is_bit_field = [](const ir::Field& field) { return field.bit_width > 0; };
    const std::span<ir::Field> run(std::find_if(added.begin(), added.end(), is_bit_field), added.end());
    for (ir::Field& field : run) {
      field.run_begin = run.front().offset;
      field.run_end = run.back().offset + bytes_under(run.back());
    }
  }

  void check(const ast::InitDeclarator& member, const QualifiedType& type, SourceRange range) {
    const bool is_function = type.type->kind == ir::TypeKind::Function;
    if (unit_.dialect.is_cpp() && (is_function || type.is_reference || member.initializer != nullptr)) {
      refuse_real_cpp(range, "a member that is a function, is a reference or has an initialiser");
    }
    if (member.initializer != nullptr) fail(range, "a member cannot have an initialiser");
    const bool is_flexible = type.type->kind == ir::TypeKind::Array && !unit_.runtime_sizes.contains(type.type);
    if (is_function || (!type.type->is_complete && !is_flexible)) {
      fail(range, fmt::format("a member cannot be a `{}`, whose size is unknown", ir::to_string(*type.type)));
    }
    const Token* name = member.declarator.name;
    if (name != nullptr && !names_.insert(name->name).second) {
      fail(range, fmt::format("there is already a member `{}`", name->text()));
    }
  }

  uint64_t width_of_member(const ast::InitDeclarator& member, const ir::Type& type) {
    const auto width = static_cast<uint64_t>(integer_constant(unit_, *member.bit_width));
    if (!is_integer(type) || width > type.size * 8 || (width == 0 && member.declarator.name != nullptr)) {
      fail(member.bit_width->range, fmt::format("a `{}` cannot be a bit-field of this width", ir::to_string(type)));
    }
    return width;
  }

  Unit& unit_;
  bool is_union_;
  bool is_packed_;
  uint8_t packing_;
  size_t depth_ = 0;
  size_t run_start_ = 0;  // in `fields_`
  uint64_t end_ = 0;
  uint64_t alignment_ = 1;
  std::vector<ir::Field> fields_;
  std::vector<std::pair<size_t, ir::Qualifiers>> qualifiers_;
  std::set<const Name*> names_;
};

bool is_packed(std::span<const ast::Attribute> before_tag, const ast::Specifiers& specifiers) {
  return find_attribute(before_tag, "packed") != nullptr || find_attribute(specifiers.attributes, "packed") != nullptr;
}

// The narrowest type, from `width` up, that holds both values.
const ir::Type* integer_holding(Unit& unit, int64_t low, int64_t high, unsigned width, bool prefers_signed) {
  if (width == 64) return unit.types().integer(64, low < 0 || prefers_signed);
  const int64_t half = int64_t{1} << (width - 1);
  if (low >= -half && high < half && (low < 0 || prefers_signed)) return unit.types().integer(width, true);
  if (low >= 0 && high < 2 * half) return unit.types().integer(width, false);
  return integer_holding(unit, low, high, width * 2, prefers_signed);
}

void bind_tag(Unit& unit, const Token& name, Tag tag) {
  unit.tags.bind(*name.name, tag);
  if (unit.dialect.is_cpp()) unit.symbols.bind(*name.name, {.type = {tag.type}, .is_builtin = true});
}

}  // namespace

const ir::Type* resolve_record(Unit& unit, const ast::Specifiers& specifiers, std::string_view typedef_name) {
  const ast::Record& record = *specifiers.record;
  const ir::TypeKind kind = record.keyword->word == Word::Union ? ir::TypeKind::Union : ir::TypeKind::Struct;
  const Tag* known = nullptr;
  if (record.tag != nullptr) {
    known = record.has_body ? unit.tags.find_in_innermost(*record.tag->name) : unit.tags.find(*record.tag->name);
  }
  if (known != nullptr && known->type->kind != kind) {
    fail(record.tag->range, fmt::format("`{}` was declared as another kind of type", record.tag->text()));
  }
  ir::Type* type = known != nullptr ? known->record : unit.types().fresh(kind);
  if (known == nullptr) {
    type->is_complete = false;
    type->name = record.tag != nullptr ? record.tag->text() : typedef_name;
    if (record.tag != nullptr) bind_tag(unit, *record.tag, {type, type});
  }
  if (!record.has_body) return type;
  Layout layout(unit, record, is_packed(record.attributes, specifiers));
  for (const ast::Declaration* member : record.members) layout.add(*member);
  if (type->is_complete) fail(record.keyword->range, fmt::format("`{}` is defined twice", ir::to_string(*type)));
  layout.complete(
      *type, std::max(requested_alignment(unit, record.attributes), requested_alignment(unit, specifiers.attributes)));
  return type;
}

const ir::Type* resolve_enumeration(Unit& unit, const ast::Specifiers& specifiers) {
  const ast::Enumeration& enumeration = *specifiers.enumeration;
  if (enumeration.enumerators.empty()) {
    const Tag* known = unit.tags.find(*enumeration.tag->name);
    return known != nullptr ? known->type : unit.types().integer(32, false);
  }
  int64_t value = 0;
  int64_t lowest = 0;
  int64_t highest = 0;
  for (const auto& [name, given] : enumeration.enumerators) {
    if (given != nullptr) value = integer_constant(unit, *given);
    lowest = std::min(lowest, value);
    highest = std::max(highest, value);
    declare(unit, *name,
            {Symbol::Kind::Enumerator, {integer_holding(unit, value, value, 32, true)}, static_cast<uint64_t>(value)});
    value = static_cast<int64_t>(static_cast<uint64_t>(value) + 1);
  }
  // C makes an enum unsigned if it can; C++ promotes one to int.
  const ir::Type* type = integer_holding(unit, lowest, highest, is_packed(enumeration.attributes, specifiers) ? 8 : 32,
                                         unit.dialect.is_cpp());
  if (enumeration.tag != nullptr) bind_tag(unit, *enumeration.tag, {type});
  return type;
}

}  // namespace clverify::frontend
