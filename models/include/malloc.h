#ifndef _CLVERIFY_MALLOC_H
#define _CLVERIFY_MALLOC_H
#include <stdlib.h>
void *memalign(size_t, size_t), *valloc(size_t);
#endif
