#include <assert.h>
#include <stddef.h>
#include <string.h>

struct point { int x, y; };
struct shape { char name[6]; struct point corners[2]; union { int id; float weight; }; unsigned low : 3, high : 9; };

int table[] = {[4] = 7, 8, [1] = 2, [2 ... 3] = 5};
int rows[][3] = {1, 2, 3, {4}, 5, 6};
int *inside = &table[4] + 1, tentative, tentative;
extern int late[];
int late[3] = {1, 2, 3};
const char *words[] = {"one", "t" "wo", 0};
char exact[3] = "abc", roomy[8] = {"ab"};
struct shape fixed = {"box", 1, 2, {.y = 4}, .weight = 1.5f, 5, 300};
struct point *unnamed = &(struct point){8, 9}, copied = (struct point){1, 2};
size_t (*length)(const char *) = strlen;
size_t offset = (size_t)&((struct shape *)0)->corners[1].y;
double folded = 1 / 2 + (3 > 2 ? 0.25 : 1) * -sizeof(char[2]) / -1ul;
_Bool truth = 0.5;

int main(void) {
  assert(sizeof table == 24 && table[0] == 0 && table[1] == 2 && table[3] == 5 && *inside == 8);
  assert(sizeof rows == 36 && rows[1][0] == 4 && rows[1][1] == 0 && rows[2][1] == 6);
  assert(tentative == 0 && late[2] == 3 && strcmp(words[1], "two") == 0 && !words[2]);
  assert(exact[2] == 'c' && roomy[7] == 0 && length(roomy) == 2);
  assert(fixed.corners[0].y == 2 && fixed.corners[1].x == 0 && fixed.weight == 1.5f);
  assert(fixed.low == 5 && fixed.high == 300 && fixed.name[5] == 0);
  assert(unnamed->y == 9 && copied.y == 2 && offset == offsetof(struct shape, corners[1].y));
  assert(folded == 0.25 && truth == 1);

  int n = 6;
  struct point p = {.y = n}, many[3] = {p, n, n + 1, [2].y = 1};
  assert(many[0].y == 6 && many[1].y == 7 && many[2].x == 0 && many[2].y == 1);
  struct shape local = {.corners[1] = {1, 2}, 9, .name = "ab", .high = n, .corners[1].x = 3};
  assert(local.id == 9 && local.corners[1].x == 3 && local.corners[1].y == 2 && local.low == 0 && local.high == 6);
  char text[] = "a\tb\x41\101\0z", big[300] = {1};
  assert(sizeof text == 8 && text[3] == 'A' && text[4] == 'A' && text[6] == 'z' && big[299] == 0);
  int scalar = {4}, *list = (int[]){n, n * 2}, empty[2] = {};
  assert(scalar == 4 && list[1] == 12 && empty[1] == 0);
  p = (struct point){p.y, p.x};
  assert(p.x == 6 && p.y == 0);
  struct node { struct node *next; } ring = {&ring};
  assert(ring.next->next == &ring);
  union { char bytes[4]; int whole; } both = {{1, 2}};
  assert(both.whole == 0x201);
  struct { int row[2]; char text[4]; } again = {.row = {1, 2}, .text = "abc", .row = {3}, .text = "d"};
  assert(again.row[0] == 3 && again.row[1] == 0 && again.text[2] == 0);
  int calls = 0;
  struct point same[4] = {[1].y = 9, [0 ... 2] = {++calls}, 5};
  assert(calls == 1 && same[0].x == 1 && same[2].x == 1 && same[1].y == 0 && same[3].x == 5);
  assert(ENDS_WELL);
}
