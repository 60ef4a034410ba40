#include <assert.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

static int calls;
static int count(int value) { return ++calls, value; }
static int factorial(int n) { return n < 2 ? 1 : n * factorial(n - 1); }
static int twice(int x) { return 2 * x; }
static int (*pick(int which))(int) { return which ? twice : &factorial; }
static int next(void) { static int last = 10; return last++; }

static int classify(int x) {
  int result = 0;
  switch (x) {
    case -1: return 100;
    default: result += 1;
    case 2: result += 10; break;
    case 5 ... 9: { result = 5; if (x == 7) case 'a': result += 2; }
  }
  return result;
}

static void duff(char *to, const char *from, int n) {
  int rounds = (n + 3) / 4;
  switch (n % 4) {
    case 0: do { *to++ = *from++;
    case 3: *to++ = *from++;
    case 2: *to++ = *from++;
    case 1: *to++ = *from++;
            } while (--rounds > 0);
  }
}

struct pair { long a; double b; };
static struct pair swap(struct pair p) { p.a = -p.a; return (struct pair){p.b, p.a}; }

static double sum(int n, ...) {
  va_list list, again;
  va_start(list, n);
  va_copy(again, list);
  double total = va_arg(again, int);
  for (; n > 0; --n) total += va_arg(list, int);
  total += va_arg(list, double);
  total += va_arg(list, struct pair).a;
  va_end(list);
  return total;
}

static int trace(int n, int m[n][n]) {
  int total = 0;
  for (int i = 0; i < n; i++) total += m[i][i];
  return total + sizeof m[0];
}

int main(void) {
  assert(!(count(0) && count(1)) && calls == 1);
  assert((count(2) || count(3)) == 1 && calls == 2);
  assert((count(4) ?: 9) == 4 && calls == 3 && (0 ?: 9) == 9);
  assert((0 && count(1)) == 0 && (1 || count(1)) == 1 && (1 && count(7)) == 1 && calls == 4);
  assert(sizeof count(1) == 4 && calls == 4);
  assert(pick(0)(5) == 120 && (*pick(1))(5) == 10);
  assert(next() == 10 && next() == 11);
  assert(classify(-1) == 100 && classify(2) == 10 && classify(3) == 11);
  assert(classify(6) == 5 && classify(7) == 7 && classify('a') == 2);

  char copy[8] = "";
  duff(copy, "abcdefg", 7);
  assert(strcmp(copy, "abcdefg") == 0);

  int i = 0, total = 0;
again:
  for (int j = 0;; j++) {
    if (j == 1) continue;
    if (j == 3) break;
    if (i == 2) goto done;
    total += j + 1;
  }
  do { if (++i) continue; total = -1; } while (0);
  goto again;
done:
  assert(total == 8);
  assert(({ int t = 3; while (t < 9) t *= 2; t + 1; }) == 13);

  struct pair p = {3, 4.5}, q = swap(p);
  assert(p.a == 3 && q.a == 4 && q.b == -3 && swap(swap(p)).b == -4);
  assert((i ? p : q).a == 3);
  assert(sum(2, 1, (char)2, 0.5f, p) == 7.5);

  int n = 3, grid[n][n];
  n = 5;
  for (int k = 0; k < 9; k++) grid[k / 3][k % 3] = k;
  assert(sizeof grid == 36 && trace(3, grid) == 24 && &grid[2] - grid == 2);
  int *stack = alloca(n * sizeof *stack);
  stack[4] = 1;
  assert(4[stack] == 1);
  int *each[2];
  for (int k = 0; k < 2; k++) *(each[k] = alloca(sizeof(int))) = k;
  assert(*each[0] == 0);
  __builtin_prefetch(stack++);
  assert(__builtin_expect(stack[3], n++) == 1 && n == 6);
  assert(ENDS_WELL);
}
