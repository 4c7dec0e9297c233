#include "base/base64.h"

#include <string.h>

#include <nettle/base64.h>

void base64_append(Buffer *text, Bytes bytes)
{
    size_t length = BASE64_ENCODE_RAW_LENGTH(bytes.size);
    base64_encode_raw((char *)buffer_reserve(text, length), bytes.size, bytes.data);
    buffer_commit(text, length);
}

bool base64_decode(const char *text, size_t length, Buffer *bytes)
{
    struct base64_decode_ctx context;
    if (memchr(text, '-', length) || memchr(text, '_', length))
        base64url_decode_init(&context);
    else
        base64_decode_init(&context);
    size_t size;
    uint8_t *out = buffer_reserve(bytes, BASE64_DECODE_LENGTH(length));
    // Nettle's final check would demand the padding. Without it, only a lone last digit is wrong.
    bool is_valid = base64_decode_update(&context, &size, out, length, text) && context.bits < 6;
    buffer_commit(bytes, is_valid ? size : 0);
    return is_valid;
}
