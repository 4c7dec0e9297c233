#include "render/draw/surface_programs.h"

#include "base/limit.h"

typedef struct {
    SurfaceKey key;
    ProgramSource source;
    const Program *program;
    bool is_wanted;
} SurfaceProgram;

ProgramSource surface_source(const SurfaceKey *key, Arena *arena)
{
    Buffer defines = {0};
    for (size_t i = 0; i < COUNT_OF(key->pass.defines); i++)
        buffer_append_text(&defines, key->pass.defines[i] ? key->pass.defines[i] : "");
    material_key_write(&key->material, &defines);
    ProgramSource source = {.vertex = "surface/surface.vert",
                            .fragment = key->pass.fragment,
                            .defines = arena_copy(arena, defines.data, defines.size),
                            .generated = key->pass.generated,
                            .verbatim = key->material.hooks ? key->material.hooks->text : NULL};
    buffer_free(&defines);
    return source;
}

static SurfaceProgram *find(const Stage *stage, const SurfaceKey *key)
{
    SurfaceProgram *found = INTERN(stage->context->values, SurfaceProgram, key);
    if (!found->source.fragment)
        found->source = surface_source(key, stage->context->arena);
    return found;
}

const Program *surface_program(const Stage *stage, const SurfaceKey *key)
{
    SurfaceProgram *found = find(stage, key);
    if (!found->program)
        found->program = program_get(stage->gpu, &found->source);
    return found->program;
}

void programs_want(const Stage *stage, const ProgramSource *source, double cost, WantedPrograms *wanted)
{
    typedef struct {
        Digest key;
        ProgramSource source;
    } WantedProgram;
    Digest key = program_key(source);
    WantedProgram *program = INTERN(stage->context->values, WantedProgram, &key);
    if (program->source.fragment)
        return;
    program->source = *source;
    *LIST_PUSH(stage->context->arena, &wanted->sources) = &program->source;
    wanted->cost += cost;
}

// The largest shader that is allowed takes about as long to compile as ten of our own.
static double hook_cost(const HookCode *hooks)
{
    return hooks ? 10 * user_glsl_size(hooks->glsl) / (double)limits[LIMIT_SHADER_SIZE].value : 0;
}

void programs_want_surface(const Stage *stage, const SurfaceKey *key, double cost, WantedPrograms *wanted)
{
    SurfaceProgram *found = find(stage, key);
    if (!found->is_wanted)
        programs_want(stage, &found->source, cost + hook_cost(key->material.hooks), wanted);
    found->is_wanted = true;
}

bool programs_compile(const Stage *stage, const WantedPrograms *wanted)
{
    Problem *problem = stage->context->problem;
    if (!limit_allows(LIMIT_PROGRAMS, ceil(wanted->cost), (Place){problem, "/objects", NULL}))
        return false;
    for (size_t i = 0; i < wanted->sources.count; i++)
        program_get(stage->gpu, wanted->sources.items[i]);
    return gpu_check(stage->gpu, problem);
}
