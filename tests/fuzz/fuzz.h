// What every libFuzzer target shares.
#pragma once

#include <stdlib.h>

#include "base/limit.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// A broken promise is a finding, like a crash.
#define FUZZ_EXPECT(condition) ((condition) ? (void)0 : abort())

// Small limits keep each run quick, and show that a reader checks them before it allocates.
static inline void fuzz_lower_limits(void)
{
    limits[LIMIT_IMAGE_PIXELS].value = 1 << 16;
    limits[LIMIT_DECODED].value = 16 * MIB;
}
