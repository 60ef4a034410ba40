#include <assert.h>
#include <limits.h>
#include <stdbool.h>

#define TYPE(x) _Generic((x), int: 'i', unsigned: 'u', long: 'l', unsigned long: 'U', float: 'f', double: 'd', \
                         char *: 'p', const char *: 'c', default: '?')

typedef int T;
typedef struct node node;
struct node { node *node; T T; };
static int shadows(T T) { return T * 2; }
static T after(T *p) { return (T)*p; }
typedef int function(int);
static function shadows;

int main(void) {
  assert(TYPE(2147483647) == 'i' && TYPE(2147483648) == 'l' && TYPE(0x80000000) == 'u' && TYPE(1ul) == 'U');
  assert(TYPE('a') == 'i' && TYPE(1.f + 1L) == 'f' && TYPE(1.f + 1.) == 'd' && TYPE(1u + 1L) == 'l');
  assert(TYPE((char)1 << 1L) == 'i' && TYPE((short)1) == '?' && TYPE(-(unsigned char)1) == 'i' && TYPE("") == 'p');
  assert(TYPE(1 ? 1 : 2u) == 'u' && TYPE(1 ? "" : (const char *)0) == 'c' && TYPE(sizeof 1) == 'U');
  assert(0b101 == 5 && 0x1.8p1 == 3 && 1e2f == 100 && '\377' == -1 && 'ab' == 0x6162 && 1.5L == 1.5);
  assert(-1 > 0u && -1 < 0L + 0u && -7 / 2 == -3 && -7 % 2 == -1 && -8 >> 1 == -4 && UINT_MAX + 1 == 0);
  assert(1 + 2 * 3 << 1 == 14 && (1 | 2 ^ 3 & 4) == 3 && 8 - 4 - 2 == 2 && (1 < 2 == 1));
  assert((int)-2.9 == -2 && (unsigned char)300 == 44 && (bool)256 == 1 && (float)16777217 == 16777216);
  assert(1 / -0.0 < 0 && 0.0 / 0.0 != 0.0 / 0.0 && !(0.0 / 0.0 >= 0) && !-0.0);

  unsigned char byte = 250;
  byte += 10;
  int whole = 7;
  whole *= 0.5;
  bool flag = false;
  flag--;
  assert(byte == 4 && whole == 3 && flag == 1);

  node n = {&n, 4};
  {
    T T = 3;
    T *= 2;
    assert(sizeof(T) == 4 && T == 6);
    { typedef char T; T c = 1; assert(sizeof c == 1); }
    T++;
  }
  for (int T = 0; T < 1; T++) {}
  T value = after(&n.node->T);
  typeof(value) same = shadows(value);
  __auto_type pointer = &same;
  assert(*pointer == 8 && sizeof(int (*[3])(void)) == 24 && sizeof(int (*)[3]) == 8);

  _Atomic int counter = 1;
  counter += 2;
  assert(counter++ == 3 && counter == 4);
  assert(__builtin_popcount(7) == 3 && __builtin_clzl(1) == 63 && __builtin_bswap32(0x11223344) == 0x44332211);
  assert(ENDS_WELL);
}
