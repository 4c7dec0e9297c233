// Where `blitd render` writes: one file or numbered frames, with a progress bar on a terminal.
#pragma once

#include "cli/output_file.h"
#include "job/job.h"

// Set the first two members and leave the rest zero.
typedef struct {
    const char *path;
    Problem *problem;
    OutputFile file;
    bool is_open, shows_progress;
    int frames;
    double start_ms;
} RenderOutput;

// Whether the path has a place for the frame's number, such as %04d.
bool is_numbered_path(const char *path);

JobSink render_output_sink(RenderOutput *output);

// Keeps what was written if the job succeeded, and returns whether all went well.
bool render_output_finish(RenderOutput *output, bool succeeded);
