#include "trace/bounce.h"

#include "trace/lobe.h"

enum { MOST_BOUNCES = 64 };

// Light that a mirror throws onto a matte surface is blurred this much, or it would come as sparks.
#define LEAST_BOUNCED_ALPHA 0.4f
#define LEAST_SEEN_ALPHA 0.06f
// No beam counts for more than this many times white, after a bounce.
#define BRIGHTEST_BEAM 40.0f

typedef struct {
    Ray ray;
    float density;
    Float4 weight; // what is left of the light that comes along the ray when it reaches the path's start
    Float4 light;
    int bounces, crossings;
} Path;

typedef struct {
    const Look *look;
    Float4 normal;
    float glossy_chance;
    Float4 glossy;
    GlossyLobe lobe;
} Scatterer;

// The share of the light from a direction that goes to the viewer. The fourth lane is the density.
static Float4 scattered(const Scatterer *scatterer, Float4 direction)
{
    float matte = saturated(dot3(scatterer->normal, direction)) / GLM_PIf;
    if (scatterer->glossy_chance == 0)
        return with_fourth(scatterer->look->diffuse * matte, matte);
    float glossy = lobe_density(&scatterer->lobe, direction);
    return with_fourth(scatterer->look->diffuse * matte + scatterer->glossy * glossy,
                       matte + (glossy - matte) * scatterer->glossy_chance);
}

static void take_beam(Path *path, const Scenery *scenery, const Touch *touch, const Scatterer *scatterer,
                      Dice *dice)
{
    Float4 origin = touch_origin(touch);
    Beam beam = lamps_pick_beam(scenery, LAMPS_ALL, origin, touch->normal, dice);
    Float4 share = scattered(scatterer, beam.direction), light = beam.light * share * path->weight * GLM_PIf;
    if (!(largest3(light) > 0))
        return;
    if (beam.density > 0 && !beam.is_peak && beam.casts_shadow)
        light *= share_by_density(beam.density, share[3]);
    if (touch->prop->material->receives_shadow) {
        if (dot3(beam.direction, touch->face) < 0.2f && dot3(touch->normal, touch->face) < 0.99999f)
            origin += touch->face * touch_bulge(touch);
        light *= beam_passes(scenery, &beam, origin);
    }
    path->light += capped(light, BRIGHTEST_BEAM / scenery->exposure);
}

// Adds the lamps' light, and turns the path. False if it ends here.
static bool scatter(Path *path, const Scenery *scenery, const Touch *touch, const Look *look,
                    float least_alpha, Dice *dice)
{
    float glossy = mean3(look->glossy), albedo = mean3(look->diffuse) + glossy;
    if (!(albedo > 0))
        return false;
    Scatterer scatterer = {.look = look, .normal = touch->normal, .glossy_chance = glossy / albedo};
    if (glossy > 0) {
        scatterer.lobe =
            lobe_of(touch->normal, path->ray.direction, MAX(squared(look->roughness), least_alpha));
        // What bounces twice between microfacets takes their colour twice.
        scatterer.glossy = look->glossy * mix4(look->glossy, WHITE, scatterer.lobe.albedo);
    }
    if (scenery->lamps.count)
        take_beam(path, scenery, touch, &scatterer, dice);

    // One roll decides whether the path goes on, then by which lobe, and then where.
    Roll roll = dice_roll(dice);
    float survival = MIN(1.5f * largest3(path->weight * (look->diffuse + look->glossy)), 1);
    if (roll.u >= survival)
        return false;
    roll.u /= survival;
    Float4 direction;
    if (roll.u < scatterer.glossy_chance) {
        direction = lobe_direction(&scatterer.lobe, (Roll){roll.u / scatterer.glossy_chance, roll.v});
    } else {
        roll.u = MIN((roll.u - scatterer.glossy_chance) / (1 - scatterer.glossy_chance), 0.99999f);
        Axes axes = axes_around(touch->normal);
        direction = cosine_direction(&axes, roll);
    }
    Float4 share = scattered(&scatterer, direction);
    path->density = share[3];
    path->weight *= with_fourth(share, 0) / (share[3] * survival + 1e-30f);
    if (dot3(direction, touch->face) < 0)
        direction = mirrored(direction, touch->face);
    path->ray = (Ray){touch_origin(touch), direction, 0, INFINITY};
    return true;
}

float catcher_leaves(const Scenery *scenery, const Touch *touch, Dice *dice)
{
    Float4 origin = touch_origin(touch);
    float haze = surroundings_mean_haze(&scenery->surroundings);
    Axes axes = axes_around(touch->normal);
    Ray upward = {origin, cosine_direction(&axes, dice_roll(dice)), 0, INFINITY};
    Beam beam = lamps_pick_beam(scenery, LAMPS_ALL, origin, touch->normal, dice);
    float direct = beam.casts_shadow ? mean3(beam.light) * saturated(dot3(beam.direction, touch->normal)) : 0;
    float lost = haze > 0 ? haze * (1 - mean3(scenery_passes(scenery, upward))) : 0;
    lost += direct > 0 ? direct * (1 - mean3(beam_passes(scenery, &beam, origin))) : 0;
    // As on the picture: a catcher darkens by its opacity in sRGB, which is nearly the square in light.
    return 1 - lost / (haze + direct + 1e-30f) * (1 - squared(1 - touch->prop->color[3]));
}

// Whether the path goes through the surface instead of scattering on it. Weighs it for that choice.
static bool passes_through(Path *path, const Touch *touch, const Look *look, Dice *dice)
{
    if (!touch->prop->casts_shadow)
        return true;
    Float4 passes = touch_passes(touch, look);
    if (largest3(passes) == 0)
        return false;
    float chance = mean3(passes) / mean3(passes + look->diffuse + look->glossy);
    bool is_through = chance >= 1 || dice_roll_one(dice) < chance;
    path->weight *= is_through ? passes / chance : WHITE / (1 - chance);
    return is_through;
}

// Goes to the next surface that the path scatters on, and adds the light on the way. False if there is none.
static bool advance(Path *path, const Scenery *scenery, Dice *dice, Touch *touch, Look *look)
{
    if (path->bounces++ >= MOST_BOUNCES)
        return false;
    for (; path->crossings <= MOST_CROSSINGS; path->crossings++) {
        Hit hit;
        bool has_hit = rays_first_hit(scenery->scene, &path->ray, &hit);
        if (scenery->has_panels) {
            Ray stretch = path->ray;
            stretch.far = has_hit ? hit.distance : INFINITY;
            path->light += path->weight * lamps_along(scenery, &stretch, path->density, true);
        }
        if (!has_hit) {
            path->light += path->weight * surroundings_haze(&scenery->surroundings, path->ray.direction);
            return false;
        }
        *touch = touch_of(scenery, &path->ray, &hit);
        if (touch->prop->material->finish == FINISH_CATCHER) {
            path->weight *= touch->is_front ? catcher_leaves(scenery, touch, dice) : 1;
        } else {
            *look = touch_look(scenery, touch, path->ray.direction, BLURRED);
            if (largest3(look->emission) > 0)
                path->light += path->weight * look->emission *
                               share_by_density(path->density, glow_density(touch, path->ray.direction));
            if (touch->prop->is_plain || !passes_through(path, touch, look, dice))
                return true;
        }
        ray_pass(&path->ray, touch);
    }
    return false;
}

static bool is_matte(const Look *look)
{
    return look->roughness > 0.7f || mean3(look->glossy) < 0.15f;
}

static Float4 follow(Path *path, const Scenery *scenery, Dice *dice)
{
    Touch touch;
    Look look;
    while (advance(path, scenery, dice, &touch, &look)) {
        Float4 cached;
        if (scenery->light_cache && is_matte(&look) &&
            light_cache_find(scenery->light_cache, &touch, &cached))
            return path->light + path->weight * (look.diffuse + look.glossy) * cached;
        if (!scatter(path, scenery, &touch, &look, LEAST_BOUNCED_ALPHA, dice))
            break;
    }
    return path->light;
}

Float4 bounce_gather(const Scenery *scenery, Ray ray, float density, Dice *dice)
{
    return follow(&(Path){.ray = ray, .density = density, .weight = WHITE}, scenery, dice);
}

Float4 bounce_off(const Scenery *scenery, const Touch *touch, const Look *look, Float4 direction, Dice *dice)
{
    Path path = {.ray.direction = direction, .weight = WHITE};
    return scatter(&path, scenery, touch, look, LEAST_SEEN_ALPHA, dice) ? follow(&path, scenery, dice)
                                                                        : path.light;
}

void bounce_walk(const Scenery *scenery, Ray ray, Dice *dice, Reading readings[WALK_READINGS])
{
    static const Look white = {.diffuse = {1, 1, 1}, .roughness = 1};
    Path path = {.ray = ray, .density = 1, .weight = WHITE};
    Float4 shares[WALK_READINGS]; // of each reading, that reaches the one before
    int count = 0;
    Touch touch;
    Look look;
    while (count < WALK_READINGS && advance(&path, scenery, dice, &touch, &look)) {
        bool is_read = is_matte(&look);
        if (is_read) {
            if (count)
                readings[count - 1].light = path.light;
            shares[count] = path.weight * (look.diffuse + look.glossy);
            readings[count++] =
                (Reading){touch_origin(&touch), touch.face, BLACK, touch.hit.id, touch.hit.distance};
            path.light = BLACK;
            path.weight = WHITE;
        }
        if (!scatter(&path, scenery, &touch, is_read ? &white : &look, LEAST_BOUNCED_ALPHA, dice))
            break;
    }
    if (count)
        readings[count - 1].light = count == WALK_READINGS ? follow(&path, scenery, dice) : path.light;
    for (int i = count - 1; i > 0; i--)
        readings[i - 1].light += shares[i] * readings[i].light;
}
