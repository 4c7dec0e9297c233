// `background`, `environment` and `lights`.
#include "base/components.h"
#include "scene/tables.h"

static const char *const fit_names[] = {"cover", "contain", "stretch", NULL};

static const Field ground_fields[] = {
    {FIELD(SceneGround, height, FIELD_NUMBER), .fallback = "1.6", ABOVE(0, 1e6), .unit = "metres",
     .help = "How high above the ground the panorama was taken."},
    {FIELD(SceneGround, radius, FIELD_NUMBER), .fallback = "30", ABOVE(0, 1e6), .unit = "metres",
     .help = "How far from that place its walls and its sky stand."},
};

static void check_ground(const void *object, Problem *problem)
{
    const SceneGround *ground = object;
    if (ground->radius <= ground->height)
        place_fail(AT(ground, radius), "must be above \"height\", which is %g", ground->height);
}

static const FieldTable ground_table = {
    .name = "ground",
    .help = "Lays the panorama's lower half on y = 0, as seen from above the origin.",
    FIELDS(SceneGround, ground_fields),
    .check = check_ground,
};

static const Field depth_fields[] = {
    {FIELD(SceneDepth, image, FIELD_ASSET), .required = true,
     .help =
         "A grey picture of any size, usually a 16-bit PNG, that covers the upright photo. 0 is unknown."},
    {FIELD(SceneDepth, scale, FIELD_NUMBER), .fallback = "1000", ABOVE(0, 1e9),
     .help = "Its levels for each metre of view depth."},
};

static const FieldTable depth_table = {
    .name = "photo_depth",
    .help = "How far away the things in a photo are.",
    FIELDS(SceneDepth, depth_fields),
};

static const Field background_fields[] = {
    {FIELD(SceneBackground, color, FIELD_COLOR), .fallback = "\"transparent\"",
     .help = "A plain colour. With an image, it shows beside and through it."},
    {FIELD(SceneBackground, image, FIELD_PICTURE),
     .help = "A picture. A photo is shown upright by its EXIF orientation."},
    {FIELD(SceneBackground, fit, FIELD_ENUM), .fallback = "\"cover\"", .names = fit_names,
     .help = "How an image of another aspect fills the frame: cropped, whole, or out of shape."},
    {FIELD(SceneBackground, depth, FIELD_OBJECT), .table = &depth_table,
     .help = "The image's view depth. What lies behind it is cut away."},
    {FIELD(SceneBackground, foreground, FIELD_PICTURE),
     .help = "A matte that covers the image: where it is white, the image is in front of everything."},
    {FIELD(SceneBackground, environment, FIELD_BOOL), .fallback = "false",
     .help = "Shows the environment that lights the scene."},
    {FIELD(SceneBackground, blur, FIELD_NUMBER), .fallback = "0", RANGE(0, 1),
     .help = "Blurs the environment, as a surface of this roughness would."},
    {FIELD(SceneBackground, ground, FIELD_OBJECT), .table = &ground_table,
     .help = "Gives the environment a floor for objects to stand on."},
};

static void check_background(const void *object, Problem *problem)
{
    const SceneBackground *background = object;
    if (background->environment) {
        REFUSE_IF_GIVEN(background, color, "cannot go with \"environment\", which fills the frame");
        REFUSE_IF_GIVEN(background, image, "cannot go with \"environment\", which fills the frame");
    } else {
        REFUSE_IF_GIVEN(background, blur, "applies only with \"environment\": true");
        REFUSE_IF_GIVEN(background, ground, "applies only with \"environment\": true");
    }
    if (!GIVEN(background, image)) {
        REFUSE_IF_GIVEN(background, fit, "applies only with an \"image\"");
        REFUSE_IF_GIVEN(background, depth, "applies only with an \"image\"");
        REFUSE_IF_GIVEN(background, foreground, "applies only with an \"image\"");
    }
}

const FieldTable background_table = {
    .name = "background",
    .help = "What is drawn first, behind everything. No occluder cuts it.",
    FIELDS(SceneBackground, background_fields),
    .check = check_background,
};

static const char *const preset_names[] = {"studio", NULL};

static const Field environment_fields[] = {
    {FIELD(SceneEnvironment, image, FIELD_ASSET),
     .help = "An equirectangular panorama: Radiance HDR, OpenEXR or an ordinary picture."},
    {FIELD(SceneEnvironment, preset, FIELD_ENUM), .fallback = "\"studio\"", .names = preset_names,
     .help = "A built-in environment, in place of `image`."},
    {FIELD(SceneEnvironment, from_background, FIELD_BOOL), .fallback = "false",
     .help = "Estimates the light's colour and level from the background's image, in place of `image`."},
    {FIELD(SceneEnvironment, intensity, FIELD_NUMBER), .fallback = "1", INTENSITY,
     .help = "Multiplies its light."},
    {FIELD(SceneEnvironment, rotation, FIELD_NUMBER), .fallback = "0", ANY_ANGLE,
     .help = "Turns it around Y."},
    {FIELD(SceneEnvironment, cast_shadow, FIELD_BOOL),
     .help = "Whether it gives shadow catchers a soft contact shadow. By default it does when no light casts "
             "a shadow."},
};

static void check_environment(const void *object, Problem *problem)
{
    const SceneEnvironment *environment = object;
    if (GIVEN(environment, image))
        REFUSE_IF_GIVEN(environment, preset, "cannot go with \"image\"; give one of them");
    if (environment->from_background) {
        REFUSE_IF_GIVEN(environment, image, "cannot go with \"from_background\"; give one of them");
        REFUSE_IF_GIVEN(environment, preset, "cannot go with \"from_background\"; give one of them");
    }
}

const FieldTable environment_table = {
    .name = "environment",
    .help = "Light from all around. A scene with neither `lights` nor `environment` gets the studio preset "
            "and one key light.",
    FIELDS(SceneEnvironment, environment_fields),
    .check = check_environment,
};

static const char *const light_type_names[] = {"ambient", "directional", "point", "spot", "area", NULL};

static const Field light_fields[] = {
    {FIELD(SceneLight, type, FIELD_ENUM), .required = true, .names = light_type_names,
     .help =
         "`ambient` acts as a uniform environment; `point` and `spot` fall off with the square of distance; "
         "`area` is a rectangle that glows on one side."},
    {FIELD(SceneLight, color, FIELD_COLOR), .fallback = "\"#ffffff\"", .help = "The colour of its light."},
    {FIELD(SceneLight, intensity, FIELD_NUMBER), .fallback = "1", RANGE(0, 1e12),
     .help = "1 makes a white `lambert` surface that faces the light white, from 1 m for a point or spot. An "
             "area light of 1 would do so if it filled the sky."},
    {FIELD(SceneLight, position, FIELD_VEC3), .fallback = "[0, 0, 0]", COORDINATES,
     .only_for = VARIANT(LIGHT_POINT) | VARIANT(LIGHT_SPOT) | VARIANT(LIGHT_AREA), .help = "Where it is."},
    {FIELD(SceneLight, direction, FIELD_VEC3), DIRECTION,
     .only_for = VARIANT(LIGHT_DIRECTIONAL) | VARIANT(LIGHT_SPOT) | VARIANT(LIGHT_AREA),
     .help = "The way its light travels: by default [-0.5, -1, -0.3], and straight down for a spot or an "
             "area light."},
    {FIELD(SceneLight, inner_angle, FIELD_NUMBER), RANGE(0, 90), .unit = "degrees",
     .only_for = VARIANT(LIGHT_SPOT),
     .help = "The light is full up to this angle from the axis: by default two thirds of `outer_angle`."},
    {FIELD(SceneLight, outer_angle, FIELD_NUMBER), .fallback = "30", ABOVE(0, 90), .unit = "degrees",
     .only_for = VARIANT(LIGHT_SPOT), .help = "The light ends at this angle from the axis."},
    {FIELD(SceneLight, cast_shadow, FIELD_BOOL),
     .help = "Whether objects block it. By default they block only directional and area lights."},
    {FIELD(SceneLight, shadow_softness, FIELD_NUMBER), .fallback = "0", RANGE(0, 1e6), .unit = "metres",
     .only_for = VARIANT(LIGHT_DIRECTIONAL) | VARIANT(LIGHT_POINT) | VARIANT(LIGHT_SPOT),
     .help = "The width of a shadow's edge; 0 is the sharpest."},
    {FIELD(SceneLight, angular_diameter, FIELD_NUMBER), .fallback = "0", RANGE(0, 90), .unit = "degrees",
     .only_for = VARIANT(LIGHT_DIRECTIONAL),
     .help = "How wide it looks, which softens a shadow away from its caster. The sun's is 0.53."},
    {FIELD(SceneLight, radius, FIELD_NUMBER), .fallback = "0", RANGE(0, 1e6), .unit = "metres",
     .only_for = VARIANT(LIGHT_POINT) | VARIANT(LIGHT_SPOT),
     .help = "The size of its bulb, which softens a shadow away from its caster."},
    {FIELD(SceneLight, size, FIELD_VEC2), .fallback = "[1, 1]", ABOVE(0, 1e6), .unit = "metres",
     .only_for = VARIANT(LIGHT_AREA), .help = "Its width, which is level, and its height."},
};

void light_fill_defaults(SceneLight *light)
{
    vec3s direction = light->type == LIGHT_DIRECTIONAL ? (vec3s){{-0.5f, -1, -0.3f}} : (vec3s){{0, -1, 0}};
    TAKE_GIVEN(light, direction, &direction);
    light->direction = direction;
    if (!GIVEN(light, inner_angle))
        light->inner_angle = light->outer_angle * 2 / 3;
}

static void check_light(const void *object, Problem *problem)
{
    const SceneLight *light = object;
    REFUSE_IF_ZERO(light, direction);
    if (GIVEN(light, inner_angle) && light->inner_angle > light->outer_angle)
        place_fail(AT(light, inner_angle), "must not be above \"outer_angle\", which is %g",
                   light->outer_angle);
    if (light->type == LIGHT_AMBIENT && light->cast_shadow)
        place_fail(AT(light, cast_shadow), "an ambient light casts no shadow; an \"environment\" can");
    if (!GIVEN(light, cast_shadow) && light->type != LIGHT_DIRECTIONAL) {
        WARN_IF_GIVEN(light, shadow_softness, "without \"cast_shadow\": true");
        WARN_IF_GIVEN(light, radius, "without \"cast_shadow\": true");
    }
}

const FieldTable light_table = {
    .name = "light",
    .help = "A source of light.",
    FIELDS(SceneLight, light_fields),
    .variant_key = "type",
    .limit = &limits[LIMIT_LIGHTS],
    .check = check_light,
};

const char *const lighting_names[] = {"raster", "traced", NULL};

void lighting_check(const Scene *scene, Problem *problem)
{
    if (scene->environment.from_background && !GIVEN(&scene->background, image))
        place_fail(AT(&scene->environment, from_background), "needs an \"image\" in \"background\"");
    if (scene->lighting == LIGHTING_TRACED)
        return;
    WARN_IF_GIVEN(scene, lighting_quality, "without \"lighting\": \"traced\"");
}
