#include "cli/output_file.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static Path unfinished;

static void remove_unfinished(int signal_number)
{
    unlink(unfinished.text);
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

static void remove_on_interrupt(const Path *temporary)
{
    unfinished = *temporary;
    static const int interrupts[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < COUNT_OF(interrupts); i++)
        if (signal(interrupts[i], remove_unfinished) == SIG_IGN)
            signal(interrupts[i], SIG_IGN);
}

static bool is_standard_output(const struct stat *file)
{
    struct stat output;
    return fstat(STDOUT_FILENO, &output) == 0 && output.st_dev == file->st_dev &&
           output.st_ino == file->st_ino;
}

bool output_file_open(OutputFile *file, const char *path)
{
    *file = (OutputFile){0};
    struct stat existing;
    bool exists = stat(path, &existing) == 0;
    if (strcmp(path, "-") == 0 || (exists && is_standard_output(&existing))) {
        file->fd = dup(STDOUT_FILENO);
    } else if (exists && (!S_ISREG(existing.st_mode) || existing.st_nlink == 0)) {
        file->fd = open(path, O_WRONLY | O_TRUNC | O_CLOEXEC);
    } else {
        if (!realpath(path, file->path.text)) // a link keeps pointing at the picture
            file->path = path_printf("%s", path);
        file->temporary = path_printf("%s.%ld.part", file->path.text, (long)getpid());
        remove_on_interrupt(&file->temporary);
        file->fd = open(file->temporary.text, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC,
                        exists ? existing.st_mode & ACCESSPERMS : DEFFILEMODE);
    }
    return file->fd >= 0;
}

static void remove_temporary(const OutputFile *file)
{
    int cause = errno;
    if (file->temporary.text[0])
        unlink(file->temporary.text);
    errno = cause;
}

bool output_file_keep(OutputFile *file)
{
    if (close(file->fd) == 0 &&
        (!file->temporary.text[0] || rename(file->temporary.text, file->path.text) == 0))
        return true;
    remove_temporary(file);
    return false;
}

void output_file_discard(OutputFile *file)
{
    close(file->fd);
    remove_temporary(file);
}
