// The command line: one table of options drives parsing, environment twins, errors and --help.
#pragma once

#include "base/field.h"

enum {
    EXIT_OK = 0,
    EXIT_FAILED = 1, // a render or a comparison
    EXIT_USAGE = 2,
    EXIT_NO_RENDERER = 3,
};

// A row sets one of the targets, which holds the default until then.
typedef struct {
    const char *name;        // without its dashes
    char letter;             // its short form, or 0
    const char *placeholder; // stands for the value in --help
    const char *help;        // a phrase; --help adds the default, unless that is zero, NaN or NULL

    bool *flag;
    const char **text;
    StringList *list; // may be repeated, or hold commas
    int *integer;
    double *number;
    uint64_t *size; // takes suffixes such as k, M, MB and MiB

    bool *is_given; // optional; for a target whose default depends on more than the table knows

    double min, max; // of an integer, number or size; a max of 0 means none
    bool has_twin;   // is read from BLITD_<NAME> too
    bool is_secret;  // a text that is wiped from the process's arguments and environment
} Option;

#define DEVICE_OPTION(target)                                                             \
    {                                                                                     \
        .name = "device", .placeholder = "NAME", .text = (target), .has_twin = true,      \
        .help = "\"software\", or a number or name from `blitd info` (default: the best)" \
    }

#define REQUIRE_GPU_OPTION(target)                                 \
    {                                                              \
        .name = "require-gpu", .flag = (target), .has_twin = true, \
        .help = "exit with 3 rather than render in software"       \
    }

typedef struct {
    const char *command;
    const char *synopsis;    // what follows `blitd <command>`
    const char *description; // a paragraph or two, with its own line breaks
    const Option *options;
    size_t option_count;
    const char *operand; // what its one operand is, as in "a scene file"; NULL if it takes none
    bool takes_limits;   // every limit of base/limit.h is an option too
    bool all_have_twins;
} Usage;

#define OPTIONS(rows) .options = (rows), .option_count = COUNT_OF(rows)

// Reads the arguments and the environment into the options' targets, and returns the operand.
// It ends the process after --help, and with EXIT_USAGE after wrong usage.
const char *options_parse(const Usage *usage, int argc, char **argv);

// For what the table cannot check. Prints the message with a pointer to --help, and exits with EXIT_USAGE.
_Noreturn void usage_fail(const Usage *usage, const char *format, ...) PRINTF_LIKE(2);
