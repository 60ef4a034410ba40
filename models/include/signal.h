#ifndef _CLVERIFY_SIGNAL_H
#define _CLVERIFY_SIGNAL_H
#define SIGINT 2
#define SIGABRT 6
#define SIGFPE 8
#define SIGSEGV 11
#define SIGTERM 15
typedef int sig_atomic_t;
typedef void (*__sighandler_t)(int);
#define SIG_ERR ((__sighandler_t)-1)
#define SIG_DFL ((__sighandler_t)0)
#define SIG_IGN ((__sighandler_t)1)
__sighandler_t signal(int, __sighandler_t);
#endif
