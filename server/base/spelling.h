// "Did you mean": the known word that is nearest to a misspelt one.
#pragma once

#include "base/common.h"

// Set `word`, and leave the rest zero.
typedef struct {
    const char *word;
    const char *best; // NULL while no candidate is near enough
    size_t distance;
} Suggestion;

void suggestion_consider(Suggestion *suggestion, const char *candidate);
