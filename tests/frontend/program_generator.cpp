// A grammar, in which `$e` stands for an expression, `$s` a statement, `$p` a place, `$t` an integer type, `$o` an
// assignment operator, `$v` a vector, and `$n` a number that is new in each use of a rule.
//
// Expressions have no side effects and no undefined values, so the order of evaluation cannot matter. Every loop
// counts.
#include "tests/frontend/program_generator.h"

#include <fmt/format.h>

namespace clverify::frontend {
namespace {

using Rules = std::span<const std::string_view>;

constexpr std::string_view kIntegerTypes[] = {"char", "uchar", "short", "ushort", "int", "uint", "long", "ulong"};
constexpr std::string_view kUpdates[] = {"=", "=", "+=", "-=", "*=", "^=", "|=", "&="};

// clang-format off
constexpr std::string_view kPlaces[] = {
    "c", "uc", "h", "i", "u", "l", "ul", "flag", "s.m0", "s.m1", "s.m2", "s.m3", "s.m4", "s.m5", "p->m1", "p->m4",
    "t[0].m2", "t[1].m5", "t[u & 1].m3", "s.inner.whole", "p->inner.bytes[3]", "*s.row", "s.row[uc % 3]", "n.whole",
    "n.halves[2]", "n.bytes[i & 7]", "n.pair.high", "grid[1][2]", "grid[u & 1][uc % 3]", "(*grid)[1]", "*cursor",
    "cursor[1]", "**handle", "words[3]", "((uchar*)words)[i & 15]", "((short*)words)[5]", "*(uchar*)&ul",
    "memory[2]", "memory[h & 7]", "((GLOBAL ushort*)memory)[uc & 31]"};

constexpr std::string_view kExpressions[] = {
    "($e + $e * $e)", "($e - $e - $e)", "($e & $e | $e ^ $e)", "($e < $e)", "($e >= $e == $e)", "($e != $e)",
    "($e <= $e)", "($e && $e || $e)", "($e ? $e : $e)", "(-$e)", "(+$e)", "(~$e)", "(!$e)", "($e << ($e & 31))",
    "($e >> ($e & 31))", "((long)$e >> ($e & 63))", "($e / (($e & 63) + 1))", "($e % (($e & 7) + 2))",
    "((short)$e / -3)", "((char)$e % -5)", "(($t)$e)", "(($t)$e)", "(($t)$e > ($t)$e)", "((bool)$e)", "sizeof($e + $e)",
    "sizeof($e ? ($t)1 : ($t)2)", "($e, $e)", "(x * $e < y - $e)", "((long)((short)$e * 1.5f))",
    "((long)(float)(int)$e)", "((ulong)(double)(uint)$e)", "((float)$e > (double)$e)", "(x && !y)",
    "(&t[$e & 1] - p)", "(cursor - words)", "(cursor < words + ($e & 3))", "($e ? s : *p).m2", "(*($e ? &i : words))",
    "((S){.m3 = $e}).m3", "((int[]){$e, $e, 7})[$e & 1]", "(RED + $e < BLUE)"};
constexpr std::string_view kCalls[] = {"changed(s, $e).m1", "changed(*p, $e).row[1]", "narrowed($e, $e)"};
constexpr std::string_view kCExpressions[] = {"($e ?: $e)", "({ $t own = $e; own ^ 5; })", "(&narrowed)($e, $e)"};
constexpr std::string_view kOpenClExpressions[] = {
    "($e << $e)", "($e >> $e)", "($v).x", "($v).s3", "($v).hi.lo", "($v)[$e & 3]", "any($v < $v)", "all($v == $v)"};

constexpr std::string_view kSimpleStatements[] = {
    "record($p $o $e);", "record($p $o $e);", "record($e);", "$p $o $e;", "record($p++);", "record(--$p);",
    "$p >>= $e & 7;", "$p <<= $e & 7;", "$p /= ($e & 15) + 1;", "$p %= ($e & 15) + 1;", "c = u = h = $e;",
    "x = (int)$e;", "y += (short)$e;", "h = (uchar)$e; h *= 0.75;", "s = $e ? s : *p;", "*p = s;", "t[0] = s = t[1];",
    "n = p->inner;", "s.inner = n;", "p = t + ($e & 1);", "cursor = words + ($e & 1) * 2;",
    "*handle = &words[1];",
    "s = (S){$e, $e, .row = {$e}, .inner.whole = $e};", "$e && record(1) || record(2);", "$e ? record(3) : record(4);",
    "{ S own = {.row = {1, 2}, .m4 = $e, $e, .row = {$e}}; *p = own; }", "if ($e == 3) return hash;"};
constexpr std::string_view kCallStatements[] = {"*p = changed(s, $e);", "s = changed(s, $e);", "bump(cursor, p, $e);"};
constexpr std::string_view kCStatements[] = {"{ static $t kept = 9; record(kept += $e); }",
                                             "{ $t sized[(uc & 3) + 1]; sized[0] = $e; record(sizeof sized + *sized); }",
                                             "{ $t same[5] = {[1 ... 3] = uc++, 4}; record(same[u % 5]); }"};
constexpr std::string_view kOpenClStatements[] = {
    "a = $v;", "b $o $v;", "a.zx $o ($v).lo;", "b.hi.y $o $e;", "w.odd = $v;", "w.s7250 $o $v;", "a[$e & 3] = $e;",
    "w.hi[$e & 3] = $e;", "three = ($v).wyx;", "three.lo = ($v).odd;", "a++;", "--b.xy;", "a <<= $v;", "b >>= $e;",
    "((GLOBAL V*)memory)[1] = $v;", "((GLOBAL V*)memory)->yw = ($v).hi;", "vstore3(three, 1, (GLOBAL T*)memory);"};

constexpr std::string_view kCompoundStatements[] = {
    "if ($e) { $s } else { $s }",
    "if ($e) { $s $s }",
    "for (int k = 0; k < 3; k++) { $s if ($e) continue; $s record(k); }",
    "{ int k = 2; do { $s if ($e) break; $s } while (k--); }",
    "{ uint k = $e & 3; while (k-- > 0) { if ($e) { $s continue; } if ($e) { $s break; } $s } }",
    "switch ($e & 3) { case 0: ; $s case 1: ; $s break; default: ; $s case 3: ; $s }",
    "switch ((char)$e % 4) { case -1: ; $s break; case 2: case -3: if ($e) break; $s }",
    "for (int k = 0; k < 3; k++) { switch (k + ($e & 1)) { case 1: continue; case 2: ; $s break; default: ; $s } $s }",
    "if ($e) goto skip$n; $s skip$n: ; $s",
    "{ int k = 2; again$n: ; $s if (k-- > 0 && $e) goto again$n; }",
    "for (int k = 0; k < 2; k++) for (int j = 0; j < 2; j++) { $s if ($e) goto out$n; } out$n: ;",
    "{ int k = 0; if ($e) goto inside$n; for (; k < 2; k++) { $s inside$n: ; $s } }",
    "{ int k = 1; switch ($e & 1) { case 0: do { $s case 1: ; $s } while (k-- > 0); } }"};

constexpr std::string_view kPlainVectors[] = {
    "a", "b", "a.wzyx", "b.s0022", "w.even", "w.hi", "(V)(three, (T)3)", "(V)(a.y)", "(V)true", "((GLOBAL V*)memory)[1]"};
constexpr std::string_view kVectors[] = {
    "($v + $v * $v)", "($v - (T)$e)", "($v & $v | ~$v)", "(-$v)", "($v << $v)", "($v >> $e)",
    "($v / (($v & (T)7) + (T)1))", "($v % (T)5)", "($v < $v ? $v : $v)", "($e ? $v : $v)", "select($v, $v, $v)",
    "CONVERT($v >= $v)", "CONVERT($v != $v && !$v)", "CONVERT($v || $v)", "CONVERT(convert_char4($v))",
    "CONVERT(convert_uint4($v) >> 3)", "((V)(($v).odd, (T)$e, ($v).z))", "((V)((T)$e))"};
// clang-format on

// Every variable that the grammar names.
constexpr std::string_view kVariables = R"(
  ulong hash = 0, ul = l * 3;
  char c = l; uchar uc = l >> 8; short h = l >> 4; int i = l >> 3; uint u = l >> 29; bool flag = l & 2;
  float x = h; double y = i;
  S t[2] = {[1].m2 = i, [0] = {c, u}}, *p = &t[1];
  U n = {l};
  short grid[2][3] = {{h, 1}, c, 2};
  int words[4] = {i, u}, *cursor = words + 1, **handle = &cursor;
)";
constexpr std::string_view kVectorVariables = R"(
  V8 w = (V8)((T)c, (T)uc, (T)h, (T)i, (T)u, (T)l, (T)ul, (T)1); V a = w.lo, b = w.odd; V3 three = w.s531;
)";

// Shows where the members lie.
constexpr std::string_view kLayout = R"(
  union { uchar bytes[sizeof(S)]; S s; } raw = {{0}};
  raw.s.m1 = raw.s.m3 = raw.s.m5 = raw.s.row[2] = 1;
  for (int k = 0; k < sizeof raw; k++) record(raw.bytes[k]);
)";

class FunctionGenerator {
 public:
  FunctionGenerator(Dice& dice, bool is_opencl) : dice_(dice), is_opencl_(is_opencl) {}

  // The names that the grammar uses are macros for this function's own.
  std::string run(size_t number) {
    std::string text;
    for (const std::string_view name : {"S", "T", "V", "V3", "V8", "changed", "narrowed", "bump"}) {
      text += fmt::format("#undef {0}\n#define {0} {0}_{1}\n", name, number);
    }
    text += record_type();
    if (is_opencl_) {
      text += fmt::format(
          "typedef {0} T; typedef {0}4 V; typedef {0}3 V3; typedef {0}8 V8;\n#undef CONVERT\n"
          "#define CONVERT convert_{0}4\n",
          dice_.among(kIntegerTypes));
    }
    text += expand(
        "static $t narrowed($t first, $t second) { return first < second ? first * 3 : second >> 1; }\n"
        "static void bump(int* word, S* s, $t by) { *word ^= by; s->m0 += by; }\n"
        "static S changed(S s, $t by) { long steps[2] = {by, 1}; s.m1 += steps[s.m0 & 1]; if (s.m2 & 1) return s;\n"
        "  S result = s; result.row[1] ^= s.m3; return result; }\n",
        0);
    text += fmt::format("static ulong f{}(GLOBAL long* memory) {{ long l = memory[0]; S s = {{l, .m4 = memory[1]}};",
                        number);
    text.append(kVariables).append(is_opencl_ ? kVectorVariables : "");
    for (int i = 0; i < 8; ++i) text += statement(2) + "\n";
    for (const std::string_view place : kPlaces) text += fmt::format("record({}); ", place);
    if (is_opencl_)
      text +=
          "record(a.x + a.y * 3 + a.z * 5 + a.w * 7); record(b.x ^ b.y + b.z ^ b.w); record(three.z);\n"
          "for (int k = 0; k < 8; k++) record(w[k]);\n";
    return text.append(kLayout) + "record(x < i); record(y > 0.5); return hash; }\n";
  }

 private:
  // OpenCL C has no bit-fields.
  std::string record_type() {
    std::string text = "typedef struct {";
    for (int member = 0; member < 6; ++member) {
      const size_t type = dice_.below(std::size(kIntegerTypes));
      text += fmt::format(" {} m{}", kIntegerTypes[type], member);
      if (!is_opencl_ && dice_.below(2) == 0) {
        text += fmt::format(" : {}", 1 + dice_.below(std::min<size_t>(32, 8U << (type / 2))));
        text += dice_.among({"", "", "", "; int : 0", "; short : 3"});
      } else if (dice_.below(8) == 0) {
        text += " __attribute__((aligned(8)))";
      }
      text += ";";
    }
    return text + expand(" $t row[3]; U inner; } ", 0) +
           (dice_.below(4) == 0 ? "__attribute__((packed)) S;\n" : "S;\n");
  }

  std::string one_of(Rules common, Rules calls, Rules in_c, Rules in_opencl) {
    const size_t kind = dice_.below(12);
    if (kind == 0) return dice_.among(calls);
    if (is_opencl_ && kind <= 4) return dice_.among(in_opencl);
    return dice_.among(kind == 1 ? in_c : common);
  }

  std::string expression(size_t depth) {
    if (depth > 0) return expand(one_of(kExpressions, kCalls, kCExpressions, kOpenClExpressions), depth);
    if (dice_.below(3) > 0) return dice_.among(kPlaces);
    const uint64_t bits = dice_.bits();
    return fmt::format(fmt::runtime(dice_.among({"{:#x}", "{}u", "{:#x}L"})), bits >> dice_.below(64));
  }

  std::string statement(size_t depth) {
    if (depth > 0 && dice_.below(2) == 0) return expand(dice_.among(kCompoundStatements), 3, depth - 1);
    return expand(one_of(kSimpleStatements, kCallStatements, kCStatements, kOpenClStatements), 4);
  }

  std::string fill(char symbol, size_t depth, size_t statement_depth, size_t number) {
    switch (symbol) {
      case 'e':
        return expression(dice_.below(depth)) + " ";  // `0xe+1` would be one token
      case 's':
        return statement(statement_depth);
      case 'p':
        return "(" + dice_.among(kPlaces) + ")";
      case 't':
        return dice_.among(kIntegerTypes);
      case 'o':
        return dice_.among(kUpdates);
      case 'v': {
        const size_t own = dice_.below(depth);
        return "(" + (own == 0 ? dice_.among(kPlainVectors) : expand(dice_.among(kVectors), own)) + ")";
      }
      default:
        return std::to_string(number);
    }
  }

  // Its expressions nest less deeply than `depth`.
  std::string expand(std::string_view rule, size_t depth, size_t statement_depth = 0) {
    const size_t number = uses_++;
    std::string text;
    for (size_t at = 0; at < rule.size(); ++at) {
      text += rule[at] == '$' ? fill(rule[++at], depth, statement_depth, number) : std::string(1, rule[at]);
    }
    return text;
  }

  Dice& dice_;
  bool is_opencl_;
  size_t uses_ = 0;
};

}  // namespace

std::string generated_prelude(bool is_opencl) {
  const std::string language = is_opencl ? "#define GLOBAL global\n#pragma OPENCL FP_CONTRACT OFF\n" : R"(
    #define GLOBAL
    typedef unsigned char uchar; typedef unsigned short ushort; typedef unsigned uint; typedef unsigned long ulong;
    typedef _Bool bool;
  )";
  return language + R"(
    #define record(value) (hash = hash * 1000003 + (ulong)(value))
    enum Colour { RED = -2, GREEN, BLUE = 1000 };
    typedef union { ulong whole; short halves[4]; uchar bytes[8]; struct { uint low; int high; } pair; } U;
  )";
}

std::string generated_function(Dice& dice, bool is_opencl, size_t number) {
  return FunctionGenerator(dice, is_opencl).run(number);
}

}  // namespace clverify::frontend
