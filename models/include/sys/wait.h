#ifndef _CLVERIFY_SYS_WAIT_H
#define _CLVERIFY_SYS_WAIT_H
#include <sys/types.h>
pid_t wait(int *), waitpid(pid_t, int *, int);
#endif
