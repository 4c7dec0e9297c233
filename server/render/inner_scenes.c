#include "render/inner_scenes.h"

#include <string.h>

#include "gpu/mesh_buffer.h"
#include "render/frame.h"
#include "render/resources/textures.h"
#include "world/model_images.h"

// Of an outermost frame and all the scenes within it.
typedef struct {
    Gpu *gpu;
    FrameContext *context;
    double instances, triangles, inner_pixels;
    bool has_inner;
} Family;

// It shares no interned values with the outer frame, so it looks up each of its files itself.
typedef struct {
    Family *family;
    FrameContext context;
    Arena arena;
    Interner values;
    Frame *frame;
    Stream outer_stream;
} InnerFrame;

// The renderer reports some errors at fixed places, such as "/objects".
static void move_errors_inside(Problem *problem, size_t first, const char *scene)
{
    for (ProblemError *error = problem->errors.items + first;
         error < problem->errors.items + problem->errors.count; error++)
        if (error->pointer && strncmp(error->pointer, scene, strlen(scene)) != 0)
            error->pointer = arena_printf(&problem->arena, "%s%s", scene, error->pointer);
}

static void end_scene(void *planned)
{
    InnerFrame *inner = planned;
    inner->family->context->effect_passes += inner->context.effect_passes;
    stream_take_back(inner->family->gpu, inner->outer_stream);
    interner_free(&inner->values);
    arena_free(&inner->arena);
}

static void *plan_scene(void *renderer, const Scene *scene, vec2s *size)
{
    Family *family = renderer;
    Problem *problem = family->context->problem;
    if (!model_images_finish(family->context, texture_take_texels))
        return NULL;
    InnerFrame *inner = ARENA_NEW(family->context->arena, InnerFrame, 1);
    *inner = (InnerFrame){
        .family = family, .context = *family->context, .outer_stream = stream_set_aside(family->gpu)};
    inner->context.arena = &inner->arena;
    inner->context.values = &inner->values;
    inner->context.effect_passes = 0;
    family->has_inner = true;
    size_t earlier_errors = problem->errors.count;
    inner->frame = frame_plan(family->gpu, &inner->context, scene);
    if (inner->frame) {
        const View *view = &frame_world(inner->frame)->view;
        *size = (vec2s){{(float)view->width, (float)view->height}};
        family->inner_pixels += (double)view->width * view->height;
        if (limit_allows(LIMIT_IMAGE_PIXELS, family->inner_pixels,
                         (Place){problem, scene->origin.pointer, "all inner scenes together"}))
            return inner;
    }
    if (problem->errors.count > earlier_errors)
        move_errors_inside(problem, earlier_errors, scene->origin.pointer);
    end_scene(inner);
    return NULL;
}

static bool draw_scene(void *planned, Image *image)
{
    InnerFrame *inner = planned;
    return frame_draw(inner->frame, PASS_COLOR, &inner->arena, image);
}

const DrawingContext *drawing_for_frame(Gpu *gpu, FrameContext *context)
{
    Family family = {.gpu = gpu, .context = context};
    DrawingContext drawing = {.assets = context->assets,
                              .cache = context->cache,
                              .problem = context->problem,
                              .renderer = arena_copy(context->arena, &family, sizeof family),
                              .plan_scene = plan_scene,
                              .draw_scene = draw_scene,
                              .end_scene = end_scene};
    return arena_copy(context->arena, &drawing, sizeof drawing);
}

bool scenes_share_limits(const DrawingContext *drawing, const World *world)
{
    Family *family = drawing->renderer;
    if (!family->has_inner)
        return true;
    family->instances += (double)world->items.count;
    for (size_t i = 0; i < world->items.count; i++)
        family->triangles += ceil((double)world->items.items[i].geometry->mesh->index_count / 3);
    Place place = {drawing->problem, "/objects", "all scenes together"};
    return limit_allows(LIMIT_INSTANCES, family->instances, place) &&
           limit_allows(LIMIT_TRIANGLES, family->triangles, place);
}
