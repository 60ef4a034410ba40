#ifndef _CLVERIFY_SYS_RESOURCE_H
#define _CLVERIFY_SYS_RESOURCE_H
#include <sys/types.h>
#define RUSAGE_SELF 0
struct rusage { struct timeval ru_utime, ru_stime; long ru_maxrss, __others[13]; };
int getrusage(int, struct rusage *);
#endif
