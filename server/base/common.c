#include "base/common.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

void *allocated(void *memory)
{
    if (!memory) {
        fputs("blitd: out of memory\n", stderr);
        abort();
    }
    return memory;
}

double clock_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}
