#include "render/effects/pictures.h"

#include <stdlib.h>
#include <string.h>

#include "effects/mask.h"
#include "render/effects/scaled_stage.h"
#include "render/effects/uniforms.h"
#include "render/resources/lut_textures.h"
#include "render/resources/textures.h"
#include "render/shadow/shadows.h"

static bool is_cube(const Picture *picture)
{
    return picture->kind == PICTURE_CUBE_CURVES || picture->kind == PICTURE_CUBE_LATTICE;
}

// Fills in the size as well. After the first time, the asset is in the cache.
static GLuint asset_texture(FrameContext *context, Picture *picture)
{
    if (is_cube(picture)) {
        const LutTextures *cube = lut_textures(context, picture->asset);
        if (!cube)
            return 0;
        const LutTexture *table = picture->kind == PICTURE_CUBE_CURVES ? &cube->curves : &cube->lattice;
        picture->grid.width = table->size;
        picture->domain_min = table->min;
        picture->domain_max = table->max;
        return table->name;
    }
    const Bitmap *bitmap = picture->kind == PICTURE_DATA
                               ? bitmap_of_asset(context, picture->asset, BITMAP_NUMBERS)
                               : bitmap_shown(context, picture->asset,
                                              picture->kind == PICTURE_PHOTO ? BITMAP_PHOTO : BITMAP_COLOR,
                                              (Showing){picture->shown_size, FIT_STRETCH});
    if (!bitmap)
        return 0;
    picture->grid.width = bitmap->width;
    picture->grid.height = bitmap->height;
    return texture_of_bitmap(bitmap);
}

void picture_load(void *stage, Picture *picture)
{
    picture->texture = asset_texture(((const Stage *)stage)->context, picture);
}

static void count_readers(const PictureSet *set, const EffectPass *pass)
{
    for (size_t i = 0; pass && i < pass->inputs.count; i++)
        set->slots[pass->inputs.items[i].picture->index].readers++;
}

PictureSet pictures_open(const ChainFrame *frame, const EffectPlan *plan, GLuint input)
{
    PictureSet set = {frame, plan,
                      ARENA_NEW(frame->stage->context->arena, PictureSlot, plan->pictures.count)};
    for (size_t i = 0; i < plan->pictures.count; i++) {
        const Picture *picture = plan->pictures.items[i];
        set.slots[i].texture = picture_is_input(picture) ? input : picture->texture;
    }
    for (size_t i = 0; i < plan->passes.count; i++)
        count_readers(&set, plan->passes.items[i]);
    count_readers(&set, plan->apply);
    count_readers(&set, plan->mask);
    return set;
}

static Target *draw_shapes(Gpu *gpu, const Picture *picture)
{
    TargetShape shape = {.width = picture->grid.width, .height = picture->grid.height, .color = GL_R8};
    uint8_t *cover = allocated(calloc(shape.height, shape.width));
    mask_draw_shapes(picture->shapes, picture->feather, shape.width, shape.height, cover);
    Target *target = target_upload(gpu, shape, GL_RED, GL_UNSIGNED_BYTE, cover);
    free(cover);
    return target;
}

// What to draw of the objects for a picture. It wants nothing if the picture is made otherwise.
static GeometryRequest objects_request(const ChainFrame *frame, const Picture *picture)
{
    PictureKind kind = picture->kind;
    bool is_fine = kind == PICTURE_FINE_DEPTH, is_in_focus = kind == PICTURE_DEPTH_IN_FOCUS;
    return (GeometryRequest){
        .wants = {[GEOMETRY_DEPTH] = is_fine || is_in_focus,
                  [GEOMETRY_NORMALS] = is_fine,
                  [GEOMETRY_IDS] = is_fine || kind == PICTURE_OBJECT_IDS,
                  [GEOMETRY_SHARE] = kind == PICTURE_OBJECTS || kind == PICTURE_OBJECTS_UNCOVERED},
        .names = name_set(picture->objects, frame->stage->context->arena),
        .ignores_walls = kind == PICTURE_OBJECTS_UNCOVERED,
        .sees_through_glass = is_in_focus,
        .sees_catchers = is_in_focus,
        .for_effects = frame->surface_effects};
}

static bool wants_any(const GeometryRequest *request)
{
    return memchr(request->wants, true, sizeof request->wants);
}

void pictures_want_programs(const ChainFrame *frame, const EffectPlan *plan, WantedPrograms *wanted)
{
    for (size_t i = 0; i < plan->pictures.count; i++) {
        GeometryRequest request = objects_request(frame, plan->pictures.items[i]);
        if (wants_any(&request))
            geometry_want_programs(frame->stage, &request, wanted);
    }
}

static void hold(PictureSlot *slot, Target *target)
{
    slot->target = target;
    slot->texture = target->color;
    slot->is_made = true;
}

// Pictures that come from one draw follow each other in the plan.
static void draw_objects(const ChainFrame *frame, const Picture *picture, const GeometryRequest *request,
                         PictureSlot *slots)
{
    int fineness = picture->grid.width / frame->stage->world->view.width;
    Target *drawn[GEOMETRY_KINDS];
    geometry_draw(stage_finer(frame->stage, fineness), request, drawn);
    for (int kind = 0; kind < GEOMETRY_KINDS; kind++)
        if (drawn[kind])
            hold(slots++, drawn[kind]);
}

static void make_air_shadow(const Stage *stage, const Picture *picture, PictureSlot *slot)
{
    AirShadow shadow = shadows_draw_air(stage, picture->distance);
    slot->target = shadow.map;
    slot->texture = shadow.map ? shadow.map->depth : 0;
    // With no map, every point is put beside it, where all is lit.
    slot->matrix = shadow.map ? shadow.matrix : (mat4s){.m30 = -1, .m33 = 1};
}

// The input, an asset or an earlier pass's result is there already.
static void make_picture(const ChainFrame *frame, const Picture *picture, PictureSlot *slot)
{
    GeometryRequest request = objects_request(frame, picture);
    if (picture->kind == PICTURE_DEPTH || picture->kind == PICTURE_NORMALS)
        slot->texture = (picture->kind == PICTURE_DEPTH ? frame->depth : frame->normals)->color;
    else if (picture->kind == PICTURE_AIR_SHADOW)
        make_air_shadow(frame->stage, picture, slot);
    else if (picture->kind == PICTURE_SHAPES)
        hold(slot, draw_shapes(frame->stage->gpu, picture));
    else if (wants_any(&request))
        draw_objects(frame, picture, &request, slot);
}

void pictures_prepare(const PictureSet *set, const EffectPass *pass)
{
    for (size_t i = 0; i < pass->inputs.count; i++) {
        const Picture *picture = pass->inputs.items[i].picture;
        PictureSlot *slot = &set->slots[picture->index];
        if (!slot->is_made)
            make_picture(set->frame, picture, slot);
        slot->is_made = true;
    }
}

// From the frame's uv to the picture's: a scale and an offset.
static vec4s picture_map(const View *view, PictureGrid grid)
{
    float width = grid.width * grid.texel.x, height = grid.height * grid.texel.y;
    return (vec4s){
        {view->width / width, view->height / height, -grid.corner.x / width, -grid.corner.y / height}};
}

static Sampler sampler_of(const PassInput *input)
{
    PictureKind kind = input->picture->kind;
    if (input->picture->repeats)
        return (Sampler){WRAP_REPEAT, WRAP_REPEAT, false, false,
                         kind == PICTURE_TEXTURE ? MIPMAP_LINEAR : MIPMAP_NONE};
    return input->is_unfiltered || is_cube(input->picture) || kind == PICTURE_DEPTH ? SAMPLER_NEAREST
                                                                                    : SAMPLER_LINEAR;
}

static bool pass_filters_floats(const EffectPass *pass)
{
    for (size_t i = 0; pass && i < pass->inputs.count; i++)
        if (pass->inputs.items[i].picture->is_exact && !sampler_of(&pass->inputs.items[i]).magnify_nearest)
            return true;
    return false;
}

bool pictures_filter_floats(const EffectPlan *plan)
{
    bool filters = pass_filters_floats(plan->apply);
    for (size_t i = 0; i < plan->passes.count; i++)
        filters |= pass_filters_floats(plan->passes.items[i]);
    return filters;
}

void pictures_add_uniforms(const PictureSet *set, const EffectPass *pass, const char *prefix,
                           Uniforms *uniforms)
{
    for (const PassInput *input = pass->inputs.items; input < pass->inputs.items + pass->inputs.count;
         input++) {
        const Picture *picture = input->picture;
        const PictureSlot *slot = &set->slots[picture->index];
        uniform_texture(uniforms, uniform_name(prefix, input->name, "").text, slot->texture,
                        sampler_of(input));
        if (picture->kind == PICTURE_AIR_SHADOW)
            uniform_mat4(uniforms, uniform_name(prefix, input->name, "_matrix").text, &slot->matrix);
        else if (*prefix && !is_cube(picture)) // a user's names are their own
            uniform_vec4(uniforms, uniform_name(prefix, input->name, "_map").text,
                         picture_map(&set->frame->stage->world->view, picture->grid));
    }
}

void pictures_finish(const PictureSet *set, const EffectPass *pass)
{
    for (size_t i = 0; i < pass->inputs.count; i++) {
        PictureSlot *slot = &set->slots[pass->inputs.items[i].picture->index];
        if (--slot->readers == 0)
            target_release(slot->target);
    }
}

Target *pictures_result(const PictureSet *set, const EffectPass *pass)
{
    const Picture *result = pass->result;
    static const GLenum formats[2][3] = {{GL_R16F, GL_RG16F, GL_RGBA16F}, {GL_R32F, GL_RG32F, GL_RGBA32F}};
    TargetShape shape = {.width = result->grid.width,
                         .height = result->grid.height,
                         .color = result->is_integer ? GL_RGBA32UI
                                                     : formats[result->is_exact][result->channels / 2]};
    PictureSlot *slot = &set->slots[result->index];
    if (!slot->target)
        hold(slot, target_acquire(set->frame->stage->gpu, shape));
    return slot->target;
}
