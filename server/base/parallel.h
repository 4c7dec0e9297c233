// Spreads independent pieces of one job over the cores that the renderer leaves idle meanwhile.
#pragma once

#include <stddef.h>

// How many threads may work at once, the caller's included. It starts at 1.
void parallel_set_threads(int threads);

// Calls `work` on each of the `count` pieces of `size` bytes, in any order, and returns when all are done.
void parallel_each(void (*work)(void *piece), void *pieces, size_t count, size_t size);
