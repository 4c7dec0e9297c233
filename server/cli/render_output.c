#include "cli/render_output.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/io.h"

typedef struct {
    const char *start, *end; // NULL if there is none
    int digits;
} NumberSlot;

static NumberSlot find_number_slot(const char *path)
{
    for (const char *percent = path; (percent = strchr(percent, '%')); percent++) {
        size_t length = percent[1] == '0' ? strspn(percent + 1, "0123456789") : 0;
        if (length <= 2 && percent[1 + length] == 'd')
            return (NumberSlot){percent, percent + length + 2,
                                length ? (int)strtol(percent + 1, NULL, 10) : 0};
    }
    return (NumberSlot){0};
}

bool is_numbered_path(const char *path)
{
    return find_number_slot(path).start != NULL;
}

static bool fail_to_write(RenderOutput *output, const char *path)
{
    return problem_fail(output->problem, STATUS_INTERNAL, "cannot write %s: %s",
                        strcmp(path, "-") == 0 ? "to standard output" : path, strerror(errno));
}

static void show_progress(const RenderOutput *output, int frames_done)
{
    static const char full[] = "##############################";
    int width = (int)strlen(full);
    double seconds_left =
        (clock_ms() - output->start_ms) / 1000 / frames_done * (output->frames - frames_done);
    fprintf(stderr, "\r[%-*.*s] %d/%d frames, %.0f s left\033[K", width,
            (int)((int64_t)width * frames_done / output->frames), full, frames_done, output->frames,
            seconds_left);
}

static bool write_numbered(RenderOutput *output, Bytes picture, int frame)
{
    NumberSlot slot = find_number_slot(output->path);
    Path path = path_printf("%.*s%0*d%s", (int)(slot.start - output->path), output->path, slot.digits, frame,
                            slot.end);
    const char *name = strrchr(path.text, '/');
    if (name) // if this fails, so does the opening, with the better message
        folder_make(path_printf("%.*s", (int)(name - path.text), path.text).text);
    OutputFile file;
    if (!output_file_open(&file, path.text))
        return fail_to_write(output, path.text);
    if (!io_write(file.fd, picture)) {
        fail_to_write(output, path.text);
        output_file_discard(&file);
        return false;
    }
    return output_file_keep(&file) || fail_to_write(output, path.text);
}

static bool begin(void *context, const JobReplyHead *head)
{
    RenderOutput *output = context;
    output->frames = head->frames;
    output->shows_progress = head->frames > 1 && isatty(STDERR_FILENO);
    if (is_numbered_path(output->path))
        return true;
    output->is_open = output_file_open(&output->file, output->path);
    return output->is_open || fail_to_write(output, output->path);
}

static bool write_piece(void *context, Bytes piece, int frames_done)
{
    RenderOutput *output = context;
    if (output->shows_progress)
        show_progress(output, frames_done);
    if (!output->is_open)
        return write_numbered(output, piece, frames_done - 1);
    return io_write(output->file.fd, piece) || fail_to_write(output, output->path);
}

JobSink render_output_sink(RenderOutput *output)
{
    output->start_ms = clock_ms();
    return (JobSink){.context = output, .begin = begin, .write = write_piece};
}

bool render_output_finish(RenderOutput *output, bool succeeded)
{
    if (output->shows_progress)
        fputc('\n', stderr);
    if (output->is_open && succeeded)
        return output_file_keep(&output->file) || fail_to_write(output, output->path);
    if (output->is_open)
        output_file_discard(&output->file);
    return succeeded;
}
