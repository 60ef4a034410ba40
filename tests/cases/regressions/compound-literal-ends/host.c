#include <assert.h>

static int sum(const int *pair) { return pair[0] + pair[1]; }

int main(int argc, char **argv) {
  const int *kept = (int[]){1, 2};
  for (int i = 0; i < 3; i++) {
    assert(sum(i == 1 ? kept : (int[]){i, 3 - i}) == 3 && sizeof((char[]){1, 2}) == 2);
    if (argc > 1 && i == 2) {
      kept = (int[]){0, 3};
    }
  }
  return sum(kept) - 3;
}
