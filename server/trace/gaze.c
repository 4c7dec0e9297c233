#include "trace/gaze.h"

#include "trace/bounce.h"
#include "trace/lobe.h"

enum { MOST_DEPTH = 16 };

#define LEAST_WEIGHT 0.03f // for a ray of its own

bool refracted(Float4 direction, Float4 normal, float ratio, Float4 *onward)
{
    float cosine = -dot3(direction, normal), onward_squared = 1 - squared(ratio) * (1 - squared(cosine));
    *onward = unit3(direction * ratio + normal * (ratio * cosine - sqrtf(MAX(onward_squared, 0))));
    return onward_squared > 0;
}

static void add_exact(Seen *seen, Float4 light)
{
    seen->light += light;
    seen->sketch += light;
}

// Glass shows the backdrop where it bends a ray a little, and the environment where it turns one aside. That
// gives it its outline on white.
static void escape(const Scenery *scenery, const Gaze *gaze, Seen *seen)
{
    float clear = gaze->sees_only_objects
                      ? 1
                      : saturated(2 * dot3(gaze->ray.direction, gaze->backdrop_direction) - 0.6f);
    seen->light[3] += clear * mean3(gaze->weight);
    if (clear < 1) {
        SkyLight sky = surroundings_sharp(&scenery->surroundings, gaze->ray.direction);
        add_exact(seen, (sky.haze + sky.peak * share_by_density(gaze->density, sky.density)) * gaze->weight *
                            (1 - clear));
    }
}

// A ray that leaves a surface on its near side, or on its far one.
static Gaze turned(const Gaze *gaze, const Touch *touch, Float4 direction, Float4 share, float side)
{
    if (dot3(direction, touch->face) * side < 0)
        direction = mirrored(direction, touch->face);
    Gaze next = *gaze;
    next.ray = (Ray){touch->position + touch->face * (touch->clearance * side), direction, 0, INFINITY};
    next.weight *= share;
    next.width += gaze->widening * touch->hit.distance;
    next.density = INFINITY;
    next.depth++;
    return next;
}

// Bends the part that enters a volume or leaves it, and takes that part from the look.
static void cross_volume(const Scenery *scenery, const Gaze *gaze, const Touch *touch, Look *look, Dice *dice,
                         Seen *seen)
{
    const Material *material = &touch->prop->material->material;
    GlossyLobe lobe = lobe_of(touch->normal, gaze->ray.direction, squared(look->roughness));
    Float4 facet = lobe_facet(&lobe, dice_roll(dice)), onward;
    float ior = MAX(material->ior, 1);
    bool crosses = refracted(gaze->ray.direction, facet, touch->is_front ? 1 / ior : ior, &onward);
    // Normals that smooth a coarse mesh can trap a ray in a thin wall that its triangles would let it leave.
    if (!crosses && dot3(touch->normal, touch->face) < 0.99f)
        crosses = refracted(gaze->ray.direction, facet = touch->face, ior, &onward);
    if (!touch->is_front) {
        // The colour was taken on the way in, and Fresnel's angle is the one in the air.
        float head_on = squared((ior - 1) / (ior + 1));
        float reflected = head_on + (1 - head_on) * schlick(crosses ? saturated(-dot3(onward, facet)) : 0);
        *look = (Look){.glossy = WHITE * reflected, .glass = WHITE * (1 - reflected)};
    }
    Gaze next = turned(gaze, touch, onward, look->glass, -1);
    next.medium = touch->is_front ? material : NULL;
    gaze_follow(scenery, next, dice, seen);
    look->glass = BLACK;
}

static void reflect_sharply(const Scenery *scenery, const Gaze *gaze, const Touch *touch, Look *look,
                            Dice *dice, Seen *seen)
{
    GlossyLobe lobe = lobe_of(touch->normal, gaze->ray.direction, squared(look->roughness));
    Gaze next = turned(gaze, touch, lobe_direction(&lobe, dice_roll(dice)), look->glossy, 1);
    if (!gaze->medium) {
        next.backdrop_direction = BLACK;
        next.sees_only_objects = false;
    }
    gaze_follow(scenery, next, dice, seen);
    look->glossy = BLACK;
}

static void shade(const Scenery *scenery, const Gaze *gaze, const Touch *touch, const Look *look, Dice *dice,
                  Seen *seen)
{
    Float4 albedo = (look->diffuse + look->glossy) * gaze->weight;
    float chance = MIN(5 * largest3(albedo), 1);
    seen->sketch += albedo * gaze->sketch_light;
    seen->sketch[3] += mean3(gaze->weight) * (1 - mean3(look->through)) * MIN(20 * largest3(albedo), 1) *
                       (1 + 0.5f * dot3(touch->normal, (Float4){0.27f, 0.8f, -0.53f}));
    if (chance > 0 && (chance == 1 || dice_roll_one(dice) < chance))
        seen->light += bounce_off(scenery, touch, look, gaze->ray.direction, dice) * gaze->weight / chance;
}

// Returns the share that goes straight on.
static Float4 meet(const Scenery *scenery, const Gaze *gaze, const Touch *touch, Dice *dice, Seen *seen)
{
    const PropMaterial *material = touch->prop->material;
    if (material->finish == FINISH_UNSEEN)
        return WHITE;
    if (material->finish == FINISH_CATCHER)
        return WHITE *
               (touch->is_front && !gaze->sees_only_objects ? catcher_leaves(scenery, touch, dice) : 1);
    Look look =
        touch_look(scenery, touch, gaze->ray.direction, gaze->width + gaze->widening * touch->hit.distance);
    float share = share_by_density(gaze->density, glow_density(touch, gaze->ray.direction));
    add_exact(seen, (look.emission * share + look.shown / scenery->exposure) * gaze->weight);
    if (material->finish == FINISH_UNLIT)
        return look.through;
    if (material->material.thickness > 0 && largest3(look.glass) > 0)
        cross_volume(scenery, gaze, touch, &look, dice, seen);
    if (look.roughness < SHARP_ROUGHNESS && largest3(look.glossy * gaze->weight) > LEAST_WEIGHT)
        reflect_sharply(scenery, gaze, touch, &look, dice, seen);
    shade(scenery, gaze, touch, &look, dice, seen);
    return look.through + look.glass;
}

void gaze_follow(const Scenery *scenery, Gaze gaze, Dice *dice, Seen *seen)
{
    for (int crossings = 0;
         crossings <= MOST_CROSSINGS && gaze.depth < MOST_DEPTH && largest3(gaze.weight) > LEAST_WEIGHT / 10;
         crossings++) {
        Hit hit;
        bool has_hit = rays_first_hit(scenery->scene, &gaze.ray, &hit);
        Ray stretch = gaze.ray;
        stretch.far = has_hit ? hit.distance : INFINITY;
        if (!gaze.sees_only_objects)
            add_exact(seen, lamps_along(scenery, &stretch, gaze.density, false) * gaze.weight);
        if (!has_hit) {
            escape(scenery, &gaze, seen);
            return;
        }
        if (gaze.medium)
            gaze.weight *= absorbed_over(gaze.medium, hit.distance - gaze.ray.near);
        Touch touch = touch_of(scenery, &gaze.ray, &hit);
        Float4 onward = meet(scenery, &gaze, &touch, dice, seen);
        gaze.weight *= onward;
        gaze.depth += mean3(onward) < 1; // a hole, or what is unseen, starts no rays and so takes no depth
        ray_pass(&gaze.ray, &touch);
    }
    // A ray that is still bouncing about in glass would get out somewhere.
    if (gaze.medium) {
        gaze.ray.direction = dot3(gaze.backdrop_direction, gaze.backdrop_direction) > 0
                                 ? gaze.backdrop_direction
                                 : gaze.ray.direction;
        escape(scenery, &gaze, seen);
    }
}
