#ifndef _CLVERIFY_ALLOCA_H
#define _CLVERIFY_ALLOCA_H
#define alloca(size) __builtin_alloca(size)
#endif
