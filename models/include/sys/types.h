#ifndef _CLVERIFY_SYS_TYPES_H
#define _CLVERIFY_SYS_TYPES_H
#include <stddef.h>
#include <stdint.h>
typedef long ssize_t, off_t, time_t, clock_t, suseconds_t;
typedef int pid_t, clockid_t;
typedef unsigned mode_t, uid_t, gid_t, useconds_t, uint, u_int, u_int32_t;
typedef unsigned long ulong, u_long, u_int64_t;
typedef unsigned short ushort, u_short, u_int16_t;
typedef unsigned char u_char, u_int8_t;
struct timeval { time_t tv_sec; suseconds_t tv_usec; };
struct timespec { time_t tv_sec; long tv_nsec; };
#endif
