#include "frontend/preprocess/token.h"

#include <fmt/core.h>

#include <algorithm>

#include "support/error.h"

namespace clverify::frontend {
namespace {

enum class Where : uint8_t { Everywhere, OpenCl, OpenCl2, Cpp, OpenClAndCpp, Cvl };

struct Spelling {
  std::string_view text;
  Word word;
  Where where = Where::Everywhere;
};

// The first spelling of each word is the grammar's.
// clang-format off
constexpr Spelling kSpellings[] = {
    {"(", Word::LeftParen}, {")", Word::RightParen}, {"[", Word::LeftBracket}, {"]", Word::RightBracket},
    {"{", Word::LeftBrace}, {"}", Word::RightBrace}, {",", Word::Comma}, {";", Word::Semicolon}, {":", Word::Colon},
    {"::", Word::DoubleColon}, {"?", Word::Question}, {".", Word::Dot}, {"..", Word::DoubleDot},
    {"...", Word::Ellipsis}, {"->", Word::Arrow}, {"#", Word::Hash}, {"##", Word::DoubleHash},
    {"++", Word::Increment}, {"--", Word::Decrement}, {"~", Word::Tilde}, {"!", Word::Not},
    {"*", Word::Star}, {"/", Word::Slash}, {"%", Word::Percent}, {"+", Word::Plus}, {"-", Word::Minus},
    {"<<", Word::ShiftLeft}, {">>", Word::ShiftRight}, {"&", Word::Ampersand}, {"^", Word::Caret}, {"|", Word::Bar},
    {"*=", Word::StarAssign}, {"/=", Word::SlashAssign}, {"%=", Word::PercentAssign}, {"+=", Word::PlusAssign},
    {"-=", Word::MinusAssign}, {"<<=", Word::ShiftLeftAssign}, {">>=", Word::ShiftRightAssign},
    {"&=", Word::AmpersandAssign}, {"^=", Word::CaretAssign}, {"|=", Word::BarAssign}, {"=", Word::Assign},
    {"<", Word::Less}, {">", Word::Greater}, {"<=", Word::LessEqual}, {">=", Word::GreaterEqual},
    {"==", Word::Equal}, {"!=", Word::NotEqual}, {"&&", Word::LogicalAnd}, {"||", Word::LogicalOr},

    {"typedef", Word::Typedef}, {"extern", Word::Extern}, {"static", Word::Static}, {"auto", Word::Auto},
    {"inline", Word::Inline}, {"__inline", Word::Inline}, {"__inline__", Word::Inline},
    {"const", Word::Const}, {"__const", Word::Const}, {"__const__", Word::Const},
    {"volatile", Word::Volatile}, {"__volatile", Word::Volatile}, {"__volatile__", Word::Volatile},
    {"_Atomic", Word::Atomic}, {"void", Word::Void}, {"char", Word::Char}, {"short", Word::Short}, {"int", Word::Int},
    {"long", Word::Long}, {"float", Word::Float}, {"double", Word::Double}, {"signed", Word::Signed},
    {"__signed", Word::Signed}, {"__signed__", Word::Signed}, {"unsigned", Word::Unsigned}, {"_Bool", Word::Bool},
    {"struct", Word::Struct}, {"union", Word::Union}, {"enum", Word::Enum},
    {"typeof", Word::Typeof}, {"__typeof", Word::Typeof}, {"__typeof__", Word::Typeof},
    {"if", Word::If}, {"else", Word::Else}, {"while", Word::While}, {"do", Word::Do}, {"for", Word::For},
    {"switch", Word::Switch}, {"case", Word::Case}, {"default", Word::Default}, {"return", Word::Return},
    {"goto", Word::Goto}, {"break", Word::Break}, {"continue", Word::Continue}, {"sizeof", Word::Sizeof},
    {"_Alignof", Word::Alignof}, {"__alignof", Word::Alignof}, {"__alignof__", Word::Alignof},
    {"_Generic", Word::GenericSelection}, {"_Static_assert", Word::StaticAssert}, {"__auto_type", Word::Auto},
    {"register", Word::Ignored}, {"restrict", Word::Ignored}, {"__restrict", Word::Ignored},
    {"__restrict__", Word::Ignored}, {"_Noreturn", Word::Ignored}, {"__extension__", Word::Ignored},
    {"__cdecl", Word::Ignored}, {"__stdcall", Word::Ignored}, {"__declspec", Word::IgnoredCall},
    {"__attribute__", Word::AttributeList}, {"__attribute", Word::AttributeList}, {"_Alignas", Word::Alignas},
    {"asm", Word::Asm}, {"__asm", Word::Asm}, {"__asm__", Word::Asm}, {"bool", Word::Bool, Where::OpenClAndCpp},

    {"_Complex", Word::Unsupported}, {"__int128", Word::Unsupported}, {"__int128_t", Word::Unsupported},
    {"__uint128_t", Word::Unsupported}, {"__label__", Word::Unsupported},

    {"__kernel", Word::Kernel, Where::OpenCl}, {"kernel", Word::Kernel, Where::OpenCl},
    {"__global", Word::Global, Where::OpenCl}, {"global", Word::Global, Where::OpenCl},
    {"__local", Word::Local, Where::OpenCl}, {"local", Word::Local, Where::OpenCl},
    {"__constant", Word::Constant, Where::OpenCl}, {"constant", Word::Constant, Where::OpenCl},
    {"__private", Word::Private, Where::OpenCl}, {"private", Word::Private, Where::OpenCl},
    {"__generic", Word::Generic, Where::OpenCl}, {"generic", Word::Generic, Where::OpenCl2},
    {"__read_only", Word::ReadOnly, Where::OpenCl}, {"read_only", Word::ReadOnly, Where::OpenCl},
    {"__write_only", Word::WriteOnly, Where::OpenCl}, {"write_only", Word::WriteOnly, Where::OpenCl},
    {"__read_write", Word::ReadWrite, Where::OpenCl}, {"read_write", Word::ReadWrite, Where::OpenCl},
    {"pipe", Word::Pipe, Where::OpenCl},

    {"new", Word::New, Where::Cpp}, {"delete", Word::Delete, Where::Cpp},
    {"static_cast", Word::StaticCast, Where::Cpp}, {"reinterpret_cast", Word::StaticCast, Where::Cpp},
    {"const_cast", Word::StaticCast, Where::Cpp}, {"constexpr", Word::Const, Where::Cpp},
    {"decltype", Word::Typeof, Where::Cpp}, {"alignof", Word::Alignof, Where::Cpp},
    {"alignas", Word::Alignas, Where::Cpp}, {"static_assert", Word::StaticAssert, Where::Cpp},
    {"and", Word::LogicalAnd, Where::Cpp}, {"or", Word::LogicalOr, Where::Cpp}, {"not", Word::Not, Where::Cpp},
    {"noexcept", Word::Ignored, Where::Cpp}, {"class", Word::RealCpp, Where::Cpp},
    {"template", Word::RealCpp, Where::Cpp}, {"namespace", Word::RealCpp, Where::Cpp},
    {"using", Word::RealCpp, Where::Cpp}, {"try", Word::RealCpp, Where::Cpp}, {"throw", Word::RealCpp, Where::Cpp},
    {"operator", Word::RealCpp, Where::Cpp}, {"virtual", Word::RealCpp, Where::Cpp},
    {"public", Word::RealCpp, Where::Cpp}, {"private", Word::RealCpp, Where::Cpp},
    {"this", Word::RealCpp, Where::Cpp}, {"dynamic_cast", Word::RealCpp, Where::Cpp},

    {"$input", Word::Input, Where::Cvl}, {"$spawn", Word::Spawn, Where::Cvl}, {"$when", Word::When, Where::Cvl},
    {"$atomic", Word::AtomicBlock, Where::Cvl}, {"$parfor", Word::Parfor, Where::Cvl},
    {"$local", Word::Local, Where::Cvl}, {"$constant", Word::Constant, Where::Cvl},
};
// clang-format on

bool applies(Where where, Dialect dialect) {
  switch (where) {
    case Where::OpenCl:
      return dialect.is_opencl();
    case Where::OpenCl2:
      return dialect.is_opencl() && dialect.cl_version >= 200;
    case Where::Cpp:
      return dialect.is_cpp();
    case Where::OpenClAndCpp:
      return dialect.is_opencl() || dialect.is_cpp();
    case Where::Cvl:
      return dialect.is_cvl();
    default:
      return true;
  }
}

}  // namespace

std::string_view spelling_of(Word word) {
  for (const Spelling& spelling : kSpellings) {
    if (spelling.word == word) return spelling.text;
  }
  return {};
}

Names::Names(Dialect dialect) {
  by_text_.reserve(1024);
  for (const Spelling& spelling : kSpellings) {
    if (applies(spelling.where, dialect)) find_or_add(spelling.text)->word = spelling.word;
  }
}

const Name* Names::intern(std::string_view text) {
  if (text.size() != 1) return find_or_add(text);
  Name*& name = by_letter_[static_cast<unsigned char>(text[0])];
  if (name == nullptr) name = find_or_add(text);
  return name;
}

Name* Names::find_or_add(std::string_view text) {
  if (const auto found = by_text_.find(text); found != by_text_.end()) return found->second;
  Name& name = names_.emplace_back(Name{std::string(text), static_cast<uint32_t>(names_.size())});
  by_text_.emplace(name.text, &name);
  return &name;
}

SourceRange join(SourceRange first, SourceRange last) {
  if (first.file == nullptr || first.file != last.file || first.line > last.line) return first;
  size_t end = std::max(first.column + first.length, last.column + last.length);
  if (first.line < last.line) {
    end = std::max<size_t>(first.file->line(first.line).size() + 1, first.column + first.length);
  } else {
    first.column = std::min(first.column, last.column);
  }
  first.length = static_cast<uint16_t>(std::min<size_t>(end - first.column, UINT16_MAX));
  return first;
}

void fail(SourceRange range, const std::string& cause) { throw InputError(range.place(), cause); }

Unsupported real_cpp(Place place, std::string_view construct) {
  return {std::move(place), fmt::format("{} is beyond the C-style C++ that clverify reads; capture the program's calls "
                                        "with `clverify record -o TRACE -- COMMAND`, then run `clverify TRACE`",
                                        construct)};
}

void refuse_real_cpp(SourceRange range, std::string_view construct) { throw real_cpp(range.place(), construct); }

std::string missing_define_advice(std::string_view name) {
  const bool has_capital = std::any_of(name.begin(), name.end(), [](char c) { return c >= 'A' && c <= 'Z'; });
  const bool has_small = std::any_of(name.begin(), name.end(), [](char c) { return c >= 'a' && c <= 'z'; });
  if (!has_capital || has_small) return {};
  return fmt::format("; if the build defines it, pass `-D {}=VALUE`", name);
}

}  // namespace clverify::frontend
