#include "effects/mask.h"

#include "effects/filters.h"

// A blurred edge runs from 1% to 99% over this many sigmas. The shader cuts off the tails beyond.
#define FEATHER_SIGMAS 4.65f
#define FEATHER_TAIL 0.01f

// Shapes know their distance to the edge and feather themselves. An image and objects are blurred instead.
static const Picture *plan_pictures(EffectPlan *plan, const EffectMask *mask)
{
    const Picture *objects = NULL;
    if (mask->objects.count)
        objects =
            plan_picture(plan, (Picture){.kind = PICTURE_OBJECTS, .channels = 1, .objects = mask->objects});
    if (!mask->image.reference)
        return objects;

    Box2d frame = {.max = {{plan->scene->width, plan->scene->height}}};
    const Picture *image = plan_placed_photo(plan, mask->image, frame);
    EffectPass *unite = plan_pass(plan, "unite", plan_grid(plan, 1));
    unite->library = "mask_union";
    unite->result->channels = 1;
    pass_read_texels(unite, "image", image);
    pass_switch(unite, "has_objects", objects != NULL);
    if (objects)
        pass_read_texels(unite, "objects", objects);
    return unite->result;
}

void mask_plan(EffectPlan *plan, const EffectMask *mask)
{
    EffectPass *pass = plan->mask;
    pass->library = "mask";
    plan_check_objects(plan, mask->objects, key_place(&mask->origin, "objects", plan->problem));

    const Picture *pictures = plan_pictures(plan, mask);
    if (pictures) {
        bool is_soft = GIVEN(mask, feather); // a value alone never changes the passes
        pass_read(pass, "pictures",
                  is_soft ? plan_gaussian(plan, pictures, mask->feather / FEATHER_SIGMAS) : pictures);
        pass_float(pass, "tail", mask->feather > 0 ? FEATHER_TAIL : 0);
    }
    if (mask->shapes.count) {
        Picture shapes = {.kind = PICTURE_SHAPES, .shapes = mask->shapes, .feather = mask->feather};
        pass_read_texels(pass, "shapes", plan_picture(plan, shapes));
    }
    pass_switch(pass, "has_pictures", pictures != NULL);
    pass_switch(pass, "has_shapes", mask->shapes.count > 0);
    pass_switch(pass, "invert", mask->invert);
}
