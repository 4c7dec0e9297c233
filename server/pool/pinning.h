// Linux often wakes all of llvmpipe's threads on one core, and a small frame is over before it spreads them.
// A core for each makes such a frame up to a third quicker, but costs throughput while other workers draw.
#pragma once

#include <stdbool.h>

// Gives each of this process's llvmpipe threads a core of its own, or frees them again. They are pinned
// only if there is one for every core that the process may use.
void pin_renderer_threads(bool pinned);
