#include "pool/pool.h"

#include <math.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "base/log.h"

enum { FIRST_BACK_OFF_MS = 100, LONGEST_BACK_OFF_MS = 5000, STEADY_LIFE_MS = 10000, EXIT_PATIENCE_MS = 1000 };

// More than a worker holds beside its cache after any mix of ordinary frames.
#define BLOAT_BYTES (384 * MIB)

const char *const restart_cause_names[RESTART_CAUSES] = {"died", "deadline", "client_left", "memory"};

typedef enum { WORKER_STARTING, WORKER_IDLE, WORKER_BUSY, WORKER_BACKING_OFF, WORKER_UNUSABLE } WorkerState;

typedef struct {
    Pool *pool;
    pthread_t thread;
    int wake; // an eventfd
    Process process;
    int failures; // in a row

    WorkerState state; // from here on, under the pool's lock
    Task *task;
    double last_job_ms;
    uint64_t cache_bytes;
} Keeper;

struct Pool {
    PoolOptions options;
    Keeper *keepers;
    atomic_bool is_stopping;

    pthread_mutex_t lock;
    pthread_cond_t started;
    int first_starts;     // keepers that have tried once
    Buffer renderer_name; // fixed by the first worker that starts
    Buffer start_failure;
    Task *queue;
    int waiting;
    uint64_t restarts[RESTART_CAUSES];
    JobStats totals;
};

// The functions down to the next such line need the lock.

static int count_workers(const Pool *pool, WorkerState state)
{
    int count = 0;
    for (int i = 0; i < pool->options.workers; i++)
        count += pool->keepers[i].state == state;
    return count;
}

// The one that worked last has the warmest caches, and light traffic leaves the others small.
static Keeper *best_idle_keeper(Pool *pool)
{
    Keeper *best = NULL;
    for (Keeper *keeper = pool->keepers; keeper < pool->keepers + pool->options.workers; keeper++)
        if (keeper->state == WORKER_IDLE && (!best || keeper->last_job_ms > best->last_job_ms))
            best = keeper;
    return best;
}

static void dispatch(Pool *pool)
{
    for (Keeper *keeper; pool->queue && (keeper = best_idle_keeper(pool));) {
        keeper->task = pool->queue;
        keeper->state = WORKER_BUSY;
        pool->queue = pool->queue->next;
        pool->waiting--;
        keeper->task->order.is_alone = !pool->queue && count_workers(pool, WORKER_BUSY) == 1;
        eventfd_write(keeper->wake, 1);
    }
}

// The queue is in order of age, so a task that a dead worker never took goes back to the front.
static void enqueue(Pool *pool, Task *task)
{
    Task **link = &pool->queue;
    while (*link && (*link)->created_ms <= task->created_ms)
        link = &(*link)->next;
    task->next = *link;
    *link = task;
    pool->waiting++;
    task_hold(task);
    dispatch(pool);
}

static bool withdraw(Pool *pool, Task *task)
{
    for (Task **link = &pool->queue; *link; link = &(*link)->next) {
        if (*link == task) {
            *link = task->next;
            pool->waiting--;
            task->holders--; // the caller holds it too
            return true;
        }
    }
    return false;
}

static void add_stats(JobStats *totals, const JobStats *job)
{
    totals->cache_hits += job->cache_hits;
    totals->cache_misses += job->cache_misses;
    totals->programs_compiled += job->programs_compiled;
    totals->targets_created += job->targets_created;
    totals->effect_passes += job->effect_passes;
}

// The functions from here on take the lock themselves.

static void set_state(Keeper *keeper, WorkerState state)
{
    pthread_mutex_lock(&keeper->pool->lock);
    keeper->state = state;
    dispatch(keeper->pool);
    pthread_mutex_unlock(&keeper->pool->lock);
}

static bool start_worker(Keeper *keeper, bool is_first)
{
    Pool *pool = keeper->pool;
    Buffer answer = {0};
    bool started = process_start(&keeper->process, &pool->options.setup, &answer);
    if (started)
        LOG(LOG_INFO, "worker_started", LOG_NUMBER("pid", keeper->process.pid));
    else if (!is_first)
        LOG(LOG_ERROR, "worker_unusable", LOG_TEXT("error", buffer_text(&answer)));
    set_state(keeper, started ? WORKER_IDLE : WORKER_UNUSABLE);

    pthread_mutex_lock(&pool->lock);
    Buffer *kept = started ? &pool->renderer_name : &pool->start_failure;
    if (is_first && !kept->size)
        buffer_append_text(kept, buffer_text(&answer));
    pool->first_starts += is_first;
    pthread_cond_signal(&pool->started);
    pthread_mutex_unlock(&pool->lock);
    buffer_free(&answer);
    return started;
}

// A driver holds on to a large frame's targets until it draws again, and keeps for good what it leaks.
static bool is_bloated(const Keeper *keeper)
{
    return process_memory(&keeper->process) > keeper->cache_bytes + BLOAT_BYTES;
}

// NULL if the pool stops first, or if the worker is to be replaced for `cause`.
static Task *await_task(Keeper *keeper, RestartCause *cause)
{
    Pool *pool = keeper->pool;
    for (bool must_go = false;;) {
        pthread_mutex_lock(&pool->lock);
        Task *task = keeper->task;
        if (!task && must_go)
            keeper->state = WORKER_STARTING;
        pthread_mutex_unlock(&pool->lock);
        if (task || must_go || pool->is_stopping)
            return task;
        struct pollfd files[] = {{.fd = keeper->process.socket, .events = POLLIN},
                                 {.fd = keeper->wake, .events = POLLIN}};
        bool has_rested = poll(files, COUNT_OF(files), (int)ceil(pool->options.recycle_after * 1000)) == 0;
        eventfd_read(keeper->wake, &(eventfd_t){0});
        must_go = has_rested ? is_bloated(keeper) : files[0].revents;
        *cause = has_rested ? RESTART_BLOATED : RESTART_DIED;
    }
}

// The worker is free before its client hears of it, so that client's next request finds it idle.
static void settle_task(Keeper *keeper, Task *task, RelayEnd end, const JobReport *report)
{
    Pool *pool = keeper->pool;
    pthread_mutex_lock(&pool->lock);
    keeper->task = NULL;
    keeper->state = end == RELAY_DONE ? WORKER_IDLE : WORKER_STARTING;
    if (end == RELAY_DONE) {
        keeper->last_job_ms = clock_ms();
        keeper->cache_bytes = report->stats.cache_bytes;
        add_stats(&pool->totals, &report->stats);
    }
    if (end == RELAY_NOT_TAKEN && !task->is_abandoned) {
        enqueue(pool, task);
        eventfd_write(task->news, 1); // its client's thread keeps the deadline in the queue
    }
    dispatch(pool);
    pthread_mutex_unlock(&pool->lock);
    if (end == RELAY_DONE)
        task_finish(task, report);
}

// `victim` is the task that the worker died on, if any.
static void retire_worker(Keeper *keeper, RestartCause cause, Task *victim)
{
    Pool *pool = keeper->pool;
    pid_t pid = keeper->process.pid;
    Buffer how = {0};
    process_end(&keeper->process, cause == RESTART_BLOATED ? EXIT_PATIENCE_MS : 0, &how);
    LOG(cause == RESTART_DIED ? LOG_ERROR : LOG_WARNING, "worker_lost", LOG_NUMBER("pid", pid),
        LOG_TEXT("cause", restart_cause_names[cause]), LOG_TEXT("end", buffer_text(&how)));
    keeper->failures += cause == RESTART_DIED;

    pthread_mutex_lock(&pool->lock);
    pool->restarts[cause]++;
    keeper->cache_bytes = 0;
    keeper->last_job_ms = 0;
    pthread_mutex_unlock(&pool->lock);
    if (victim)
        task_fail(victim, STATUS_INTERNAL,
                  "the worker died on this request (%s) and is being replaced; a shader may have crashed the "
                  "driver, or the scene may need more than the %llu MiB that --worker-memory allows",
                  buffer_text(&how), (unsigned long long)(pool->options.setup.memory / MIB));
    buffer_free(&how);
}

static RestartCause cause_of(RelayEnd end)
{
    return end == RELAY_OVERRAN ? RESTART_OVERRAN : end == RELAY_ABANDONED ? RESTART_ABANDONED : RESTART_DIED;
}

// Returns when the worker is gone.
static void keep_worker(Keeper *keeper)
{
    Pool *pool = keeper->pool;
    double started_ms = clock_ms();
    for (RelayEnd end = RELAY_DONE; end == RELAY_DONE;) {
        RestartCause idle_cause = RESTART_DIED;
        Task *task = await_task(keeper, &idle_cause);
        if (!task && pool->is_stopping) {
            Buffer how = {0};
            process_end(&keeper->process, EXIT_PATIENCE_MS, &how);
            buffer_free(&how);
            return;
        }
        JobReport report;
        end = task ? relay_task(task, &keeper->process, pool->options.timeouts, keeper->wake, &report)
                   : RELAY_NOT_TAKEN;
        if (end == RELAY_DONE || clock_ms() - started_ms > STEADY_LIFE_MS)
            keeper->failures = 0;
        if (task)
            settle_task(keeper, task, end, &report);
        if (end != RELAY_DONE)
            retire_worker(keeper, task ? cause_of(end) : idle_cause, end == RELAY_DIED ? task : NULL);
        if (task)
            task_release(task);
    }
}

// One failure is replaced at once. Each further one in a row doubles the pause.
static void back_off(Keeper *keeper, WorkerState state)
{
    if (keeper->failures < 2)
        return;
    double pause = fmin(ldexp(FIRST_BACK_OFF_MS, keeper->failures - 2), LONGEST_BACK_OFF_MS);
    set_state(keeper, state);
    LOG(LOG_WARNING, "worker_backing_off", LOG_NUMBER("failures", keeper->failures),
        LOG_NUMBER("pause_ms", pause));
    for (double end = clock_ms() + pause, left = pause; left > 0 && !keeper->pool->is_stopping;
         left = end - clock_ms()) {
        poll(&(struct pollfd){.fd = keeper->wake, .events = POLLIN}, 1, (int)ceil(left));
        eventfd_read(keeper->wake, &(eventfd_t){0});
    }
}

static void *run_keeper(void *argument)
{
    Keeper *keeper = argument;
    for (bool is_first = true; is_first || !keeper->pool->is_stopping; is_first = false) {
        bool started = start_worker(keeper, is_first);
        if (started)
            keep_worker(keeper);
        else
            keeper->failures = MAX(keeper->failures + 1, 2);
        if (!keeper->pool->is_stopping)
            back_off(keeper, started ? WORKER_BACKING_OFF : WORKER_UNUSABLE);
    }
    return NULL;
}

Pool *pool_start(const PoolOptions *options, Problem *problem)
{
    Pool *pool = allocated(calloc(1, sizeof *pool));
    pool->options = *options;
    pool->keepers = allocated(calloc((size_t)options->workers, sizeof *pool->keepers));
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->started, NULL);

    pthread_mutex_lock(&pool->lock);
    for (Keeper *keeper = pool->keepers; keeper < pool->keepers + options->workers; keeper++) {
        keeper->pool = pool;
        keeper->wake = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
        if (keeper->wake < 0 || pthread_create(&keeper->thread, NULL, run_keeper, keeper) != 0)
            allocated(NULL);
    }
    while (pool->first_starts < options->workers)
        pthread_cond_wait(&pool->started, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
    if (pool->renderer_name.size)
        return pool;
    problem_fail(problem, STATUS_UNAVAILABLE, "%s", buffer_text(&pool->start_failure));
    pool_stop(pool);
    return NULL;
}

void pool_stop(Pool *pool)
{
    pool->is_stopping = true;
    for (int i = 0; i < pool->options.workers; i++)
        eventfd_write(pool->keepers[i].wake, 1);
    for (int i = 0; i < pool->options.workers; i++) {
        pthread_join(pool->keepers[i].thread, NULL);
        close(pool->keepers[i].wake);
    }
    buffer_free(&pool->renderer_name);
    buffer_free(&pool->start_failure);
    pthread_cond_destroy(&pool->started);
    pthread_mutex_destroy(&pool->lock);
    free(pool->keepers);
    free(pool);
}

const char *pool_renderer_name(const Pool *pool)
{
    return buffer_text(&pool->renderer_name);
}

PoolState pool_state(Pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    PoolState state = {
        .idle = count_workers(pool, WORKER_IDLE),
        .busy = count_workers(pool, WORKER_BUSY),
        .waiting = pool->waiting,
        .totals = pool->totals,
    };
    state.down = pool->options.workers - state.idle - state.busy;
    state.can_render = state.idle + state.busy + count_workers(pool, WORKER_STARTING) > 0;
    for (int i = 0; i < RESTART_CAUSES; i++)
        state.restarts[i] = pool->restarts[i];
    for (int i = 0; i < pool->options.workers; i++)
        state.totals.cache_bytes += pool->keepers[i].cache_bytes;
    pthread_mutex_unlock(&pool->lock);
    return state;
}

void pool_submit(Pool *pool, Task *task)
{
    pthread_mutex_lock(&pool->lock);
    int without_task = pool->options.workers - count_workers(pool, WORKER_BUSY);
    if (count_workers(pool, WORKER_UNUSABLE) == pool->options.workers)
        task_fail(task, STATUS_UNAVAILABLE, "no worker can start; the server's log says why");
    else if (pool->waiting >= pool->options.queue + without_task)
        task_fail(task, STATUS_UNAVAILABLE, "the queue is at its limit of %d requests; --queue raises it",
                  pool->options.queue);
    else
        enqueue(pool, task);
    pthread_mutex_unlock(&pool->lock);
}

bool pool_wait(Pool *pool, Task *task, int client)
{
    double timeout = pool->options.timeouts.request;
    double left = task->created_ms + timeout * 1000 - clock_ms();
    if (left <= 0) {
        pthread_mutex_lock(&pool->lock);
        if (withdraw(pool, task))
            task_fail(task, STATUS_DEADLINE,
                      "the request passed its deadline of %g s in the queue; --timeout raises it", timeout);
        pthread_mutex_unlock(&pool->lock);
    }
    struct pollfd files[] = {{.fd = task->news, .events = POLLIN}, {.fd = client, .events = POLLRDHUP}};
    poll(files, COUNT_OF(files), left > 0 ? (int)ceil(left) : -1);
    eventfd_read(task->news, &(eventfd_t){0});
    return !files[1].revents;
}

void pool_give_up(Pool *pool, Task *task)
{
    pthread_mutex_lock(&pool->lock);
    task->is_abandoned = true;
    withdraw(pool, task);
    for (int i = 0; i < pool->options.workers; i++)
        if (pool->keepers[i].task == task)
            eventfd_write(pool->keepers[i].wake, 1);
    pthread_mutex_unlock(&pool->lock);
    task_release(task);
}
