#include "job/engine.h"

#include <malloc.h>
#include <stdlib.h>

#include "formats/file_type.h"
#include "gpu/device.h"
#include "job/fog_map_job.h"
#include "job/inspect_job.h"

Engine *engine_start(const EngineOptions *options, Problem *problem)
{
    // Each frame frees some megabytes that the next needs again. The kernel would make it fault them in anew.
    mallopt(M_TRIM_THRESHOLD, 64 * MIB);
    mallopt(M_MMAP_THRESHOLD, 32 * MIB);
    // malloc_trim() leaves the end of a thread's own heap, where a decoder has worked.
    mallopt(M_ARENA_MAX, 1);
    Arena arena = {0};
    Gpu *gpu =
        gpu_open(device_for_worker(options->device, options->worker, &arena), options->require_gpu, problem);
    arena_free(&arena);
    if (!gpu)
        return NULL;
    Engine *engine = allocated(malloc(sizeof *engine));
    *engine = (Engine){.gpu = gpu, .allow_shaders = options->allow_shaders};
    return engine;
}

const char *engine_renderer_name(const Engine *engine)
{
    return engine->gpu->renderer_name;
}

void engine_rest(Engine *engine)
{
    cache_trim(&engine->last_frame, 0);
    gpu_rest(engine->gpu);
    malloc_trim(0);
}

void engine_stop(Engine *engine)
{
    cache_trim(&engine->cache, 0); // its entries hold GL objects
    cache_trim(&engine->last_frame, 0);
    gpu_close(engine->gpu);
    free(engine);
}

bool job_stores(JobKind kind)
{
    return kind == JOB_FOG_MAP_PUT || kind == JOB_FOG_MAP_STEP || kind == JOB_FOG_MAP_DELETE;
}

bool job_report_progress(const Job *job, int frames_done, int frames)
{
    return !job->sink->progress || job->sink->progress(job->sink->context, frames_done, frames);
}

bool job_with_frame(Job *job, Scene *scene, int number, FrameUse *use, void *context)
{
    Engine *engine = job->engine;
    Arena arena = {0};
    Interner values = {0};
    FrameContext render = {
        .cache = &engine->cache,
        .last_frame = &engine->last_frame,
        .assets = job->assets,
        .arena = &arena,
        .values = &values,
        .problem = job->problem,
        .will_draw = job->request->kind == JOB_RENDER,
        .most_side = engine->gpu->max_texture_size,
        .allow_shaders = engine->allow_shaders,
    };
    double start = clock_ms();
    scene_set_time(scene, scene_frame_time(scene, number));
    Frame *frame = frame_plan(engine->gpu, &render, scene);
    job->stats->assets_ms += clock_ms() - start;
    bool is_done = frame && (!use || use(job, frame, context));
    job->stats->effect_passes += render.effect_passes;
    size_t budget = gpu_end_frame(engine->gpu) ? limits[LIMIT_CACHE].value : 0;
    interner_free(&values);
    arena_free(&arena);
    cache_trim(&engine->cache, budget);
    cache_trim(&engine->last_frame, MIN(engine->last_frame.round_size, budget));
    return is_done;
}

static Scene *read_scene(Job *job)
{
    const JobRequest *request = job->request;
    if (request->scene)
        return scene_read_tree(request->scene, &job->arena, job->problem);
    FileType type = file_type_of(request->json);
    if (type.kind == FILE_UNKNOWN || type.kind == FILE_JSON || type.kind == FILE_OTHER)
        return scene_read(request->json, &job->arena, job->problem);
    problem_fail(job->problem, STATUS_BAD_REQUEST,
                 "this is %s, not a scene's JSON; send it beside a scene that names it, as in "
                 "curl -F scene=@scene.json -F file=@FILE",
                 type.name);
    return NULL;
}

static bool run_scene_job(Job *job)
{
    const JobRequest *request = job->request;
    double start = clock_ms();
    Scene *scene = read_scene(job);
    job->stats->parse_ms = clock_ms() - start;
    return scene && (request->kind == JOB_RENDER ? job_render(job, scene) : job_validate(job, scene));
}

bool job_run(Engine *engine, const JobRequest *request, const JobSink *sink, JobStats *stats,
             Problem *problem)
{
    Cache *cache = &engine->cache;
    const Gpu *gpu = engine->gpu;
    JobStats before = {.cache_hits = cache->hits,
                       .cache_misses = cache->misses,
                       .cache_bytes = cache->size,
                       .programs_compiled = gpu->programs_compiled,
                       .targets_created = gpu->targets_created};
    *stats = (JobStats){0};
    Job job = {.engine = engine,
               .request = request,
               .sink = sink,
               .stats = stats,
               .problem = problem,
               .assets = assets_open(&request->sources, cache)};
    bool is_done = request->kind == JOB_RENDER || request->kind == JOB_VALIDATE ? run_scene_job(&job)
                   : request->kind == JOB_INSPECT
                       ? inspect_job_run(request, job.assets, &job.arena, sink, problem)
                       : fog_map_job_run(request, job.assets, &job.arena, sink, problem);
    if (!is_done && problem->error_total == 0)
        problem_fail(problem, STATUS_INTERNAL, "the reply could not be written");
    assets_close(job.assets);
    arena_free(&job.arena);
    cache_trim(cache, limits[LIMIT_CACHE].value);

    stats->cache_hits = cache->hits - before.cache_hits;
    stats->cache_misses = cache->misses - before.cache_misses;
    stats->cache_bytes = cache->size;
    stats->programs_compiled = gpu->programs_compiled - before.programs_compiled;
    stats->targets_created = gpu->targets_created - before.targets_created;
    if (stats->programs_compiled || stats->cache_bytes != before.cache_bytes)
        malloc_trim(0); // compiling and decoding leave large holes that frames have no use for
    return is_done;
}
