#include "render/frame.h"

#include "render/draw/hooks.h"
#include "render/inner_scenes.h"
#include "render/labels.h"
#include "render/readback.h"
#include "render/resources/textures.h"
#include "render/schedule.h"
#include "sight/pictures.h"
#include "world/annotations.h"
#include "world/model_images.h"

struct Frame {
    Stage stage;
    Plans plans;
    Schedule schedule;
    Target *downloading;
    Image ids; // once read, since two passes may want them
};

// The fog map is the world's own, and needs no pass.
static const ProductSet PRODUCT_OF_PASS[PASS_COUNT] = {
    [PASS_COLOR] = PRODUCT(OUTPUT_COLOR),     [PASS_DEPTH] = PRODUCT(OUTPUT_DEPTH),
    [PASS_NORMAL] = PRODUCT(OUTPUT_NORMALS),  [PASS_ID] = PRODUCT(OUTPUT_IDS),
    [PASS_ANNOTATIONS] = PRODUCT(OUTPUT_IDS),
};

// A larger frame's targets would add too much to the images that are being decoded.
#define MOST_REHEARSED_PIXELS 4.2e6

// llvmpipe makes a program's machine code only at its first draw. Draws that paint nothing get that done
// while the images are still being decoded.
static void rehearse(const Frame *frame)
{
    FrameContext *context = frame->stage.context;
    uint64_t effect_passes = context->effect_passes;
    Schedule schedule = frame->schedule;
    frame->stage.gpu->is_rehearsing = true;
    target_release(schedule_make(&schedule, PRODUCT(OUTPUT_COLOR)));
    frame->stage.gpu->is_rehearsing = false;
    context->effect_passes = effect_passes;
}

// All that needs no texels of a model.
static Frame *plan_passes(Gpu *gpu, FrameContext *context, const Scene *scene, size_t earlier_errors)
{
    const World *world = world_build(context, scene);
    if (!world || (scene->lighting == LIGHTING_TRACED && !model_images_finish(context, NULL)))
        return NULL;
    bool has_time = model_images_start(context);
    uint64_t programs = gpu->programs_compiled;
    Frame *frame = ARENA_NEW(context->arena, Frame, 1);
    frame->stage = stage_upload(gpu, context, world);
    if (!plans_make(&frame->stage, &frame->plans) || context->problem->error_total > earlier_errors ||
        !scenes_share_limits(context->drawing, world))
        return NULL;
    ProductSet wanted = 0;
    for (size_t i = 0; i < scene->output.pass.count; i++)
        wanted |= PRODUCT_OF_PASS[scene->output.pass.items[i]];
    if (!schedule_passes(&frame->plans, wanted, &frame->schedule))
        return NULL;
    if (has_time && gpu->is_software && gpu->programs_compiled > programs && context->will_draw &&
        wanted == PRODUCT(OUTPUT_COLOR) &&
        (double)world->view.width * world->view.height <= MOST_REHEARSED_PIXELS)
        rehearse(frame);
    return frame;
}

Frame *frame_plan(Gpu *gpu, FrameContext *context, const Scene *scene)
{
    size_t earlier_errors = context->problem->error_total;
    if (!context->drawing) {
        context->late_images = late_images_new(context->arena);
        context->drawing = drawing_for_frame(gpu, context);
    }
    context->renderer = gpu;
    context->displace = hooks_displace;
    Frame *frame = plan_passes(gpu, context, scene, earlier_errors);
    return model_images_finish(context, texture_take_texels) && frame && labels_settle(&frame->stage) ? frame
                                                                                                      : NULL;
}

const World *frame_world(const Frame *frame)
{
    return frame->stage.world;
}

const EffectPlan *frame_effect_plan(const Frame *frame, const Effect *effect)
{
    return chain_plan_of(frame->plans.chain, effect);
}

static bool finish_reading(Frame *frame, Target *target)
{
    target_release(target);
    return gpu_check(frame->stage.gpu, frame->stage.context->problem);
}

bool frame_draw_metres(Frame *frame, FloatImage *depth)
{
    Target *target = schedule_make(&frame->schedule, PRODUCT_OF_PASS[PASS_DEPTH]);
    *depth = read_depth(target, frame->stage.context->arena);
    return finish_reading(frame, target);
}

static bool draw_depth_levels(Frame *frame, Arena *arena, Image *image)
{
    FrameContext *context = frame->stage.context;
    float scale = frame->stage.world->scene->output.depth_scale, farthest;
    FloatImage depth;
    if (!frame_draw_metres(frame, &depth))
        return false;
    *image = depth_as_levels(&depth, scale, arena, &farthest);
    if (farthest * scale > UINT16_MAX + 0.5f)
        place_warn((Place){.problem = context->problem, .subject = "/output/depth_scale"},
                   "the depth pass saturates beyond %g m; lower this, or set \"depth_format\" to get floats",
                   UINT16_MAX / scale);
    return true;
}

static bool draw_ids(Frame *frame)
{
    if (frame->ids.pixels)
        return true;
    Target *target = schedule_make(&frame->schedule, PRODUCT_OF_PASS[PASS_ID]);
    frame->ids = read_ids(frame->stage.gpu, target, frame->stage.context->arena);
    return finish_reading(frame, target);
}

static bool copy_ids(Frame *frame, Arena *arena, Image *image)
{
    if (!draw_ids(frame))
        return false;
    *image = frame->ids;
    image->pixels = arena_copy(arena, image->pixels, sizeof(uint16_t) * image->width * image->height);
    return true;
}

bool frame_annotate(Frame *frame, Buffer *json)
{
    if (!draw_ids(frame))
        return false;
    annotations_write(frame->stage.world, &frame->ids, json);
    return true;
}

void frame_start_drawing(Frame *frame, Pass pass)
{
    if (frame->downloading || (pass != PASS_COLOR && pass != PASS_NORMAL))
        return;
    Target *target = frame->downloading = schedule_make(&frame->schedule, PRODUCT_OF_PASS[pass]);
    size_t bytes = (size_t)target->shape.width * target->shape.height * 4;
    if (bytes >= LARGE_TARGET_BYTES)
        targets_leave_room(frame->stage.gpu, bytes);
    download_start(frame->stage.gpu, target);
}

bool frame_draw(Frame *frame, Pass pass, Arena *arena, Image *image)
{
    if (pass == PASS_FOG_MAP) {
        *image = fog_map_picture(&frame->stage.world->fog_of_war->layers.items[0].map, arena);
        return true;
    }
    if (pass == PASS_DEPTH)
        return draw_depth_levels(frame, arena, image);
    if (pass == PASS_ID)
        return copy_ids(frame, arena, image);
    frame_start_drawing(frame, pass);
    Target *target = frame->downloading;
    frame->downloading = NULL;
    *image = read_rgba(frame->stage.gpu, target, arena);
    if (pass == PASS_COLOR)
        labels_paint(frame->stage.world->labels, image);
    return finish_reading(frame, target);
}
