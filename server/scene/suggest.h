// What to say about a word that is not among the known ones. Lists of names end with NULL.
#pragma once

#include "base/arena.h"

// The name that was most likely meant, or NULL if none is close.
const char *nearest_name(const char *word, const char *const *names);

// `did you mean "x"?`, or else `expected "x", "y" or "z"`.
const char *suggest(Arena *arena, const char *word, const char *const *names);

// `"x", "y" or "z"`: the names whose bits are set in `chosen`, and all that come after the 32nd.
const char *list_names(Arena *arena, const char *const *names, unsigned chosen);
#define ALL_NAMES (~0u)
