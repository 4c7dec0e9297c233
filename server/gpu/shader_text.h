// Puts a shader's whole text together from the embedded files.
#pragma once

#include "gpu/program.h"

// Appends the version and precision lines, the defines, and `file` with its includes in place.
void shader_text(const ProgramSource *source, const char *file, Buffer *text);
