// What blitd needs to know of a user's GLSL before the compiler sees it, and of the compiler's log after.
#pragma once

#include "base/arena.h"

bool glsl_is_identifier(const char *text);

// Whether the identifier occurs in what glsl_embeddable() gave.
bool glsl_mentions(const char *source, const char *identifier);

// The source with the same lines, but fit to follow other code: without a byte-order mark or a `#version`
// line, and with "\n" for every line end. Comments are blanked, since compilers differ on what those may
// hold.
char *glsl_embeddable(Arena *arena, const char *source);

typedef struct {
    int line; // 0 if the message has no place
    const char *text;
} GlslError;

typedef LIST_OF(GlslError) GlslErrorList;

// The errors of a log in Mesa's, NVIDIA's or glslang's form, without its warnings. Never empty.
GlslErrorList glsl_errors(Arena *arena, const char *log);
