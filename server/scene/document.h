// Reads any JSON document by a field table.
#pragma once

#include "base/field.h"

// The struct of `table`, in the arena. NULL, with every error in `problem`, if the document is wrong.
void *document_read(Bytes json, const FieldTable *table, Arena *arena, Problem *problem);
