#include <assert.h>
#include <stddef.h>
#include <stdlib.h>

struct padded { char a; double b; short c; };
struct __attribute__((packed)) tight { char a; int b; };
typedef struct { char a; int b; } __attribute__((packed, aligned(2))) even;
struct raised { char a; int b __attribute__((aligned(16))); _Alignas(long) char c; };
typedef int spaced __attribute__((aligned(8)));
struct uses_spaced { char a; spaced b; };
#pragma pack(push, 2)
struct pragma { char a; long b; };
#pragma pack(pop)
struct after { char a; long b; };
struct bits { char a; int b : 4, : 0; unsigned c : 30, d : 3; long e : 40; _Bool f : 1; };
struct __attribute__((packed)) straddle { unsigned a : 5; unsigned long b : 62; };
struct flexible { int count; short items[]; };
enum small { A, B = 5, C };
enum negative { D = -1 };
enum large { E = 1L << 40 };
enum __attribute__((packed)) narrow { F = 200 };
typedef int four __attribute__((vector_size(16)));

_Static_assert(sizeof(struct padded) == 24 && _Alignof(struct padded) == 8, "padded");
_Static_assert(sizeof(struct tight) == 5 && sizeof(even) == 6, "packed");
_Static_assert(sizeof(struct raised) == 32 && offsetof(struct raised, c) == 24, "aligned");
_Static_assert(offsetof(struct uses_spaced, b) == 8, "typedef");
_Static_assert(sizeof(struct pragma) == 10 && sizeof(struct after) == 16, "pragma");
_Static_assert(sizeof(struct bits) == 16 && sizeof(struct straddle) == 9, "bits");
_Static_assert(sizeof(struct flexible) == 4 && C == 6 && sizeof(enum large) == 8 && sizeof(enum narrow) == 1, "others");

int main(void) {
  struct bits s;
  s.b = 9;
  s.c = -1;
  s.d = 2;
  s.e = -2;
  s.f = 4;
  assert(s.b == -7 && s.c == 0x3FFFFFFF && s.d - 3 < 0 && s.e == -2 && s.f == 1);
  assert((s.d += 7) == 1 && s.d-- == 1 && --s.d == 7 && s.c == 0x3FFFFFFF);
  struct straddle t = {17, 0x2AAAAAAAAAAAAAAB};
  assert(t.a == 17 && t.b == 0x2AAAAAAAAAAAAAAB);
  assert((enum small)0 - 1 > 0 && (enum negative)0 - 1 < 0 && A - 1 < 0);

  struct bits *heap = malloc(sizeof *heap);
  heap->b = 3;
  assert(heap->b == 3);
  struct flexible *list = malloc(sizeof *list + 3 * sizeof(short));
  list->items[2] = 4;
  assert(list->items[2] == 4);

  four v = {1, 2, 3, 4}, w = v * v + 1;
  w[1] = -w[1];
  assert(w[1] == -5 && w[3] == 17 && (v < w)[0] == -1 && (v < w)[1] == 0);

  struct { unsigned long low : 32; long high : 32; } halves = {1, -1};
  assert(sizeof(halves.low + 1) == 4 && halves.high + 0u == 0xffffffff);
  typedef long __attribute__((aligned(4))) loose;
  typedef char __attribute__((aligned(8))) strict;
  assert(sizeof(struct { int a; loose b; }) == 12 && _Alignof(loose) == 4 && sizeof(struct { char a; strict b; }) == 16);
  assert(sizeof(struct __attribute__((packed)) { char a; strict b; }) == 2);
  assert(ENDS_WELL);
}
