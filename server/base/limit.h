// The limits on what one request may ask for. They are set once, from flags, as a process starts.
#pragma once

#include "base/problem.h"

#define KIB (UINT64_C(1) << 10)
#define MIB (UINT64_C(1) << 20)
#define GIB (UINT64_C(1) << 30)

// id, flag, default, unit, what it bounds
// clang-format off
#define LIMIT_TABLE(X) \
    X(BODY,          "max-body",           256 * MIB, "bytes",     "the request body") \
    X(PARTS,         "max-parts",          4096,      "parts",     "a multipart body") \
    X(JSON,          "max-json",           32 * MIB,  "bytes",     "a JSON document") \
    X(JSON_DEPTH,    "max-json-depth",     64,        "levels",    "the nesting of JSON") \
    X(IMAGE_SIDE,    "max-image-side",     16384,     "pixels",    "the side of an image") \
    X(IMAGE_PIXELS,  "max-image-pixels",   64000000,  "pixels",    "the area of an image") \
    X(DECODED,       "max-decoded",        2 * GIB,   "bytes",     "a request's decoded assets") \
    X(CACHE,         "max-cache",          512 * MIB, "bytes",     "a worker's cache between requests") \
    X(INSTANCES,     "max-instances",      1000000,   "instances", "a frame's objects and instances") \
    X(TRIANGLES,     "max-triangles",      20000000,  "triangles", "a frame's geometry") \
    X(NODE_DEPTH,    "max-node-depth",     1024,      "levels",    "the nesting of a model's nodes") \
    X(LIGHTS,        "max-lights",         64,        "lights",    "a frame's lighting") \
    X(SHADOW_MAPS,   "max-shadow-maps",    16,        "lights",    "a frame's shadow-casting lighting") \
    X(MIRRORS,       "max-mirrors",        8,         "mirrors",   "the planes and roughnesses of reflecting catchers in raster light") \
    X(PROGRAMS,      "max-programs",       100,       "programs",  "the shader programs that a frame's kinds of material need") \
    X(LABELS,        "max-labels",         20000,     "labels",    "a request's labels") \
    X(TEXT,          "max-text",           10 * KIB,  "bytes",     "a text") \
    X(SCENE_DEPTH,   "max-scene-depth",    4,         "levels",    "the nesting of scenes as pictures") \
    X(TRACED,        "max-traced",         100000000, "pixels",    "a frame's traced pixels, times its quality and shadows") \
    X(DECALS,        "max-decals",         1024,      "decals",    "the list of decals") \
    X(EFFECTS,       "max-effects",        64,        "effects",   "the effect stack") \
    X(BLUR_ROUNDS,   "max-blur-iterations", 64,       "iterations", "a blur") \
    X(SHADER_SOURCE, "max-shader-source",  64 * KIB,  "bytes",     "a shader's source") \
    X(SHADER_SIZE,   "max-shader-size",    200000,    "tokens",    "a shader with its macros, calls and arrays written out") \
    X(SHADER_PASSES, "max-shader-passes",  1 * GIB,   "bytes",     "the passes that a shader holds at once") \
    X(EFFECT_WORK,   "max-effect-work",    4000000000, "samples",  "the work of a frame's effects") \
    X(FRAMES,        "max-frames",         1800,      "frames",    "a sequence") \
    X(REPLY,         "max-reply",          1 * GIB,   "bytes",     "the reply") \
    X(FOG_CELLS,     "max-fog-resolution", 4096,      "cells",     "the side of a fog-of-war grid") \
    X(VIEWERS,       "max-viewers",        4096,      "viewers",   "the viewers with their trails") \
    X(SIGHT_WORK,    "max-sight-work",     4000000000, "operations", "a frame's or a step's fog of war") \
    X(FOG_HISTORY,   "max-fog-history",    4 * GIB,   "cells",     "the steps that a fog map keeps") \
    X(SHAPE_POINTS,  "max-shape-points",   100000,    "points",    "a request's 2D shapes") \
    X(DATA,          "max-data",           20 * GIB,  "bytes",     "the data folder") \
    X(FOG_MAPS,      "max-fog-maps",       10000,     "maps",      "the store of fog maps")
// clang-format on

typedef enum {
#define LIMIT_ID(id, ...) LIMIT_##id,
    LIMIT_TABLE(LIMIT_ID)
#undef LIMIT_ID
        LIMIT_COUNT
} LimitId;

typedef struct {
    const char *flag; // without its dashes
    uint64_t value;
    const char *unit;
    const char *subject;
    bool is_given; // by a flag or its twin
} Limit;

extern Limit limits[LIMIT_COUNT];

// Whether `amount` is within the limit. If not, reports a 422 that names the limit and its flag.
// The amount is a double so that products of a file's claims cannot overflow.
bool limit_allows(LimitId id, double amount, Place place);

// The same for both of an image's limits.
bool limit_allows_image(double width, double height, Place place);
