// Takes one task through one worker, and holds it to its deadlines.
#pragma once

#include "pool/process.h"
#include "pool/task.h"

typedef struct {
    double request, sequence; // seconds, from a task's creation
} Timeouts;

typedef enum {
    RELAY_DONE,      // the worker is free, and `report` is its last word
    RELAY_NOT_TAKEN, // it had died before: the task is untouched
    RELAY_DIED,
    RELAY_OVERRAN,   // the task has failed with a 504, and the worker is still at it
    RELAY_ABANDONED, // the client has left, and the worker is still at it
} RelayEnd;

// A signal on the eventfd `wake` makes it look whether the client has left.
RelayEnd relay_task(Task *task, const Process *worker, Timeouts timeouts, int wake, JobReport *report);
