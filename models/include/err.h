#ifndef _CLVERIFY_ERR_H
#define _CLVERIFY_ERR_H
void err(int, const char *, ...), errx(int, const char *, ...), warn(const char *, ...), warnx(const char *, ...);
#endif
