#include <gtest/gtest.h>

#include "tests/checker/host_sources.h"

namespace clverify::checker {
namespace {

struct HostCase {
  const char* name;
  const char* answer;
  const char* body;              // of `main`
  const char* explanation = "";  // part of it
  const char* before = "";       // at file scope
};

void expect_answers(std::initializer_list<HostCase> cases, const HostInputs& inputs = {}) {
  for (const HostCase& host : cases) {
    SCOPED_TRACE(host.name);
    semantics::Context context(Deadline::after(std::chrono::seconds(60)));
    const std::string text = std::string(host.before) + "\nint main(int argc, char **argv) {" + host.body + "}\n";
    const Outcome outcome = check_host(context, compile_host(text), inputs, {});
    EXPECT_EQ(answer_of(outcome), host.answer) << explanation_of(outcome);
    EXPECT_NE(explanation_of(outcome).find(host.explanation), std::string::npos) << explanation_of(outcome);
  }
}

TEST(HostLibrary, ComputesAsGlibcDoes) {
  expect_answers({
      {"printing", "verified", R"(char s[64];
          assert(sprintf(s, "%-4d|%05.1f|%s|%lx|%c|%%|%.*s", -3, 2.25, "ab", 1UL << 40, 'z', 2, "xyz") == 32);
          assert(!strcmp(s, "-3  |002.2|ab|10000000000|z|%|xy"));
          assert(snprintf(s, 4, "%u", 123456) == 6 && !strcmp(s, "123"));)"},
      {"va_list", "verified", R"(char s[16]; format(s, "%d-%s", 7, "up"); assert(!strcmp(s, "7-up"));)", "",
       "void format(char *s, const char *f, ...) { va_list l; va_start(l, f); vsprintf(s, f, l); va_end(l); }"},
      {"scanning", "verified", R"(int a, n; unsigned b; double d; char w[8], set[8];
          assert(sscanf(" 0x1f, 7 1e3 word ab]", "%i,%u%lg %s %[a-c]%n", &a, &b, &d, w, set, &n) == 5);
          assert(a == 31 && b == 7 && d == 1000 && !strcmp(w, "word") && !strcmp(set, "ab") && n == 20);
          assert(sscanf(" ", "%d", &a) == EOF && sscanf("x", "%d", &a) == 0);
          char *end; assert(strtol("-12z", &end, 10) == -12 && *end == 'z' && atof("0.5") == 0.5);)"},
      {"strings", "verified", R"(char s[16] = "a,b;;c";
          assert(!strcmp(strtok(s, ",;"), "a") && !strcmp(strtok(0, ",;"), "b") && *strtok(0, ",;") == 'c');
          assert(!strtok(0, ",;")); strcpy(s, "ab"); strncat(s, "cde", 2);
          assert(strlen(s) == 4 && strstr(s, "cd") == s + 2 && !strchr(s, 'e') && strcmp(s, "abce") < 0);
          assert(toupper('a') == 'A' && tolower('1') == '1' && isspace('\n') && !isalpha('_'));)"},
      {"paths", "verified", R"(char deep[] = "a//b/", top[] = "/b", last[] = "a/b/", root[] = "//";
          assert(dirname(deep) == deep && !strcmp(deep, "a") && !strcmp(dirname("b"), "."));
          assert(!strcmp(dirname(top), "/") && !strcmp(basename(last), "b") && !strcmp(basename(root), "/"));)"},
      {"math", "verified", R"(volatile float x = 1000;
          assert(ceil(x / 256) == 4 && pow(2, 10) == 1024 && log2f(x + 24) == 10 && lround(x / 400) == 3);
          assert(isnan(sqrt(-x)) && !isinf(x) && abs(-(int)x) == 1000);
          double whole; assert(modf(x / 400, &whole) == 0.5 && modf(x / 0, &whole) == 0 && signbit(modf(-x, &whole)));)"},
      {"sorting", "verified", R"(int a[5] = {3, 1, 4, 1, 0}, key = 3; qsort(a, 5, 4, order);
          assert(a[0] == 0 && a[2] == 1 && a[4] == 4 && bsearch(&key, a, 5, 4, order) == a + 3);)",
       "", "int order(const void *a, const void *b) { return *(int *)a - *(int *)b; }"},
      {"realloc", "verified", "int *a = calloc(2, 4); a[1] = 5; a = realloc(a, 40); a[9] = a[1]; assert(a[9] == 5);"},
      {"exit handlers", "assertion", "atexit(last); exit(0);", "", "void last(void) { assert(0); }"},
  });
}

TEST(HostLibrary, ReadsOptionsAndFiles) {
  expect_answers({{"getopt_long", "verified", R"(struct option longs[] = {{"size", 1, 0, 's'}, {0}};
                     int size = 0, flags = 0, c;
                     while ((c = getopt_long(argc, argv, "abs:", longs, 0)) != -1)
                       if (c == 's') size = size * 100 + atoi(optarg); else flags = flags * 256 + c;
                     assert(size == 1234 && flags == 'a' * 256 + 'b');
                     assert(optind == argc - 1 && !strcmp(argv[optind], "operand"));)"}},
                 {.arguments = {"operand", "-abs", "12", "--si=34"}});
  expect_answers({
      {"a real file", "verified", R"(FILE *f = fopen("tests/checker/host_test.cpp", "r"); char line[40], all[9];
          assert(!strcmp(fgets(line, 40, f), "#include <gtest/gtest.h>\n") && ftell(f) == 25 && fgetc(f) == '\n');
          fseek(f, -3, SEEK_END); assert(fread(all, 2, 4, f) == 1 && feof(f)); fclose(f);)"},
      {"output goes nowhere", "verified", R"(FILE *f = fopen("host_test.out", "w"); fputs("x", f); fclose(f);)"},
      {"a missing file", "inconclusive", R"(if (!fopen("host_test.out", "r")) return errno;)",
       "status 2 before it launches a kernel; it could not open `host_test.out`"},
      {"written under another name", "inconclusive", R"(fopen("./a.out", "w"); fopen("a.out", "r");)",
       "after changing"},
      {"the end of the input", "out-of-bounds", R"(char s[8]; if (!fgets(s, 8, stdin)) s[8] = 0;)"},
      {"a line of the input", "verified", R"(char s[8], *p = fgets(s, 8, stdin); if (p) p[7] = 0;)"},
      {"a mapping for reading", "out-of-bounds",
       R"(char *p = mmap(0, 9, PROT_READ, MAP_PRIVATE, open("CMakeLists.txt", O_RDONLY), 0); p[8] = 0;)"},
      {"a mapping is ended", "verified",
       R"(char *p = mmap(0, 9, PROT_READ, MAP_PRIVATE, open("CMakeLists.txt", O_RDONLY), 0); munmap(p, 9);)"},
      {"the error of a null stream", "out-of-bounds", R"(ferror(fopen("host_test.out", "r"));)", "null `FILE *`"},
      {"giving up", "inconclusive", "if (argc < 2) abort();", "`abort` before it launches"},
      {"a null stream", "out-of-bounds", R"(fgetc(fopen("host_test.out", "r"));)", "null `FILE *`"},
  });
}

TEST(HostLibrary, ChecksWhatItTouches) {
  expect_answers({
      {"sprintf", "out-of-bounds", R"(char s[4]; sprintf(s, "%d", 1234);)"},
      {"sprintf of an input", "out-of-bounds", R"(char s[4]; sprintf(s, "%d", rand() % 2 * 1000);)"},
      {"sprintf of an input that fits", "verified", R"(char s[12]; sprintf(s, "%d", rand()); puts(s);)"},
      {"no terminator", "out-of-bounds", R"(char s[2] = "ab"; printf("%.2s", s); printf("%s", s);)"},
      {"an unset string", "uninitialized", R"(char s[2]; strcat(s, "a");)"},
      {"double free", "out-of-bounds", "char *p = malloc(1); free(p); free(p);", "freed twice"},
      {"a wrapper", "out-of-bounds", "int *row = get(8); row[2] = 1;", "`row[2]`",
       "void *get(size_t n) { void *p; posix_memalign(&p, 8, n); return p; }"},
      {"an odd alignment", "verified", "void *p; assert(posix_memalign(&p, 24, 8) == EINVAL);"},
      {"some letter of a literal", "out-of-bounds", R"(char *s = "abc"; s[rand() % 3] = 0;)"},
      {"a constant", "out-of-bounds", "memset((void *)table, 0, 4);", "read-only", "const int table[2] = {1, 2};"},
      {"use after free", "out-of-bounds", "char *p = malloc(1); free(p); *p = 1;"},
      {"an unknown function", "inconclusive", "mystery();", "`mystery` has no source", "void mystery(void);"},
      {"one that is never reached", "verified", "if (rand() < 0) mystery();", "", "void mystery(void);"},
      {"a command", "inconclusive", R"(system("rm x");)", "`system`"},
  });
}

TEST(HostBranches, MergeOrFork) {
  expect_answers({
      {"many branches", "verified", "int n = 0; for (int i = 0; i < 30; i++) if (rand() & 1) n++; assert(n <= 30);"},
      {"one input in billions", "division-by-zero", "int x = rand(); if (x > 9) putchar(7 / (x - 0x7A5C31));"},
      {"memory is merged", "verified",
       "int a[2] = {0, 0}, x = rand(); if (x & 1) a[0] = 1; else a[1] = 1; assert(a[0] + a[1] == 1);"},
      {"set on the same condition", "verified",
       "int x = rand(), y; if (x & 1) y = 1; puts(\"\"); if (x & 1) return y - 1 ? 1 : 0;"},
      {"set on one side only", "uninitialized",
       "int y; for (int i = 0; i < 9; i++) { int *p = malloc(4); if (rand() & 1) *p = 1; if (*p) puts(\"\"); }"},
      {"two objects", "out-of-bounds", "int a[2], b[1], *p = rand() == 77 ? b : a; p[1] = 0;"},
      {"a random index", "verified", "int a[10] = {0}; a[rand() % 10] = 1; return a[rand() % 10] * 0;"},
      {"one too far", "out-of-bounds", "int a[10]; a[rand() % 11] = 1;"},
      {"a few sizes", "out-of-bounds", "char *p = malloc(1 + rand() % 3); p[1] = 0;"},
      {"any size", "inconclusive", "free(malloc(rand()));", "depends on rand(), which has too many values"},
      {"an unreachable fault", "verified", "int x = rand() % 8, a[1]; if (x * x == 50) a[1] = 0;"},
  });
}

// Stepping through any of these would take hours.
TEST(HostLoops, AreSummarised) {
  expect_answers({
      {"a product", "verified", R"(long n = 30000; float *a = calloc(n * n, 4), *c = malloc(4 * n * n);
          for (long i = 0; i < n; i++) for (long j = 0; j < n; j++) {
            c[i * n + j] = 0;
            for (long k = 0; k <= i; k++) c[i * n + j] += a[i * n + k] * a[k * n + j];
          })"},
      {"the last iteration", "out-of-bounds",
       "char *a = malloc(1L << 36); for (long i = 0; i <= 1L << 36; i++) a[i] = 1;", "`a[68719476736]`"},
      {"the last row", "out-of-bounds", R"(long n = 200000; char *a = malloc(n * n - 1);
          for (long i = 0; i < n; i++) for (long j = 0; j < n; j++) a[i * n + j] = 1;)"},
      {"constants stay exact", "verified", R"(long n = 1L << 34; short *a = malloc(2 * n); double sum = 0;
          for (long i = n; i-- > 0;) a[i] = 7;
          for (long i = 0; i < n; i++) sum += a[i] - 7;
          assert(a[12345678] == 7 && sum == 0);)"},
      {"ranges are kept", "verified", R"(long n = 1L << 34; int *a = malloc(4 * n), bins[10] = {0};
          for (long i = 0; i < n; i++) a[i] = rand() % 10;
          for (int *p = a; p != a + n; p++) bins[*p]++;)"},
      {"a global counter", "verified", "for (g = 0; g < 1L << 40; g++) total += 2; assert(total == 2L << 40);", "",
       "long g, total;"},
      {"what it skips stays unset", "uninitialized", R"(long n = 1L << 34; char *a = malloc(n);
          for (long i = 0; i < n - 1; i++) a[i] = i;
          if (a[n - 1]) puts("");)"},
      {"an unset element far into a loop", "uninitialized", R"(long n = 1L << 17; char *a = malloc(n * n);
          for (long i = 0; i < n * n - 5; i++) a[i] = i;
          for (long i = 0; i < n; i++) for (long j = 0; j < n; j++) if (a[i * n + j]) puts("");)"},
      {"a search", "verified", R"(long n = 1L << 34, i; char *a = malloc(n + 1);
          for (i = 0; i < n; i++) a[i] = rand();
          for (i = 0; i < n; i++) { if (a[i] == 3) break; if (a[i] == 4) exit(0); }
          a[i] = 0;)"},
      {"rows of one block", "verified", R"(float *rows[1000], *all = malloc(4L * 1000 << 24);
          for (long i = 0; i < 1000; i++) rows[i] = all + (i << 24);
          for (int i = 0; i < 1000; i++) for (int j = 0; j < 1 << 24; j++) rows[i][j] = i;)"},
      {"separate rows", "verified", R"(float *a[3000], *c[3000];
          for (int i = 0; i < 3000; i++) a[i] = calloc(3000, 4), c[i] = calloc(3000, 4);
          for (int i = 0; i < 3000; i++) for (int j = 0; j < 3000; j++)
            for (int k = 0; k < 3000; k++) c[i][j] += a[i][k] * a[k][j];)"},
      {"one short row", "out-of-bounds", R"(char *a[3000];
          for (int i = 0; i < 3000; i++) a[i] = malloc((1L << 30) - (i == 2000));
          for (int i = 0; i < 3000; i++) for (int j = 0; j < 1 << 30; j++) a[i][j] = 1;)"},
      {"rows are written", "assertion", R"(char *a[300];
          for (int i = 0; i < 300; i++) a[i] = calloc(300, 1);
          for (int i = 0; i < 300; i++) for (char *p = a[i]; p != a[i] + 300; p++) *p = 1;
          assert(a[299][299] == 0);)"},
      {"recursion on lazy values is computed", "verified", R"(static float a[1 << 18];
          for (int i = 0; i < 1 << 18; i++) a[i] = i;
          printf("%f", sum(a, 1 << 18));)",
       "", "float sum(float *a, int n) { return n == 1 ? *a * *a / 3 + 1 : sum(a, n / 2) + sum(a + n / 2, n / 2); }"},
      {"a lazy value is not guessed", "inconclusive", R"(unsigned long x = 1; int a[1];
          for (long i = 0; i < 1L << 40; i++) x = x * 6364136223846793005 + 1;
          if (x % 1024 == 5) a[1] = 0;)"},
  });
}

TEST(HostLoops, ThatNeverEnd) {
  expect_answers({
      {"no way out", "inconclusive", "for (unsigned char i = 0; i < 300; i++) puts(\"\");", "never ends"},
      {"spinning", "deadlock", "while (!done) {}", "", "volatile int done;"},
      {"launching for ever", "inconclusive", R"(BUILD(a[i] = n;); cl_mem a = upload(0, 4);
          for (int n = 0;; n++) { if (getchar() == 'l') launch(1, 1, a, a, n); clFinish(queue); })",
       "never ends"},
      {"waiting for input", "verified", "while (getchar() != '\\n') {}"},
  });
}

TEST(HostLaunches, AreProvedOnceAndComputedOnDemand) {
  expect_answers({
      {"a family", "verified", R"(BUILD(a[n * 64 - 1 - i] = n;); cl_mem a = upload(0, 4 * 64 * 4096);
          for (int n = 1; n <= 4096; n++) launch(64 * n, 64, a, a, n);)"},
      {"its last member", "out-of-bounds", R"(BUILD(a[n + i] = n;); cl_mem a = upload(0, 4 * 4096);
          for (int n = 0; n <= 4096 - 63; n++) launch(64, 64, a, a, n);)"},
      {"one in the middle", "data-race", R"(BUILD(a[n == 777 ? 0 : i] = i;); cl_mem a = upload(0, 4 * 64);
          for (int n = 0; n < 2000; n++) launch(64, 64, a, a, n);)"},
      {"first on a path that no input takes", "data-race", R"(BUILD(a[0] = i;); cl_mem a = upload(0, 4);
          unsigned y = rand(), scale = 1 + (y * 0.5f > 3), large = (y > 9) * scale, small = (y < 5) * scale;
          if (!large || !small) launch(2, 2, a, a, 0);
          launch(2, 2, a, a, 0);)"},
      {"first on a path that no result takes", "data-race", R"(BUILD(a[0] = i;); cl_mem a = upload(0, 4);
          unsigned y; launch(1, 1, a, a, 0); download(a, &y, 4);
          unsigned scale = 1 + (y * 0.5f > 3), large = (y > 9) * scale, small = (y < 5) * scale;
          if (!large || !small) launch(2, 2, a, a, 0);
          launch(2, 2, a, a, 0);)"},
      {"a family that only computing reaches", "verified", R"(BUILD(a[i + (b[i] & 3)] = 1;);
          static int x[12552], y[12552];
          for (int i = 0; i < 12544; i++) if (i % 3 == 0) y[2] += 2;
          cl_mem m = upload(y, sizeof y); launch(64, 8, m, m, 2); download(m, x + 2, 240);
          cl_mem a = upload(y, sizeof y), b = upload(x, sizeof x);
          for (int j = 0; j < 9; j++) { launch(8 + j % 3 * 8, 8, a, b, j * j + 1); cl_mem t = a; a = b; b = t; })"},
      {"a result as an index", "verified", R"(BUILD(a[i] = i / 8;); int r[64], t[8]; cl_mem a = upload(0, sizeof r);
          launch(64, 8, a, a, 0); download(a, r, sizeof r); t[r[63]] = 0;)"},
      {"a result too large", "out-of-bounds", R"(BUILD(a[i] = i / 7;); int r[64], t[8]; cl_mem a = upload(0, sizeof r);
          launch(64, 8, a, a, 0); download(a, r, sizeof r); t[r[63]] = 0;)"},
      {"the range of lazy data", "verified", R"(BUILD(atomic_inc(&b[a[i]]);); int *p = malloc(4 << 26), bins[256] = {0};
          for (int i = 0; i < 1 << 26; i++) p[i] = rand() % 256;
          launch(1 << 26, 256, upload(p, 4 << 26), upload(bins, sizeof bins), 0);)"},
      {"a permutation", "verified", R"(BUILD(b[a[i]] = i;); static int p[1 << 14];
          for (int i = 0; i < 1 << 14; i++) p[i] = i * 77 % (1 << 14);
          launch(1 << 14, 64, upload(p, sizeof p), upload(0, sizeof p), 0);)"},
      {"nearly one", "data-race", R"(BUILD(b[a[i]] = i;); static int p[1 << 14];
          for (int i = 0; i < 1 << 14; i++) p[i] = i * 77 % ((1 << 14) - 1);
          launch(1 << 14, 64, upload(p, sizeof p), upload(0, sizeof p), 0);)"},
      {"other contents, same launch", "out-of-bounds",
       R"(BUILD(b[a[0]] = 1;); int x = 0, y = 1; cl_mem b = upload(0, 4);
          launch(1, 1, upload(&x, 4), b, 0); launch(1, 1, upload(&y, 4), b, 0);)"},
      {"until it converges", "verified", R"(BUILD(b[i] = a[(i + n) % 64u] / 2;); int r[64], round = 0;
          for (int i = 0; i < 64; i++) r[i] = rand();
          cl_mem a = upload(r, sizeof r), b = upload(r, sizeof r);
          do { launch(64, 8, a, b, round++); download(b, r, 4); cl_mem t = a; a = b; b = t; } while (r[0] != 5);)"},
      {"too many rounds", "out-of-bounds", R"(BUILD(a[0]--; b[n] = 0;); int left = 41, round = 0;
          cl_mem a = upload(&left, 4), b = upload(0, 4 * 40);
          do { launch(1, 1, a, b, round++); download(a, &left, 4); } while (left);)"},
  });
}

}  // namespace
}  // namespace clverify::checker
