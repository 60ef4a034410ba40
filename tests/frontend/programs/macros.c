#include <assert.h>
#include <string.h>

#define TEXT(...) #__VA_ARGS__
#define EXPANDED(...) TEXT(__VA_ARGS__)
#define IS(tokens, text) assert(strcmp(EXPANDED tokens, text) == 0)

#define VALUE 1
#define USES_LATER LATER
static const int first = VALUE;
#define VALUE 2
#define CAT(a, b) a##b
#define XCAT(a, b) CAT(a, b)
#define CALL(f, args...) f(0, ## args)
#define LOG(format, ...) p(format, ##__VA_ARGS__)
#define REST(x, ...) #__VA_ARGS__
#define OPTIONAL(...) a __VA_OPT__(b)
#define SELF SELF + 1
#define TWICE(x) ((x) + (x))
#define ALIAS TWICE
#define NOTHING
#define EMPTY()
#define HAS_VALUE defined(VALUE)
#define SPLI\
CED 4 /* a comment
over lines */ + 1
#define UNROLL _Pragma("GCC unroll 2")

#define LEAST (-9223372036854775807 - 1)
#if LEAST / -1 != LEAST || LEAST % -1 != 0 || -7 / 2 != -3 || -7 % 2 != -1 || 7 / -2 != -3 || -1 / 2u != ~LEAST
#error division
#elif ~(0 == 1) != -1 || '\xff' >= 0 || (1 ? -1 : 0u) < 0 || (1 || 1 % 0) != 1 || (0 ? 1 / 0 : 2) != 2 || -1 <= 0u
#error types
#elif -8 >> 1 != -4 || -1 >> 64 != -1 || 1 << 64 != 0 || 4 << -1 != 2 || -1u >> 63 != 1 || -1 >> 1u >= 0
#error shifts
#elif 1 + 2 * 3 - 4 - 1 != 2 || (6 & 3 | 8 ^ 1) != 11 || (0 ? 1 : 0 ? 2 : 3) != 3 || !(2 >= 2 > 0) || +1 != !0
#error precedence
#endif

#if !HAS_VALUE || defined NOT_DEFINED || NOT_DEFINED || -1 > 0u == 0 || 0x10 != 020 || 'a' != 97 || (0 && 1 / 0)
#error wrong
#elif (1L << 40) > 0xFFFFFFFF && __has_include(<stdio.h>) && !__has_include("no such file")
#define BRANCH 1
#if 0
it's "skipped
#else
#endif
#else
#error wrong
#endif

int main(void) {
  assert(first == 1 && VALUE == 2 && BRANCH && SPLICED == 5);
  IS((USES_LATER), "LATER");
#define LATER now
  IS((USES_LATER), "now");
#undef LATER
  IS((USES_LATER), "LATER");
  IS((CAT(VAL, UE) XCAT(x, VALUE) CAT(, y) CAT(1, e3) CAT(<, <=)), "2 x2 y 1e3 <<=");
  IS((CALL(g)), "g(0)");
  IS((LOG(1,2,3)), "p(1,2,3)");
  IS((LOG(1)), "p(1)");
  assert(strcmp(REST(1), "") == 0 && strcmp(TEXT( a  "b\n"  '"' ), "a \"b\\n\" '\"'") == 0);
  IS((OPTIONAL(1)), "a b");
  IS((SELF), "SELF + 1");
  assert(ALIAS(3) == 6);
  assert(TWICE(TWICE(1) EMPTY()) == 4);
  assert(TWICE(1
#ifdef VALUE
               + 1
#endif
               ) == 4);
  int line = __LINE__, XCAT(a, __COUNTER__) = 1, XCAT(a, __COUNTER__) = 2;
  assert(__LINE__ == line + 1);
  assert(a0 + a1 == 3 && strcmp(__func__, "main") == 0);
  UNROLL for (int i = 0; i < 2; i++) {}
#pragma push_macro("VALUE")
#undef VALUE
#pragma pop_macro("VALUE")
  assert(VALUE == 2);
  assert(ENDS_WELL);
}
