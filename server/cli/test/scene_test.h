// One scene's way from its file through a worker to a result.
#pragma once

#include "cli/test/judge.h"
#include "pool/pool.h"

#define SCENE_SUFFIX ".json"
#define BASELINE_SUFFIX ".expected.png"

typedef struct {
    Pool *pool;
    const char *folder;
    const char *report_folder; // NULL: none
    Standard standard;
    bool update;
} TestSetup;

// Tests the scene `name`, which lacks its suffix. Any number of threads may call this.
void test_scene(const TestSetup *setup, const char *name, TestResult *result);

// Writes the whole file or none of it, and makes its folder. Sets errno on failure.
bool test_save_file(const char *path, Bytes content);
