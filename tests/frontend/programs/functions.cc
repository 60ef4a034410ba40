#include <assert.h>
#include <cmath>
#include <cstdlib>
#include <vector>
#include <sys/stat.h>

extern "C" {
int plain(int x) { return x + 1; }
}
extern "C" int also_plain(int x);
int also_plain(int x) { return x + 2; }

struct Pair { int a, b; };
enum Colour { kRed, kGreen };
const int kSize = 2 * 2;
int buffer[kSize];
int computed = plain(kSize);

int which(int) { return 1; }
int which(double) { return 2; }
int which(const char *) { return 3; }
int which(Pair, int extra = 10);
int which(Pair pair, int extra) { return pair.a + extra; }
void exchange(int &a, int &b) { int old = a; a = b; b = old; }
int &larger(int &a, int &b) { return a > b ? a : b; }
int read(const long &value) { return value; }
namespace { int effects{0}, primed = (plain(effects++), 0); }
int ticket() { static int next = plain(4); return next++; }

int main() {
  Pair pair = {1, 2};
  Colour colour = kGreen;
  assert(which('a') == 1 && which(1.f) == 2 && which("") == 3 && which(pair) == 11 && which(pair, colour) == 2);
  exchange(pair.a, pair.b);
  larger(pair.a, pair.b) = 9;
  int &alias = pair.b;
  ++alias;
  assert(pair.a == 9 && pair.b == 2 && read(3) == 3 && also_plain(computed) == 7 && ticket() == 5 && ticket() == 6);

  [[maybe_unused]] struct stat status;
  assert(stat("no such file", &status) != 0 && effects == 1 && __builtin_strlen("ab") == 2);
  bool flag = 5;
  assert(flag == true && sizeof(1 < 2) == 1 && sizeof('a') == 1 && (not flag or sizeof buffer == 16));
  assert(float(1) / 2 == 0.5 && int(2.5) == 2 && (size_t(3) + int()) == 3 && static_cast<char>(257) == 1);
  assert(std::abs(-1.5) == 1.5 && abs(-2) == 2 && sizeof(std::sqrt(4.f)) == 4 && sizeof(sqrt(4)) == 8);

  int n(3);
  float *values = new float[n];
  int *zeros = new int[n](), *one = new int(7);
  Pair **rows = new Pair *[n], *single = new Pair;
  int (*grid)[2] = new int[n][2];
  values[2] = grid[2][1] = *one;
  rows[2] = nullptr;
  assert(values[2] == 7 && zeros[2] == 0 && *reinterpret_cast<unsigned *>(one) == 7 && rows[2] == NULL);
  delete[] values;
  delete single;
  int order[2] = {0, 0}, next = 0;
  order[next] = ++next;
  assert(order[1] == 1);
  assert(ENDS_WELL);
}
