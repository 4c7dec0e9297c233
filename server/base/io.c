#include "base/io.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/sendfile.h>
#include <unistd.h>

// Whether one call moved any bytes. The end of a file counts as EIO.
static bool progressed(ssize_t count)
{
    if (count == 0)
        errno = EIO;
    return count > 0;
}

bool io_write(int fd, Bytes bytes)
{
    for (size_t done = 0; done < bytes.size;) {
        ssize_t count = TEMP_FAILURE_RETRY(write(fd, bytes.data + done, bytes.size - done));
        if (!progressed(count))
            return false;
        done += (size_t)count;
    }
    return true;
}

bool io_read(int fd, void *data, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = TEMP_FAILURE_RETRY(read(fd, (uint8_t *)data + done, size - done));
        if (!progressed(count))
            return false;
        done += (size_t)count;
    }
    return true;
}

bool io_copy(int fd, int source, uint64_t size)
{
    for (off_t done = 0; (uint64_t)done < size;)
        if (!progressed(TEMP_FAILURE_RETRY(sendfile(fd, source, &done, size - (uint64_t)done))))
            return false;
    return true;
}

bool io_read_text(const char *path, char *text, size_t capacity)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    ssize_t count = read(fd, text, capacity - 1);
    close(fd);
    text[MAX(count, 0)] = 0;
    return count >= 0;
}
