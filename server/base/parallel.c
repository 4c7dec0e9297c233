#include "base/parallel.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "base/common.h"

enum { MOST_HELPERS = 15 };

static size_t allowed_helpers;

struct Pile {
    void (*work)(void *piece);
    char *pieces;
    size_t count, size;
    atomic_size_t next;
    pthread_t helpers[MOST_HELPERS];
    size_t started;
};

void parallel_set_threads(int threads)
{
    allowed_helpers = (size_t)CLAMP(threads - 1, 0, MOST_HELPERS);
}

static void *work_through(void *data)
{
    Pile *pile = data;
    for (size_t index; (index = pile->next++) < pile->count;)
        pile->work(pile->pieces + index * pile->size);
    return NULL;
}

Pile *parallel_start(void (*work)(void *piece), void *pieces, size_t count, size_t size, size_t most_helpers)
{
    Pile *pile = allocated(malloc(sizeof *pile));
    *pile = (Pile){.work = work, .pieces = pieces, .count = count, .size = size};
    while (pile->started < MIN(allowed_helpers, MIN(most_helpers, count)) &&
           pthread_create(&pile->helpers[pile->started], NULL, work_through, pile) == 0)
        pile->started++;
    return pile;
}

void parallel_finish(Pile *pile)
{
    work_through(pile);
    while (pile->started > 0)
        pthread_join(pile->helpers[--pile->started], NULL);
    free(pile);
}

void parallel_each(void (*work)(void *piece), void *pieces, size_t count, size_t size)
{
    parallel_finish(parallel_start(work, pieces, count, size, MAX(count, 1) - 1));
}
