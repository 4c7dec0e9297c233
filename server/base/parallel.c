#include "base/parallel.h"

#include <pthread.h>
#include <stdatomic.h>

#include "base/common.h"

enum { MOST_HELPERS = 15 };

static size_t allowed_helpers;

typedef struct {
    void (*work)(void *piece);
    char *pieces;
    size_t count, size;
    atomic_size_t next;
} Pile;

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

void parallel_each(void (*work)(void *piece), void *pieces, size_t count, size_t size)
{
    Pile pile = {.work = work, .pieces = pieces, .count = count, .size = size};
    pthread_t helpers[MOST_HELPERS];
    size_t started = 0;
    while (started < allowed_helpers && started + 1 < count &&
           pthread_create(&helpers[started], NULL, work_through, &pile) == 0)
        started++;
    work_through(&pile);
    while (started > 0)
        pthread_join(helpers[--started], NULL);
}
