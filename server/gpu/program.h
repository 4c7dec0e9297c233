// Shader programs, compiled once for each structure and never for a uniform's value.
#pragma once

#include "gpu/gpu.h"

// Files are named relative to shaders/. They carry no #version or precision line, and may
// `#include "common/color.glsl"`; a file is included once.
// Our own fragment shaders can test `#ifdef SOFTWARE_RENDERER`.
typedef struct {
    const char *vertex; // NULL: common/fullscreen.vert, which gives `in vec2 v_uv`
    const char *fragment;
    const char *defines;   // lines that go before both files, or NULL
    const char *generated; // the text for `#include <generated>`, or NULL; it may include files
    const char *verbatim;  // a user's text for `#include <verbatim>`, untouched, or NULL
    bool is_es_300;        // in place of GLSL ES 3.10
} ProgramSource;

// A uniform that a program reads.
typedef struct {
    const char *name; // without the [0] of an array
    GLenum type;
    GLint location;
    int length; // of an array; else 0
    int unit;   // of a sampler; 0 for anything else
    bool is_read_by_vertex_shader;
} ProgramInput;

int program_input_numbers(const ProgramInput *input); // 0 for a sampler

// An array of more numbers is never forwarded (see shader_text.h). A shorter one is fast only where its index
// is a constant.
enum { LONGEST_FORWARDED_ARRAY = 104 };

typedef struct {
    GLuint name;
    const char *label;
    LIST_OF(ProgramInput) inputs;
    bool has_users_code; // which may declare uniforms that nobody sets
    Arena arena;
} Program;

// Changes whenever the program's text does.
Digest program_key(const ProgramSource *source);

// Finds or compiles a program, which lasts for the frame. If it is more than the device can hold, returns
// NULL and leaves the reason for gpu_check().
const Program *program_get(Gpu *gpu, const ProgramSource *source);

// The same for a user's code, whose errors go to `log` in the compiler's words.
const Program *program_try(Gpu *gpu, const ProgramSource *source, Buffer *log);

// What a program counts for in the cache. The driver does not say; llvmpipe's take about this much.
enum { PROGRAM_SIZE = 1 << 20 };
