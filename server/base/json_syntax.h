// The grammar of RFC 8259, checked ahead of cJSON, which accepts too much and explains too little.
#pragma once

#include "base/common.h"

typedef struct {
    const char *cause; // NULL if the text is JSON
    size_t offset;     // of the byte at fault
    size_t depth;      // the deepest nesting that was reached
} JsonSyntax;

// Gives up, with no cause, as soon as the nesting is deeper than `max_depth`.
JsonSyntax json_check_syntax(Bytes text, size_t max_depth);
