#include "render/labels.h"

#include "render/draw/geometry_pass.h"
#include "render/readback.h"
#include "world/labels.h"

static bool hide_occluded(const Stage *stage)
{
    GeometryRequest request = {.wants[GEOMETRY_DEPTH] = true, .sees_through_glass = true};
    WantedPrograms programs = {0};
    geometry_want_programs(stage, &request, &programs);
    if (!programs_compile(stage, &programs))
        return false;
    Target *pictures[GEOMETRY_KINDS];
    geometry_draw(stage, &request, pictures);

    Arena scratch = {0};
    FloatImage depth = read_depth(pictures[GEOMETRY_DEPTH], &scratch);
    target_release(pictures[GEOMETRY_DEPTH]);
    labels_hide_occluded(stage->world->labels, &stage->world->view, depth.values);
    arena_free(&scratch);
    return gpu_check(stage->gpu, stage->context->problem);
}

bool labels_settle(const Stage *stage)
{
    const World *world = stage->world;
    if (labels_need_depth(world->labels) && !hide_occluded(stage))
        return false;
    labels_arrange(world->labels, world->view.width, world->view.height, stage->context->arena);
    return true;
}
