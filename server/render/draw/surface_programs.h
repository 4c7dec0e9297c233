// The programs that draw items. A key is a plain struct, and its text is put together once a frame.
#pragma once

#include "render/draw/stage.h"

// A pass's part of a program. Texts count by their address, so a pass makes each once a frame.
typedef struct {
    const char *fragment;    // the file
    const char *generated;   // or NULL
    const char *defines[10]; // any may be NULL
} PassShader;

enum { ROLE_DEFINES = 0, PHOTO_CUT_DEFINES = 9 }; // places in `defines` that others fill in

typedef struct {
    PassShader pass;
    MaterialKey material;
} SurfaceKey;

ProgramSource surface_source(const SurfaceKey *key, Arena *arena);

// NULL if it is more than the device can hold: see program_get().
const Program *surface_program(const Stage *stage, const SurfaceKey *key);

// The programs that a frame may need. They are counted and compiled before anything is drawn, and for items
// out of view too, so that a scene is refused at once or not at all, and a moving camera compiles nothing.
typedef struct {
    LIST_OF(const ProgramSource *) sources;
    double cost; // in programs of a plain lit material
} WantedPrograms;

void programs_want_surface(const Stage *stage, const SurfaceKey *key, double cost, WantedPrograms *wanted);
void programs_want(const Stage *stage, const ProgramSource *source, double cost, WantedPrograms *wanted);

// False, with the reason in the context's problem, if they are over the limit or too much for the device.
bool programs_compile(const Stage *stage, const WantedPrograms *wanted);

// The cost of a program that takes no light.
#define SMALL_PROGRAM_COST 0.2
