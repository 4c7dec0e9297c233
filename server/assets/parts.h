// Looks up the files of a multipart request by name.
#pragma once

#include "assets/assets.h"

// By field name, then by file name. NULL if there is none.
const RequestPart *part_named(const AssetSources *sources, const char *name);

// The parts whose names, without their folders, equal that of `name`. Gives the first and counts them all.
size_t parts_with_base_name(const AssetSources *sources, const char *name, const RequestPart **first);

// Appends the first few names, quoted, for a message.
void parts_describe(const AssetSources *sources, Buffer *text);
