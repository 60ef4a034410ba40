// Tokens, and the table that gives each spelling one identity.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <unordered_map>

#include "frontend/options.h"
#include "support/error.h"
#include "support/source.h"

namespace clverify::frontend {

// A keyword or punctuator, whichever way it is spelled.
// clang-format off
enum class Word : uint8_t {
  None,
  LeftParen, RightParen, LeftBracket, RightBracket, LeftBrace, RightBrace,
  Comma, Semicolon, Colon, DoubleColon, Question, Dot, DoubleDot, Ellipsis, Arrow, Hash, DoubleHash,
  Increment, Decrement, Tilde, Not,
  // Binary operators, then their assignments in the same order.
  Star, Slash, Percent, Plus, Minus, ShiftLeft, ShiftRight, Ampersand, Caret, Bar,
  StarAssign, SlashAssign, PercentAssign, PlusAssign, MinusAssign, ShiftLeftAssign, ShiftRightAssign,
  AmpersandAssign, CaretAssign, BarAssign, Assign,
  Less, Greater, LessEqual, GreaterEqual, Equal, NotEqual, LogicalAnd, LogicalOr,
  // What may start a declaration: first the words that name no type, then those that do.
  Typedef, Extern, Static, Auto, Inline, Kernel, Input, Pipe, ReadOnly, WriteOnly, ReadWrite,
  Const, Volatile, Atomic, Global, Local, Constant, Private, Generic,
  Void, Char, Short, Int, Long, Float, Double, Signed, Unsigned, Bool, Struct, Union, Enum, Typeof,
  If, Else, While, Do, For, Switch, Case, Default, Return, Goto, Break, Continue,
  Sizeof, Alignof, GenericSelection, StaticAssert, New, Delete, StaticCast, Spawn, When, AtomicBlock, Parfor,
  // These never reach the parser.
  Ignored, IgnoredCall, AttributeList, Alignas, Asm, RealCpp, Unsupported,
};
// clang-format on

constexpr bool starts_declaration(Word word) { return word >= Word::Typedef && word <= Word::Typeof; }
constexpr bool is_type_word(Word word) { return word >= Word::Void && word <= Word::Typeof; }

// The spelling that the grammar uses.
std::string_view spelling_of(Word word);

struct Name {
  std::string text;
  uint32_t id = 0;  // dense, so that each phase can keep a vector of what it knows about names
  Word word = Word::None;
};

// The spellings of one translation unit.
class Names {
 public:
  explicit Names(Dialect dialect);

  const Name* intern(std::string_view text);
  size_t size() const { return names_.size(); }
  const Name& operator[](size_t id) const { return names_[id]; }

 private:
  Name* find_or_add(std::string_view text);

  std::deque<Name> names_;
  std::unordered_map<std::string_view, Name*> by_text_;
  std::array<Name*, 256> by_letter_{};
};

// Keywords are identifiers. The kinds after Stray are made between the preprocessor and the parser.
enum class TokenKind : uint8_t {
  End,
  Identifier,
  Number,
  Character,
  String,
  Punctuator,
  Stray,
  Attribute,
  OldStyle,
  Asm,
  BlockLiteral,
};

struct Token {
  const Name* name = nullptr;
  SourceRange range;
  TokenKind kind = TokenKind::End;
  Word word = Word::None;
  bool has_space_before = false;
  bool starts_line = false;
  bool is_builtin = false;     // it comes from one of our own headers
  bool has_c_linkage = false;  // it stands inside `extern "C"`
  uint8_t packing = 0;         // what `#pragma pack` says here

  std::string_view text() const { return name == nullptr ? std::string_view() : name->text; }
  bool is_name() const { return kind == TokenKind::Identifier && word == Word::None; }
};

// The stretch from `first` to `last`, cut off at the end of the first line.
SourceRange join(SourceRange first, SourceRange last);

// Throws InputError.
[[noreturn]] void fail(SourceRange range, const std::string& cause);

// An error that points to `clverify record`.
Unsupported real_cpp(Place place, std::string_view construct);
[[noreturn]] void refuse_real_cpp(SourceRange range, std::string_view construct);

// What to tell users about a name that nothing declares: for `BLOCK_SIZE`, how to define it. Otherwise empty.
std::string missing_define_advice(std::string_view name);

}  // namespace clverify::frontend
