// `blitd inspect`: what a model has, as /v1/inspect tells it. It needs no renderer.
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "cli/commands.h"
#include "cli/input_file.h"
#include "cli/inspection.h"
#include "job/inspect_job.h"

static const char description[] =
    "Prints a model's triangles, bounds, nodes, materials, variants, animations and cameras as JSON.\n"
    "A scene addresses them by these names, or by their place in the lists.\n"
    "\n"
    "  blitd inspect chair.glb\n"
    "  blitd inspect chair.glb | jq -r '.nodes[].name'";

static bool print_report(Bytes reply, Problem *problem)
{
    cJSON *report = allocated(json_parse_unchecked(reply));
    Buffer text = {0};
    json_write(report, true, &text);
    cJSON_Delete(report);
    bool is_printed = fputs(buffer_text(&text), stdout) != EOF && fflush(stdout) == 0;
    buffer_free(&text);
    return is_printed ||
           problem_fail(problem, STATUS_INTERNAL, "cannot write the report: %s", strerror(errno));
}

static bool inspect(InputFile *input, Problem *problem)
{
    Buffer json = {0}, reply = {0};
    inspection_write_request(input_reference(input), &json);
    JobRequest request = {.kind = JOB_INSPECT, .json = buffer_bytes(&json), .sources = input->sources};
    JobSink sink = inspection_sink(&reply);
    Cache cache = {0};
    Arena arena = {0};
    Assets *assets = assets_open(&request.sources, &cache);
    bool is_done = inspect_job_run(&request, assets, &arena, &sink, problem) &&
                   print_report(buffer_bytes(&reply), problem);
    assets_close(assets);
    arena_free(&arena);
    cache_trim(&cache, 0);
    buffer_free(&reply);
    buffer_free(&json);
    return is_done;
}

int command_inspect(int argc, char **argv)
{
    InputFile input = {0};
    const Option options[] = {
        {"assets", 0, "DIR", "where the model's files are (default: the model's folder)",
         .text = &input.sources.assets_folder},
    };
    const Usage usage = {
        .command = "inspect",
        .synopsis = "MODEL|- [OPTIONS]",
        .description = description,
        OPTIONS(options),
        .operand = "a model",
        .takes_limits = true,
    };
    input.path = options_parse(&usage, argc, argv);
    input_choose_assets(&input, &usage);
    Problem problem = {0};
    bool is_done = input_read(&input, &problem) && inspect(&input, &problem);
    print_model_problem(&input, &problem);
    problem_free(&problem);
    buffer_free(&input.content);
    return is_done ? EXIT_OK : EXIT_FAILED;
}
