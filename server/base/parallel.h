// Spreads independent pieces of one job over the cores that the renderer leaves idle meanwhile.
#pragma once

#include <stddef.h>

// How many threads may work at once, the caller's included. It starts at 1.
void parallel_set_threads(int threads);

// Calls `work` on each of the `count` pieces of `size` bytes, in any order, and returns when all are done.
void parallel_each(void (*work)(void *piece), void *pieces, size_t count, size_t size);

// The same in two steps. At most `most_helpers` other threads start at once, and the caller joins in when it
// has done something else.
typedef struct Pile Pile;
Pile *parallel_start(void (*work)(void *piece), void *pieces, size_t count, size_t size, size_t most_helpers);
void parallel_wait_for(Pile *pile, size_t piece); // it works on others until that one is done
void parallel_finish(Pile *pile);
