// What GCC accepts with a warning.
#include <assert.h>

int unprototyped();
static counter = 3;
char *strchr();

scale(x, factor, name) float factor; char *name; { return x * factor + (*name == 'a'); }
int no_result(int x) { if (x) return 1; };

main() {
  assert(ceil(2.5) == 3 && strlen("four") == 4 && abs(-2) == 2);
  assert(unprototyped(2, 'a', 99) == 99 && later(5L) == 6 && counter == 3);
  assert(scale(3, 1.5f, "a") == 5 && *strchr("abc", 'b') == 'b');
  no_result(0);
  long address = &counter;
  int *back = address;
  unsigned *other = back;
  void *bytes = other;
  assert(*back == 3 && bytes + 4 == other + 1);
  int excess[2] = {1, 2, 3};
  assert(excess[1] == 2);
  {
    goto end;
  end:
  }
  assert(ENDS_WELL);
}

int unprototyped(int a, int b) { return a + b; }
int later(int x) { return x + 1; }
