#include "render/chain/pictures.h"

#include <stdlib.h>

#include "effects/mask.h"
#include "gpu/program.h"
#include "render/chain/cube_textures.h"
#include "render/chain/uniforms.h"
#include "render/queries.h"
#include "render/textures.h"

static bool is_cube(const Picture *picture)
{
    return picture->kind == PICTURE_CUBE_CURVES || picture->kind == PICTURE_CUBE_LATTICE;
}

// Fills in the size as well. After the first time, the asset is in the cache.
static GLuint asset_texture(RenderContext *context, Picture *picture)
{
    if (is_cube(picture)) {
        const CubeTextures *cube = cube_textures(context, picture->asset);
        if (!cube)
            return 0;
        const CubeTexture *table = picture->kind == PICTURE_CUBE_CURVES ? &cube->curves : &cube->lattice;
        picture->grid.width = table->size;
        picture->domain_min = table->min;
        picture->domain_max = table->max;
        return table->name;
    }
    TextureKind kind = picture->kind == PICTURE_PHOTO ? TEXTURE_PHOTO : TEXTURE_COLOR;
    const Texture *texture = texture_of_asset(context, picture->asset, kind);
    if (!texture)
        return 0;
    picture->grid.width = texture->width;
    picture->grid.height = texture->height;
    return texture->name;
}

void picture_load(void *frame, Picture *picture)
{
    picture->texture = asset_texture(((Frame *)frame)->context, picture);
}

static void count_readers(const PictureSet *set, const EffectPass *pass)
{
    for (size_t i = 0; pass && i < pass->inputs.count; i++)
        set->slots[pass->inputs.items[i].picture->index].readers++;
}

PictureSet pictures_open(Frame *frame, const EffectPlan *plan, GLuint input)
{
    PictureSet set = {frame, plan, ARENA_NEW(frame->context->arena, PictureSlot, plan->pictures.count)};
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

static void make_air_shadow(Frame *frame, const Picture *picture, PictureSlot *slot)
{
    AirShadow shadow = frame_air_shadow(frame, picture->distance);
    slot->texture = shadow.depth;
    // With no map, every point is put beside it, where all is lit.
    slot->matrix = shadow.depth ? shadow.matrix : (mat4s){.m30 = -1, .m33 = 1};
}

static void make_picture(Frame *frame, const Picture *picture, PictureSlot *slot)
{
    switch (picture->kind) {
    case PICTURE_DEPTH:
        slot->texture = frame_depth_texture(frame);
        break;
    case PICTURE_NORMALS:
        slot->texture = frame_normal_texture(frame);
        break;
    case PICTURE_OBJECTS:
        slot->target = frame_draw_objects(frame, picture->objects, OBJECTS_VISIBLE);
        break;
    case PICTURE_OBJECTS_UNCOVERED:
        slot->target = frame_draw_objects(frame, picture->objects, OBJECTS_THROUGH_WALLS);
        break;
    case PICTURE_OBJECT_IDS:
        slot->target = frame_draw_objects(frame, picture->objects, OBJECTS_IDS);
        break;
    case PICTURE_SHAPES:
        slot->target = draw_shapes(frame->context->gpu, picture);
        break;
    case PICTURE_AIR_SHADOW:
        make_air_shadow(frame, picture, slot);
        break;
    default:
        break; // the input, an asset or an earlier pass's result is there already
    }
    if (slot->target)
        slot->texture = slot->target->color;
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

static void bind_input(const PictureSet *set, PassInput input, const char *prefix)
{
    Gpu *gpu = set->frame->context->gpu;
    const PictureSlot *slot = &set->slots[input.picture->index];
    UniformName name = uniform_name(prefix, input.name, "");
    switch (input.picture->kind) {
    case PICTURE_AIR_SHADOW:
        uniform_shadow_texture(gpu, name.text, slot->texture);
        uniform_mat4(uniform_name(prefix, input.name, "_matrix").text, &slot->matrix);
        break;
    case PICTURE_CUBE_LATTICE:
        uniform_texture_of_kind(gpu, name.text, GL_TEXTURE_3D, slot->texture, SAMPLER_NEAREST);
        break;
    case PICTURE_CUBE_CURVES:
    case PICTURE_DEPTH:
        uniform_texture(gpu, name.text, slot->texture, SAMPLER_NEAREST);
        break;
    case PICTURE_TEXTURE:
        uniform_texture(gpu, name.text, slot->texture,
                        (Sampler){WRAP_REPEAT, WRAP_REPEAT, false, false, MIPMAP_LINEAR});
        break;
    default:
        uniform_texture(gpu, name.text, slot->texture, SAMPLER_LINEAR);
        if (*prefix) // a user's names are their own
            uniform_vec4(uniform_name(prefix, input.name, "_map").text,
                         picture_map(&set->frame->view, input.picture->grid));
    }
}

void pictures_bind(const PictureSet *set, const EffectPass *pass, const char *prefix)
{
    for (size_t i = 0; i < pass->inputs.count; i++)
        bind_input(set, pass->inputs.items[i], prefix);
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
    TargetShape shape = {.width = result->grid.width,
                         .height = result->grid.height,
                         .color = result->is_grey ? GL_R16F : GL_RGBA16F};
    PictureSlot *slot = &set->slots[result->index];
    slot->target = target_acquire(set->frame->context->gpu, shape);
    slot->texture = slot->target->color;
    return slot->target;
}
