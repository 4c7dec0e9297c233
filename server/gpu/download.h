// An RGBA8 target's pixels on their way to this process, which can do other work meanwhile.
#pragma once

#include "gpu/target.h"

// Has the device finish the target and send it. One download is under way at a time.
void download_start(Gpu *gpu, const Target *target);

// Waits for the pixels. If the driver has failed, gpu_check() tells.
void download_finish(Gpu *gpu, const Target *target, void *pixels);

// Frees the memory that downloads pass through.
void download_rest(Gpu *gpu);
