// The one file that `blitd render` and `blitd inspect` take, and what is said about it.
#pragma once

#include "base/folders.h"
#include "cli/options.h"
#include "job/job.h"

// Set `path`, and in `sources` the folders that flags gave.
typedef struct {
    const char *path; // "-" is standard input
    AssetSources sources;
    Buffer content;
    const char *reference; // once input_reference() has given it
    Path folder, asset_name;
    RequestPart part;
} InputFile;

// Without --assets, the file's own folder is the assets folder.
void input_choose_assets(InputFile *input, const Usage *usage);
bool input_read(InputFile *input, Problem *problem);

// The name by which a request with the input's sources finds it. The content may be gone afterwards.
const char *input_reference(InputFile *input);

const char *input_name(const InputFile *input);

// Warnings and errors, a line each, to standard error.
void print_problem(const char *source, const Problem *problem);

// The same, but what is said of the input as a model leaves out the request, which the user did not write.
void print_model_problem(const InputFile *input, Problem *problem);
