// Bytes to text and back (RFC 4648).
#pragma once

#include "base/buffer.h"

// Appends the standard form, padded.
void base64_append(Buffer *text, Bytes bytes);

// Appends the bytes of the standard or the URL form. Padding may be left out and white space is skipped.
// Appends nothing if the text is not base64.
bool base64_decode(const char *text, size_t length, Buffer *bytes);
