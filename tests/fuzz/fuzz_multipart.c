// The input is a Content-Type, a newline, and the body.
#include <string.h>

#include "assets/multipart.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const uint8_t *newline = memchr(data, '\n', size);
    if (!newline)
        return 0;
    Arena arena = {0};
    const char *content_type = arena_copy(&arena, data, (size_t)(newline - data));
    // A copy of its own, so that a read before its start is caught too.
    size_t body_size = size - (size_t)(newline + 1 - data);
    uint8_t *body = memcpy(allocated(malloc(MAX(body_size, 1))), newline + 1, body_size);

    Problem problem = {0};
    PartList parts = {0};
    if (multipart_applies(content_type, (Bytes){body, body_size})) {
        bool is_read = multipart_parse(content_type, (Bytes){body, body_size}, &arena, &parts, &problem);
        FUZZ_EXPECT(is_read == (problem.error_total == 0));
    }
    const uint8_t *covered = body;
    for (size_t i = 0; i < parts.count; i++) {
        const RequestPart *part = &parts.items[i];
        FUZZ_EXPECT(part->bytes.data > covered && strlen(part->field_name) + strlen(part->file_name) < size);
        covered = part->bytes.data + part->bytes.size;
        FUZZ_EXPECT(covered < body + body_size);
    }
    free(body);
    problem_free(&problem);
    arena_free(&arena);
    return 0;
}
