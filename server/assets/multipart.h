// The files of a multipart/form-data body (RFC 7578).
#pragma once

#include "assets/assets.h"

typedef LIST_OF(RequestPart) PartList;

// Whether to read the body as parts. JSON is JSON even if its Content-Type says otherwise.
bool multipart_applies(const char *content_type, Bytes body);

// The parts point into `body`. Anything malformed or cut short is a 400.
bool multipart_parse(const char *content_type, Bytes body, Arena *arena, PartList *parts, Problem *problem);
