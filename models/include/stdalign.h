#ifndef _CLVERIFY_STDALIGN_H
#define _CLVERIFY_STDALIGN_H
#define alignas _Alignas
#define alignof _Alignof
#endif
