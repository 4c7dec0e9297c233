// A bounded queue in front of the worker processes. Each worker has a keeper: a thread that starts it,
// relays its tasks, and replaces it when it dies or overruns.
#pragma once

#include "pool/relay.h"

enum { DEFAULT_LONG_AFTER = 1, DEFAULT_RECYCLE_AFTER = 30 };

typedef struct {
    int workers, queue;
    Timeouts timeouts;
    double long_after;    // seconds, after which a task is long, and others may pass it on a spare worker
    double recycle_after; // idle seconds, above 0, after which a bloated worker is replaced
    WorkerSetup setup;
} PoolOptions;

typedef enum {
    RESTART_DIED,
    RESTART_OVERRAN,
    RESTART_ABANDONED,
    RESTART_BLOATED,
    RESTART_GAVE_WAY,
    RESTART_STALLED,
    RESTART_CAUSES
} RestartCause;
extern const char *const restart_cause_names[RESTART_CAUSES];

typedef struct {
    int idle, busy, down; // workers; one that is being replaced is down
    int waiting;          // tasks
    bool can_render;      // false while every worker is failing to start or backing off
    uint64_t restarts[RESTART_CAUSES];
    uint64_t setbacks; // times that a task gave way
    JobStats totals;   // of all jobs so far; cache_bytes is of all workers now
} PoolState;

typedef struct Pool Pool;

// Returns once every worker has tried to start. NULL, with the reason in `problem`, if none could.
Pool *pool_start(const PoolOptions *options, Problem *problem);
void pool_stop(Pool *pool); // every task must have been given up

const char *pool_renderer_name(const Pool *pool);
PoolState pool_state(Pool *pool);

// A task that finds no room is done at once, with a 503.
void pool_submit(Pool *pool, Task *task);

// Waits for the task's next news. Returns false if the socket `client` closes first.
bool pool_wait(Pool *pool, Task *task, int client);

// Lets go of the task, and stops whatever work on it remains.
void pool_give_up(Pool *pool, Task *task);
