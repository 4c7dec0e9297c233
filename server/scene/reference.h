// The reference manual, as Markdown, from the field tables.
#pragma once

#include "base/buffer.h"

void reference_write_scene(Buffer *text);
void reference_write_effects(Buffer *text);
