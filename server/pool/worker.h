// The life of a worker process.
#pragma once

#include "base/common.h"

// Runs the front's jobs until it hangs up. Returns false if there is no front, or no usable renderer.
bool worker_run(void);
