#ifndef _CLVERIFY_UNISTD_H
#define _CLVERIFY_UNISTD_H
#include <getopt.h>
#include <sys/types.h>
#define STDIN_FILENO 0
#define STDOUT_FILENO 1
#define STDERR_FILENO 2
#define SEEK_SET 0
#define SEEK_CUR 1
#define SEEK_END 2
#define F_OK 0
#define X_OK 1
#define W_OK 2
#define R_OK 4
#define _SC_PAGESIZE 30
#define _SC_PAGE_SIZE 30
#define _SC_NPROCESSORS_ONLN 84
long read(int, void *, size_t), write(int, const void *, size_t), lseek(int, off_t, int), sysconf(int);
int close(int), access(const char *, int), unlink(const char *), isatty(int), usleep(useconds_t);
int getpid(void), getpagesize(void), fork(void);
unsigned sleep(unsigned);
void _exit(int);
#endif
