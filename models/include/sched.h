#ifndef _CLVERIFY_SCHED_H
#define _CLVERIFY_SCHED_H
#include <sys/types.h>
int sched_yield(void);
#endif
