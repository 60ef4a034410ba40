#ifndef _CLVERIFY_STDLIB_H
#define _CLVERIFY_STDLIB_H
#include <alloca.h>
#include <sys/types.h>
#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define RAND_MAX 2147483647
void *malloc(size_t), *calloc(size_t, size_t), *realloc(void *, size_t), *aligned_alloc(size_t, size_t);
void free(void *), exit(int), _Exit(int), abort(void), srand(unsigned), srandom(unsigned), srand48(long);
int posix_memalign(void **, size_t, size_t), atexit(void (*)(void)), system(const char *);
int rand(void), rand_r(unsigned *), abs(int), atoi(const char *);
int setenv(const char *, const char *, int), putenv(char *);
long random(void), lrand48(void), labs(long), llabs(long), atol(const char *), atoll(const char *);
long strtol(const char *, char **, int), strtoll(const char *, char **, int);
unsigned long strtoul(const char *, char **, int), strtoull(const char *, char **, int);
double drand48(void), atof(const char *), strtod(const char *, char **);
float strtof(const char *, char **);
#ifdef __cplusplus
static long abs(long x) { return x < 0 ? -x : x; }
static float abs(float x) { return x <= 0 ? 0 - x : x; }
static double abs(double x) { return x <= 0 ? 0 - x : x; }
#endif
char *getenv(const char *);
void qsort(void *, size_t, size_t, int (*)(const void *, const void *));
void *bsearch(const void *, const void *, size_t, size_t, int (*)(const void *, const void *));
#endif
