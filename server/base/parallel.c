#include "base/parallel.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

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
    pthread_mutex_t lock;
    pthread_cond_t has_progressed;
    bool is_done[]; // for each piece
};

void parallel_set_threads(int threads)
{
    allowed_helpers = (size_t)CLAMP(threads - 1, 0, MOST_HELPERS);
}

// False if none was left to start.
static bool work_on_next(Pile *pile)
{
    size_t index = pile->next++;
    if (index >= pile->count)
        return false;
    pile->work(pile->pieces + index * pile->size);
    pthread_mutex_lock(&pile->lock);
    pile->is_done[index] = true;
    pthread_cond_signal(&pile->has_progressed);
    pthread_mutex_unlock(&pile->lock);
    return true;
}

static void *work_through(void *pile)
{
    while (work_on_next(pile))
        continue;
    return NULL;
}

Pile *parallel_start(void (*work)(void *piece), void *pieces, size_t count, size_t size, size_t most_helpers)
{
    Pile *pile = allocated(malloc(sizeof *pile + count * sizeof *pile->is_done));
    *pile = (Pile){.work = work,
                   .pieces = pieces,
                   .count = count,
                   .size = size,
                   .lock = PTHREAD_MUTEX_INITIALIZER,
                   .has_progressed = PTHREAD_COND_INITIALIZER};
    memset(pile->is_done, false, count * sizeof *pile->is_done);
    while (pile->started < MIN(allowed_helpers, MIN(most_helpers, count)) &&
           pthread_create(&pile->helpers[pile->started], NULL, work_through, pile) == 0)
        pile->started++;
    return pile;
}

void parallel_wait_for(Pile *pile, size_t piece)
{
    pthread_mutex_lock(&pile->lock);
    while (!pile->is_done[piece]) {
        if (pile->next >= pile->count) {
            pthread_cond_wait(&pile->has_progressed, &pile->lock);
            continue;
        }
        pthread_mutex_unlock(&pile->lock);
        work_on_next(pile);
        pthread_mutex_lock(&pile->lock);
    }
    pthread_mutex_unlock(&pile->lock);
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
