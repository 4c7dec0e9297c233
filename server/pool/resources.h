// What this process may use, which in a container is less than the machine has.
#pragma once

#include "pool/pool.h"

enum { MOST_THREADS = 32 }; // that llvmpipe can use

typedef struct {
    int cores; // a fraction counts as one more
    uint64_t memory;
} Resources;

// The machine's, narrowed by CPU affinity and by cgroups of either version.
Resources resources_available(void);

// Narrows them to the limits of a cgroup and its ancestors. `membership` is the text of /proc/self/cgroup,
// and `root` is where the hierarchies are mounted.
Resources resources_within_cgroups(Resources resources, const char *membership, const char *root);

// For llvmpipe: LP_NUM_THREADS, or else one for each core.
int resources_threads(void);

// Chooses the workers, their threads and their memory where these are 0, and hands them the limits.
void pool_fit_to_machine(PoolOptions *options);
