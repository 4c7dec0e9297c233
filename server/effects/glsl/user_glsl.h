// A user's GLSL, made fit to stand inside a shader of blitd's.
//
// GLSL leaves unset variables and indices out of range undefined, and a driver then hands out whatever its
// memory held, which may be another client's picture. As in WebGL, the source is rewritten so that it has
// neither: variables start at zero and indices are clamped, whatever the driver. Its macros are expanded and
// its names get a prefix, so nothing in it can clash with the code around it.
#pragma once

#include "base/field.h"

// The shader around it calls the user's `effect` as `user_effect`.
#define USER_PREFIX "user_"

typedef struct {
    const char *source;
    // The structures, uniforms and functions that the shader around it offers, as declarations with no
    // directives and no bodies.
    // That shader must declare the same before the user's text. The user's own names hide these.
    const char *interface;
    UserUniformList uniforms; // which the user's text declares
    Place place;              // of the source
} UserSource;

typedef struct UserGlsl UserGlsl;

// NULL, with the reason at the source's place, if it is wrong or over LIMIT_SHADER_SIZE. The compiler may
// still find errors in what passes.
UserGlsl *user_glsl_read(Arena *arena, const UserSource *source);

typedef struct {
    bool occurs;
    bool is_vec4; // as far as the tokens beside it show
} NameUse;

// How a name is used in what the preprocessor leaves of a source: for choosing what to declare.
NameUse user_source_use(const char *source, const char *name);

bool user_glsl_defines(const UserGlsl *glsl, const char *function);

// Whether it uses a keyword, a name of the interface, or what user_glsl_name() gave.
bool user_glsl_uses(const UserGlsl *glsl, const char *name);

// What it counts toward LIMIT_SHADER_SIZE.
double user_glsl_size(const UserGlsl *glsl);

// The text for the compiler. It ends with `void blitd_start()`, which zeroes large global variables and must
// be called once, before any of the user's functions. With a `function`, it has only that one and those that
// it calls, so that what only a fragment shader may do stays out of a vertex shader.
const char *user_glsl_text(UserGlsl *glsl, const char *function);

// Reports the errors of a compiler's log, by the lines and names that the user wrote.
void user_glsl_explain(const UserGlsl *glsl, const char *compiler_log);

// What the compiler knows one of the user's names by.
const char *user_glsl_name(Arena *arena, const char *name);
