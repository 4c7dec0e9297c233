#include "world/part.h"

#include <cglm/struct/mat4.h>

#include "world/displacement.h"

static bool has_animated_dissolve(const Scene *scene, const MaterialSource *source)
{
    for (size_t i = 0; i < COUNT_OF(source->layers); i++)
        if (source->layers[i] && scene_animates(scene, &source->layers[i]->dissolve.amount))
            return true;
    return false;
}

bool part_resolve(FrameContext *context, const PartSetting *setting, MaterialSource source, Part *part)
{
    part->material = material_resolve(context, &source, &part->color);
    if (!part->material)
        return false;
    part->is_dissolved = part->material->has_dissolve && part->material->dissolve.amount >= 1;
    part->may_reappear = part->is_dissolved && has_animated_dissolve(setting->scene, &source);
    if (!setting->has_translucent_instance)
        return true;
    source.is_translucent = true;
    part->translucent_material = material_resolve(context, &source, &part->color);
    return part->translucent_material;
}

bool part_displace(FrameContext *context, Part *part)
{
    const MaterialHooks *hooks = part->material->hooks;
    if (!hooks || !hooks->code->displaces)
        return true;
    const Geometry *displaced = geometry_displaced(context, part->geometry, &part->transform.matrix, hooks);
    if (!displaced)
        return false;
    part->geometry = displaced;
    part->transform = (PreciseMatrix){.matrix = GLMS_MAT4_IDENTITY_INIT};
    return true;
}
