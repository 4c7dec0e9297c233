// Holds a rendered picture against its baseline, frame by frame.
#pragma once

#include "cli/test/result.h"

typedef struct {
    int tolerance;
    double max_diff_ratio;
    bool makes_pictures; // for the report
} Standard;

// Gives the result its verdict, summary and pictures. With no baseline, `expected.data` is NULL.
// Returns whether every pixel is the same.
bool judge(Bytes expected, Bytes actual, Standard standard, TestResult *result);

// Gives the result a thumbnail in place of its pictures.
void judge_keep_thumbnail(Bytes actual, TestResult *result);
