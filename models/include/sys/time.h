#ifndef _CLVERIFY_SYS_TIME_H
#define _CLVERIFY_SYS_TIME_H
#include <sys/types.h>
struct timezone { int tz_minuteswest, tz_dsttime; };
int gettimeofday(struct timeval *, void *);
#define timersub(a, b, difference) \
  do { \
    long __microseconds = (a)->tv_usec - (b)->tv_usec; \
    (difference)->tv_sec = (a)->tv_sec - (b)->tv_sec - (__microseconds < 0); \
    (difference)->tv_usec = __microseconds + 1000000 * (__microseconds < 0); \
  } while (0)
#endif
