#ifndef _CLVERIFY_LIBGEN_H
#define _CLVERIFY_LIBGEN_H
char *basename(char *), *dirname(char *);
#endif
