#include "cli/input_file.h"

#include <errno.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <unistr.h>

#include "assets/folder.h"

static bool is_standard_input(const InputFile *input)
{
    return strcmp(input->path, "-") == 0;
}

const char *input_name(const InputFile *input)
{
    return is_standard_input(input) ? "standard input" : input->path;
}

void input_choose_assets(InputFile *input, const Usage *usage)
{
    const char *assets = input->sources.assets_folder;
    if (assets && access(path_printf("%s/.", assets).text, X_OK) != 0)
        usage_fail(usage, "--assets %s: %s", assets, strerror(errno));
    input->folder = path_printf("%s", input->path);
    if (!assets)
        input->sources.assets_folder = dirname(input->folder.text);
}

bool input_read(InputFile *input, Problem *problem)
{
    enum { CHUNK = 1 << 20 };
    Buffer *content = &input->content;
    FILE *file = is_standard_input(input) ? stdin : fopen(input->path, "rbe");
    while (file && !feof(file) && !ferror(file) && content->size <= limits[LIMIT_BODY].value)
        buffer_commit(content, fread(buffer_reserve(content, CHUNK), 1, CHUNK, file));
    bool is_read = (file && !ferror(file)) || problem_fail(problem, STATUS_NOT_FOUND, "%s", strerror(errno));
    if (file && file != stdin)
        fclose(file);
    return is_read && limit_allows(LIMIT_BODY, (double)content->size, (Place){.problem = problem});
}

// NULL unless it is a file inside the assets folder, with a name that JSON can hold.
static const char *name_among_assets(InputFile *input)
{
    Path path;
    struct stat status;
    if (is_standard_input(input) || !realpath(input->path, path.text) || stat(path.text, &status) != 0 ||
        !S_ISREG(status.st_mode) || !folder_reference(input->sources.assets_folder, path, &input->asset_name))
        return NULL;
    const char *name = input->asset_name.text;
    return u8_check((const uint8_t *)name, strlen(name)) ? NULL : name;
}

// By its name in the assets folder, a model finds the files around it. Any other is handed over as a
// request's part would be.
const char *input_reference(InputFile *input)
{
    input->reference = name_among_assets(input);
    if (input->reference) {
        buffer_free(&input->content);
        return input->reference;
    }
    input->part =
        (RequestPart){.field_name = "model", .file_name = "", .bytes = buffer_bytes(&input->content)};
    input->sources.parts = &input->part;
    input->sources.part_count = 1;
    return input->reference = input->part.field_name;
}

// A scene's text may hold control characters, which a terminal would obey.
static void print_line(const char *source, const char *label, const char *message)
{
    Buffer line = {0};
    buffer_printf(&line, "%s: %s%s%s", source, label, *label ? ": " : "", message);
    for (const char *at = buffer_text(&line); *at; at++)
        fputc((unsigned char)*at < ' ' && *at != '\n' ? '?' : *at, stderr);
    fputc('\n', stderr);
    buffer_free(&line);
}

void print_problem(const char *source, const Problem *problem)
{
    for (size_t i = 0; i < MIN(problem->warnings.count, WARNINGS_SHOWN); i++)
        print_line(source, "warning", problem->warnings.items[i]);
    if (problem->warnings.count > WARNINGS_SHOWN)
        fprintf(stderr, "%s: warning: and %zu more\n", source, problem->warnings.count - WARNINGS_SHOWN);
    for (size_t i = 0; i < problem->errors.count; i++) {
        const ProblemError *error = &problem->errors.items[i];
        print_line(source, error->pointer ? error->pointer : "", error->message);
    }
    if (problem->error_total > problem->errors.count)
        fprintf(stderr, "%s: and %zu more errors\n", source, problem->error_total - problem->errors.count);
}

static const char *without_subject(const char *message, const char *subject)
{
    size_t length = subject ? strlen(subject) : 0;
    return length && strncmp(message, subject, length) == 0 && strncmp(message + length, ": ", 2) == 0
               ? message + length + 2
               : message;
}

void print_model_problem(const InputFile *input, Problem *problem)
{
    for (size_t i = 0; i < problem->warnings.count; i++)
        problem->warnings.items[i] = without_subject(problem->warnings.items[i], input->reference);
    for (size_t i = 0; i < problem->errors.count; i++) {
        ProblemError *error = &problem->errors.items[i];
        const char *message = without_subject(error->message, input->reference);
        if (message != error->message)
            *error = (ProblemError){.message = message};
    }
    print_problem(input_name(input), problem);
}
