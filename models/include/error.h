#ifndef _CLVERIFY_ERROR_H
#define _CLVERIFY_ERROR_H
void error(int, int, const char *, ...);
#endif
