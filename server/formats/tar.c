#include "formats/tar.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK_SIZE = 512 };

typedef struct {
    char name[100], mode[8], user[8], group[8], size[12], time[12], checksum[8], type;
    char link[100], magic[6], version[2], unused[247];
} Header;

_Static_assert(sizeof(Header) == BLOCK_SIZE, "a tar header is one block");

static const uint8_t zeros[2 * BLOCK_SIZE];

void tar_append_file(Buffer *archive, const char *name, Bytes content)
{
    Header header = {.mode = "0000644",
                     .user = "0000000",
                     .group = "0000000",
                     .time = "00000000000",
                     .type = '0',
                     .magic = "ustar",
                     .version = {'0', '0'}};
    snprintf(header.name, sizeof header.name, "%s", name);
    snprintf(header.size, sizeof header.size, "%011zo", content.size & 077777777777);
    memset(header.checksum, ' ', sizeof header.checksum);
    unsigned sum = 0;
    for (size_t i = 0; i < sizeof header; i++)
        sum += ((const uint8_t *)&header)[i];
    snprintf(header.checksum, sizeof header.checksum, "%06o", sum & 0777777);

    buffer_append(archive, &header, sizeof header);
    buffer_append(archive, content.data, content.size);
    buffer_append(archive, zeros, -content.size % BLOCK_SIZE);
}

void tar_append_end(Buffer *archive)
{
    buffer_append(archive, zeros, sizeof zeros);
}

bool tar_take_file(Bytes *archive, TarFile *file)
{
    Header header;
    if (archive->size < sizeof header)
        return false;
    memcpy(&header, archive->data, sizeof header);
    if (memcmp(header.magic, "ustar", sizeof header.magic) != 0)
        return false;
    header.name[sizeof header.name - 1] = header.size[sizeof header.size - 1] = 0;
    memcpy(file->name, header.name, sizeof file->name);
    size_t left = archive->size - sizeof header, size = strtoull(header.size, NULL, 8);
    file->content = (Bytes){archive->data + sizeof header, MIN(size, left)};
    size_t taken = MIN(roundup(file->content.size, BLOCK_SIZE), left);
    *archive = (Bytes){file->content.data + taken, left - taken};
    return true;
}
