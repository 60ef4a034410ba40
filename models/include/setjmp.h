#ifndef _CLVERIFY_SETJMP_H
#define _CLVERIFY_SETJMP_H
/* These have no model: a host that calls one is inconclusive. */
typedef long jmp_buf[25];
int setjmp(jmp_buf);
void longjmp(jmp_buf, int);
#endif
