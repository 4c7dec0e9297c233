// Finding an EGL device and making a context on it.
#pragma once

#include "gpu/gpu.h"

// Leaves a context current, and fills in the display, context, renderer_name and is_software of `gpu`.
bool device_open(Gpu *gpu, const char *wanted, bool require_gpu, Problem *problem);
void device_close(Gpu *gpu);
