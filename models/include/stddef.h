#ifndef _CLVERIFY_STDDEF_H
#define _CLVERIFY_STDDEF_H
typedef unsigned long size_t;
typedef long ptrdiff_t;
#ifdef __cplusplus
#define NULL 0L
#else
typedef int wchar_t;
#define NULL ((void *)0)
#endif
#define offsetof(type, member) __builtin_offsetof(type, member)
#endif
