#ifndef _CLVERIFY_SYS_STAT_H
#define _CLVERIFY_SYS_STAT_H
#include <sys/types.h>
#define S_IFMT 0170000
#define S_IFDIR 0040000
#define S_IFREG 0100000
#define S_ISDIR(mode) (((mode) & S_IFMT) == S_IFDIR)
#define S_ISREG(mode) (((mode) & S_IFMT) == S_IFREG)
#define S_IRWXU 0700
#define S_IRUSR 0400
#define S_IWUSR 0200
#define S_IRGRP 040
#define S_IROTH 04
struct stat { off_t st_size; mode_t st_mode; uid_t st_uid; time_t st_atime, st_mtime, st_ctime; };
int stat(const char *, struct stat *), fstat(int, struct stat *), mkdir(const char *, mode_t);
#endif
