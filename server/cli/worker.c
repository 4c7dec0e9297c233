// `blitd worker`, which `blitd serve` and `blitd test` start.
#include <unistd.h>

#include "cli/commands.h"
#include "cli/options.h"
#include "pool/worker.h"

int command_worker(int argc, char **argv)
{
    const Usage usage = {
        .command = "worker",
        .synopsis = "",
        .description =
            "Renders for `blitd serve` and `blitd test`, which start it. It is of no use by hand."};
    options_parse(&usage, argc, argv);
    // No exit handlers: LeakSanitizer's needs ptrace, which the sandbox denies.
    _exit(worker_run() ? EXIT_OK : EXIT_NO_RENDERER);
}
