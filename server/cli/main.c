#include <stdio.h>
#include <string.h>

#include "base/spelling.h"
#include "cli/commands.h"
#include "cli/mesa.h"
#include "cli/options.h"

static const struct {
    const char *name;
    int (*run)(int argc, char **argv);
    const char *summary; // NULL keeps it out of the help
} commands[] = {
    {"serve", command_serve, "run the HTTP server"},
    {"render", command_render, "render a scene or a model to a file"},
    {"inspect", command_inspect, "list a model's nodes, materials, animations and bounds"},
    {"test", command_test, "compare a folder of scenes with their baselines"},
    {"info", command_info, "show the devices, the renderer, and what is missing"},
    {"warm", command_warm, "compile the usual shaders ahead of the first picture"},
    {"reference", command_reference, "print the keys of scenes and effects, or the JSON Schema"},
    {"health", command_health, "ask a running server whether it is ready"},
    {"worker", command_worker, NULL},
};

#ifdef __SANITIZE_ADDRESS__
#include <dlfcn.h>

// Were eglTerminate() to unload Mesa's driver, the blocks that its globals hold would look like leaks.
int dlclose(void *library)
{
    (void)library;
    return 0;
}

// Up to GCC 13, LeakSanitizer now and then misjudges a library's thread-local block, and crashes on it.
const char *__asan_default_options(void);
const char *__asan_default_options(void)
{
    return "intercept_tls_get_addr=0";
}
#endif

#ifdef __SANITIZE_THREAD__
// Mesa is not instrumented, so the atomics that order its threads go unseen. So do the locks under which
// Pango hands over the fonts that its own thread has matched.
const char *__tsan_default_suppressions(void);
const char *__tsan_default_suppressions(void)
{
    // Now and then, Mesa 22's llvmpipe destroys a mutex of its own that one of its threads still holds.
    return "race:swrast_dri.so\nrace:libfontconfig.so\nmutex:swrast_dri.so";
}
#endif

static void print_help(FILE *stream)
{
    fputs("blitd " BLITD_VERSION ", a headless render server: JSON scenes in, PNG frames out\n\n"
          "Usage: blitd COMMAND [OPTIONS]\n\nCommands:\n",
          stream);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (commands[i].summary)
            fprintf(stream, "  %-10s %s\n", commands[i].name, commands[i].summary);
    fputs("\n`blitd COMMAND --help` lists a command's options, and `blitd --version` gives the version.\n"
          "Exit codes: 0 success, 1 a failed render or comparison, 2 wrong usage, 3 no usable renderer.\n",
          stream);
}

static int run_command(int argc, char **argv)
{
    Suggestion suggestion = {.word = argv[0]};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (strcmp(argv[0], commands[i].name) == 0)
            return commands[i].run(argc, argv);
        if (commands[i].summary)
            suggestion_consider(&suggestion, commands[i].name);
    }
    fprintf(stderr, "blitd: unknown command \"%s\"", argv[0]);
    if (suggestion.best)
        fprintf(stderr, "; did you mean \"%s\"?", suggestion.best);
    fputs("\nSee `blitd --help`.\n", stderr);
    return EXIT_USAGE;
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        print_help(stderr);
        return EXIT_USAGE;
    }
    if (strcmp(argv[1], "--version") == 0) {
        puts("blitd " BLITD_VERSION);
        return EXIT_OK;
    }
    if (strcmp(argv[1], "help") == 0 && argc > 2)
        return run_command(2, (char *[]){argv[2], "--help", NULL});
    if (strcmp(argv[1], "help") == 0 || strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0) {
        print_help(stdout);
        return EXIT_OK;
    }
    mesa_configure();
    return run_command(argc - 1, argv + 1);
}
