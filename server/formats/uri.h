// `data:` URIs (RFC 2397) and percent-encoding.
#pragma once

#include "base/problem.h"

bool uri_is_data(const char *uri);

// Whether the text starts like `https:` or `file:`. A Windows drive letter is no scheme.
bool uri_has_scheme(const char *uri);

// The content of a `data:` URI, base64 or percent-encoded. Its media type is not consulted.
bool uri_decode_data(const char *uri, Arena *arena, Bytes *content, Place place);

// Turns each %XX into its byte; any other '%' stays. A zero byte follows the result, and %00 puts one in it.
Bytes uri_unescape(const char *text, Arena *arena);
