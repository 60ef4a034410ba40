#ifndef _CLVERIFY_PTHREAD_H
#define _CLVERIFY_PTHREAD_H
/* Threads have no model: a host that starts one is inconclusive. */
#include <sched.h>
#include <time.h>
typedef unsigned long pthread_t;
typedef struct { long __state[7]; } pthread_attr_t, pthread_mutex_t, pthread_mutexattr_t, pthread_cond_t;
#define PTHREAD_MUTEX_INITIALIZER {{0}}
#define PTHREAD_COND_INITIALIZER {{0}}
int pthread_create(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *), pthread_join(pthread_t, void **);
int pthread_mutex_init(pthread_mutex_t *, const pthread_mutexattr_t *), pthread_mutex_destroy(pthread_mutex_t *);
int pthread_mutex_lock(pthread_mutex_t *), pthread_mutex_unlock(pthread_mutex_t *);
#endif
