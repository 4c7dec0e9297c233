// One request's bytes to one reply's bytes. Workers and `blitd render` both run this.
#pragma once

#include "assets/assets.h"
#include "base/json.h"

typedef enum {
    JOB_RENDER,
    JOB_VALIDATE,
    JOB_INSPECT,
    JOB_FOG_MAP_PUT,
    JOB_FOG_MAP_STEP,
    JOB_FOG_MAP_GET,
    JOB_FOG_MAP_DELETE,
} JobKind;

// Whether it changes the data folder. Any other job can be stopped and run again.
bool job_stores(JobKind kind);

typedef struct {
    JobKind kind;
    Bytes json;
    AssetSources sources;
    const char *map_name;  // of a fog map, unchecked
    bool create_only;      // If-None-Match: *
    bool is_for_comparing; // a film comes as an APNG, whose frames are exact, and a stream as a tar
    // For callers in the same process:
    const cJSON *scene; // already parsed, in place of `json`
    bool loose_frames;  // each piece is one frame's image file, whatever the sequence's container
} JobRequest;

typedef struct {
    Status status;
    const char *media_type;
    int frames;   // of a sequence; 0 for anything else
    bool is_live; // each piece should reach the client as soon as it is written
} JobReplyHead;

// Where a reply goes: `begin` once, as soon as the head is known, and then `write` for each piece.
// A sequence is written frame by frame. Each returns false to stop the job.
typedef struct {
    void *context;
    bool (*begin)(void *context, const JobReplyHead *head);
    bool (*write)(void *context, Bytes piece, int frames_done);
    // Optional. Tells of work on a sequence that has nothing to write yet.
    bool (*progress)(void *context, int frames_done, int frames);
} JobSink;

// Of one job, but for `cache_bytes`, which is what the engine holds after it.
typedef struct {
    double parse_ms, assets_ms, draw_ms, encode_ms;
    uint64_t cache_hits, cache_misses, cache_bytes;
    uint64_t programs_compiled, targets_created, effect_passes;
} JobStats;

typedef struct {
    const char *device; // NULL: the best one
    int worker;         // its number, which picks one of several like GPUs
    bool require_gpu;
    bool allow_shaders; // users' own
} EngineOptions;

// A GL context with its caches. One a process, used from one thread.
typedef struct Engine Engine;

// NULL, with the package or device that is missing in `problem`, if there is no usable renderer.
Engine *engine_start(const EngineOptions *options, Problem *problem);
const char *engine_renderer_name(const Engine *engine);
void engine_rest(Engine *engine); // gives back memory that the last frame did not need
void engine_stop(Engine *engine);

// On failure `problem` says why, and whatever the sink took is void, unless it was live: then the job has
// ended the stream with a problem part. Warnings are in `problem` either way.
bool job_run(Engine *engine, const JobRequest *request, const JobSink *sink, JobStats *stats,
             Problem *problem);

// Appends the part that ends a live stream which has failed.
void job_stream_fail(const Problem *problem, Buffer *stream);
