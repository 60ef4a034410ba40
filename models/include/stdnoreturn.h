#ifndef _CLVERIFY_STDNORETURN_H
#define _CLVERIFY_STDNORETURN_H
#define noreturn _Noreturn
#endif
