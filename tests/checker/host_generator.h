// Seeded hosts whose loops are long enough to be summarised, and lie near the edges of what a summary can say.
#pragma once

#include <initializer_list>
#include <random>
#include <string>
#include <vector>

namespace clverify::checker {

class HostGenerator {
 public:
  HostGenerator(unsigned seed, bool has_inputs) : random_(seed), has_inputs_(has_inputs) {}

  // It stops inside `main`, whose end the caller writes.
  std::string start() {
    std::string text = kDeclarations + expand("int *p = $ + #, *q = $; x = #; ") + "\nBUILD(" + kernel() + ");\n";
    for (int count = 1 + below(2) * below(4); count > 0; --count) text += expand(step()) + "\n";
    return text + "done:;\n";
  }

  // An integer that the program has computed.
  std::string result() { return expand("@"); }

  // A statement that may go wrong, depending on a result.
  std::string use() {
    return expand(pick({"t[@ & 7] = 1;", "x = 7 / (@ - #);", "if (@ == #) t[4] = 1;", "assert(@ != #);",
                        "download(upload(a, 8), t, 4 + 4 * (@ & 3));",
                        "launch(64, 8, upload(a, 4 * 66), upload(b, sizeof b), @ & 3);"}));
  }

 private:
  static constexpr const char* kDeclarations = R"(enum { W = 112, N = W * W };
    int g, s, a[N + 8], b[N + 8], t[4], *rows[W]; unsigned char c[N + 8], w; short h[N + 8]; long seen;
    struct cell { short low; char tag; int high; } cells[N + 8], one = {1, 2, 3};
    static void put(int *to, int value) { *to = value; }
    static int find(int *in, int value) { for (int k = 0; k < N; k++) { if (in[k] == value) return k; s++; } return 0; }
    int main(void) {
    int i = 0, j, x, y = 1; unsigned u = 0xfffff000; signed char v = 100;
    for (j = 0; j < W; j++) rows[j] = calloc(W, 4);
  )";

  int below(int limit) { return static_cast<int>(random_() % limit); }
  std::string pick(std::initializer_list<const char*> choices) {
    return choices.begin()[below(static_cast<int>(choices.size()))];
  }

  std::string kernel() {
    return expand(pick({"", "", "if (n == 6 + #) a[-1 - i] = 0; "})) +
           expand(pick({"a[i] = b[i] + n & 3;", "a[i + n] = b[i] & 3;", "if (i % 3 == n % 3) a[i] = n & 3;",
                        "a[i * n % 1021] = i & 3;", "a[i] = b[(uchar)(i + n)] & 3;", "atomic_add(a + (n & 3), 1);",
                        "((global char *)a)[4 * i + (n & 3)] = #;", "a[i + (b[i] & #)] = 1;"}));
  }

  std::string step() {
    if (below(5) == 0) return launches();
    if (below(8) == 0) return "if (@ > #) { i = #; S " + loop() + " } else { i = N - 1 - #; S }";
    return below(12) == 0 ? "for (int round = 0; round < 5 + #; round++) { " + loop() + " }" : loop();
  }

  std::string launches() {
    return "{ cl_mem m = upload($, sizeof a), o = upload($, sizeof b); " +
           pick(
               {"launch(64, 8, m, o, #);", "launch(64, 8, m, m, #);", "launch(64, 8, m, o, @ & 3);",
                "for (j = 1; j < 9; j++) launch(16 * j, 8, m, o, j + #);",
                "for (j = 0; j < 9; j++) launch(16, 8, m, o, N - 16 - # + j + j / 6 * #);",
                "for (j = 0; j < 9; j++) launch(16, 8, m, o, 1027 - j * (1 + #));",
                "for (j = 0; j < 9; j++) { launch(8 + j % 3 * 8, 8, m, o, j * j + 1); cl_mem k = m; m = o; o = k; }"}) +
           pick({" download(m, $, sizeof a); }", " download(m, $ + #, 4 * (60 + (@ & 7))); }"});
  }

  std::string loop() {
    return pick({
        "for (i = #; i < N - #; i++) { S S }",
        "for (i = N - 1 - #; i > #; i--) { S S }",
        "for (i = #; i < N; i += 2) { S S S }",
        "for (i = #; i <= N - 3; i += 3) { S S S }",
        "for (g = #; g != N; g++) { i = g; S }",
        "i = 0; do { S S } while (++i < N - #);",
        "for (i = 0; i < N; i++) { S if (C) break; S }",
        "for (i = 0; i < N; i++) { S if (C) continue; S }",
        "for (i = 0; i < N && !(C); i++) { S S }",
        "for (i = 0; i < N; i++) { S if (C) goto done; }",
        "for (i = 0; i < N; i++) { if (i > 8000 && i * i % 4096 == 0) { clFinish(queue); goto done; } S S } exit(0);",
        "for (i = 0; i < N; i++) { S if (i > 9000 && (C)) exit(0); }",
        "for (i = 0; i < N; i++) { S if (C) i++; }",
        "for (i = 0; i < N - y % 4; i++) { S S }",
        "for (i = 0; i < N; i++) switch (i % 3) { case 0: S case 1: S break; default: continue; }",
        "for (unsigned short k = 60000 + #; k != 7000; k++) { i = k % N; S }",
        "for (unsigned k = N - 1; k < N; k--) { i = k; S S }",
        "for (unsigned k = -6000; k != 6000 + #; k++) { i = k + 6000; S }",
        "for (int k = 0x7fffe000; k > 0; k++) { i = k & 8191; S S }",
        "for (int r = #; r < W; r++) for (j = 0; j < W - #; j++) { i = r * W + j; S }",
        "for (int r = 0; r < W; r++) for (j = 0; j < W; j++) { i = j * W + r; S S }",
        "for (int r = 0; r < W; r++) { for (j = r; j < W; j++) { i = r * W + j; S } S }",
        "for (int r = 0; r < W; r++) { for (j = 0; j < W; j++) { i = r * W + j; if (C) break; S } S }",
        "for (int r = 0; r < W - #; r++) for (j = #; j < W; j++) { i = r * W + j; rows[r][j] = V; S }",
        "for (int r = 0; r < W; r++) for (j = 0; j < W; j++) { i = r * W + j; $[i] = rows[j][r] + #; }",
        "for (int *e = a + #; e != a + N; e++) { i = e - a; *e = V; S }",
        "for (i = 0; i < N; i++) { int pair[2]; put(pair, V); pair[1] = V; $[i] = pair[i & 1]; }",
        "i = find($, # + #); S",
    });
  }

  std::string statement() { return below(3) == 0 ? trap() : ordinary_statement(); }

  // These look simpler in one iteration than they are in all.
  std::string trap() {
    return pick({"a[i + 1] = a[i] + K;", "c[i + 1] = c[i] + 1;", "b[i] = b[i / 2] + K;", "x += a[6000]; a[i] = K;",
                 "s += h[5000 + #]; h[i] = K;", "if (i % 4 != 1) $[i] = K;", "if (i < 6500) h[i] = K;",
                 "if (i > 7500) $[i] = K; else x++;", "if (i & 2) c[i] = K; else h[i] = K;", "$[i & ~1] = K;",
                 "y += t[1]; t[i >> 12 & 3] = K;"});
  }

  std::string ordinary_statement() {
    return pick({"$[i] = V;",
                 "$[i] = V;",
                 "$[i] += #;",
                 "$[N - i] = V;",
                 "$[i + #] = V;",
                 "$[#] = V;",
                 "$[i / 2] = V;",
                 "p[i] = V;",
                 "q[i + 1] = p[i] + #;",
                 "*p += #;",
                 "put(q + i, V);",
                 "put(&s, V);",
                 "t[$[i] & 3]++;",
                 "x += #;",
                 "x = V;",
                 "s += #;",
                 "s = V;",
                 "y = x; x = V;",
                 "x += y & 1;",
                 "if (V > x) x = V;",
                 "w += #;",
                 "v += #;",
                 "u += #;",
                 "u = u * 3 + 1;",
                 "c[i] = V;",
                 "c[w] = V;",
                 "c[i] = w++;",
                 "h[i] = v--;",
                 "h[i] = V - 2;",
                 "((char *)$)[4 * i + #] = V;",
                 "((short *)$)[i] = V;",
                 "((char *)&s)[#] = V;",
                 "((char *)t)[i & 15] = #;",
                 "*(int *)((char *)$ + 4 * i + #) = V;",
                 "memset($ + i, #, 1 + #);",
                 "memcpy(a + i, b + i + #, 4);",
                 "cells[i].low = V;",
                 "cells[i].high = #; cells[i].tag = #;",
                 "cells[i] = one;",
                 "if (C) { S }",
                 "if (C) { S } else { S }",
                 "if (C) $[i] = V; else $[i] = V;"});
  }

  std::string value() {
    if (has_inputs_ && below(4) == 0) return "rand() % 4";
    return pick({"#",
                 "#",
                 "#",
                 "i % 4",
                 "i / 3000",
                 "$[i]",
                 "$[i ? i - 1 : 0]",
                 "$[i + 1]",
                 "$[#]",
                 "p[i]",
                 "c[i]",
                 "h[i]",
                 "cells[i].low",
                 "(x & 3)",
                 "(y & 3)",
                 "(s & 3)",
                 "w",
                 "v",
                 "(u >> 30)",
                 "(i - 9000 >> 31)"});
  }

  // S is a statement, C a condition, V a value, @ a result, $ an array, # a small number and K a positive one.
  std::string expand(const std::string& pattern) {
    std::string text;
    for (const char symbol : pattern) {
      if (symbol == 'S') {
        text += expand(statement());
      } else if (symbol == 'C') {
        text += expand(pick({"$[i] == #", "$[i] > 2 + #", "i == N - 9 - #", "i % 1000 == 999", "i > 7000", "x > 5000",
                             "u < 9", "v < 0 && i > 4000", "c[i] != #", "(i & 1)"}));
      } else if (symbol == 'V') {
        text += expand(value());
      } else if (symbol == '@') {
        text += expand(pick({"$[N - # - #]",
                             "$[N / 2 + #]",
                             "$[# + #]",
                             "$[N - W - #]",
                             "$[N + #]",
                             "$[7000 + #]",
                             "x",
                             "y",
                             "s",
                             "i",
                             "w",
                             "v",
                             "(int)u",
                             "t[#]",
                             "c[N - 1 - #]",
                             "c[250 + #]",
                             "h[N - 2 - #]",
                             "cells[N - 1 - #].low",
                             "cells[8000 + #].tag",
                             "cells[8000 + #].high",
                             "rows[W - 1 - #][W - 1 - #]",
                             "rows[W / 2][#]",
                             "((unsigned char *)$)[4 * 8000 + #]",
                             "*(int *)((char *)$ + 4 * 8000 + #)",
                             "((short *)$)[N - #]"}));
      } else if (symbol == 'K') {
        text += std::to_string(1 + below(3));
      } else if (symbol == '$') {
        text += pick({"a", "b"});
      } else {
        text += symbol == '#' ? std::to_string(below(4)) : std::string(1, symbol);
      }
    }
    return text;
  }

  std::mt19937 random_;
  bool has_inputs_;
};

}  // namespace clverify::checker
