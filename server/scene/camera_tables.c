// `camera`: a pose, a lens and a film.
#include <cglm/struct.h>

#include <math.h>

#include "scene/tables.h"

static const Field orbit_fields[] = {
    {FIELD(SceneOrbit, azimuth, FIELD_NUMBER), .fallback = "30", ANY_ANGLE,
     .help = "The angle around Y: 0 is on +Z and 90 on +X."},
    {FIELD(SceneOrbit, elevation, FIELD_NUMBER), .fallback = "20", RANGE(-90, 90), .unit = "degrees",
     .help = "The angle above the horizon."},
    {FIELD(SceneOrbit, distance, FIELD_NUMBER), ABOVE(0, WORLD_EXTENT), .unit = "metres",
     .help = "From the target. Without it, the camera frames the objects."},
};

static const FieldTable orbit_table = {
    .name = "orbit",
    .help = "Places the camera on a sphere around its target.",
    FIELDS(SceneOrbit, orbit_fields),
};

#define FOCAL_LENGTH .required = true, ABOVE(0, 1e9), .unit = "sensor pixels"
#define PRINCIPAL_POINT .required = true, RANGE(-1e9, 1e9), .unit = "sensor pixels"
#define SENSOR_SIDE RANGE(1, 1e6), .unit = "sensor pixels"

static const Field intrinsics_fields[] = {
    {FIELD(SceneIntrinsics, fx, FIELD_NUMBER), FOCAL_LENGTH, .help = "The horizontal focal length."},
    {FIELD(SceneIntrinsics, fy, FIELD_NUMBER), FOCAL_LENGTH, .help = "The vertical focal length."},
    {FIELD(SceneIntrinsics, cx, FIELD_NUMBER), PRINCIPAL_POINT,
     .help = "The principal point's x. The first pixel's centre is at 0."},
    {FIELD(SceneIntrinsics, cy, FIELD_NUMBER), PRINCIPAL_POINT, .help = "The principal point's y."},
    {FIELD(SceneIntrinsics, width, FIELD_INT), SENSOR_SIDE,
     .help =
         "The size of the calibrated image. It defaults to the background image's, or else the output's."},
    {FIELD(SceneIntrinsics, height, FIELD_INT), SENSOR_SIDE, .help = "See `width`."},
    {FIELD(SceneIntrinsics, distortion, FIELD_NUMBERS), RANGE(-1e9, 1e9), .as_matrix = true,
     .help = "OpenCV's 4, 5, 8, 12 or 14 coefficients, starting k1, k2, p1, p2, k3. They warp everything but "
             "the background."},
};

static void check_intrinsics(const void *object, Problem *problem)
{
    const SceneIntrinsics *intrinsics = object;
    size_t terms = intrinsics->distortion.count;
    if (terms != 0 && terms != 4 && terms != 5 && terms != 8 && terms != 12 && terms != 14)
        place_fail(AT(intrinsics, distortion), "expected 4, 5, 8, 12 or 14 coefficients, not %zu", terms);
    if (GIVEN(intrinsics, width) != GIVEN(intrinsics, height))
        problem_at(problem, intrinsics->origin.pointer, "needs both \"width\" and \"height\", or neither");
}

static const FieldTable intrinsics_table = {
    .name = "intrinsics",
    .help = "A calibrated lens, in OpenCV's convention. It follows the background's resizing and `fit`.",
    FIELDS(SceneIntrinsics, intrinsics_fields),
    .check = check_intrinsics,
};

static const char *const framing_names[] = {"bounds", "tight", NULL};
static const char *const projection_names[] = {"perspective", "orthographic", NULL};
static const char *const world_up_names[] = {"y", "z", NULL};
static const char *const tone_mapping_names[] = {"neutral", "aces", "agx", "none", NULL};

static const Field camera_fields[] = {
    {FIELD(SceneCamera, position, FIELD_VEC3), COORDINATES, .help = "Where the camera stands."},
    {FIELD(SceneCamera, target, FIELD_VEC3), COORDINATES,
     .help =
         "The point that it looks at: by default the origin, or the objects' centre when it frames them."},
    {FIELD(SceneCamera, up, FIELD_VEC3), .fallback = "[0, 1, 0]", DIRECTION,
     .help = "The direction that is up in the picture. Looking straight down, -Z is up."},
    {FIELD(SceneCamera, orbit, FIELD_OBJECT), .table = &orbit_table,
     .help = "A pose by angles around `target`, in place of `position`."},
    {FIELD(SceneCamera, rvec, FIELD_VEC3), RANGE(-1e6, 1e6), .unit = "radians", .as_matrix = true,
     .help =
         "With `tvec`, a pose as OpenCV's solvePnP returns it: world to camera, x right, y down, z forward."},
    {FIELD(SceneCamera, tvec, FIELD_VEC3), COORDINATES, .as_matrix = true, .help = "See `rvec`."},
    {FIELD(SceneCamera, world_up, FIELD_ENUM), .fallback = "\"y\"", .names = world_up_names,
     .help = "The up axis of the frame of `rvec` and `tvec`. With `z`, as on a marker, its (x, y, z) is the "
             "scene's (x, z, -y)."},
    {FIELD(SceneCamera, from_model, FIELD_SELECTOR),
     .help = "Takes the pose and the lens from this camera of the first model that has cameras."},
    {FIELD(SceneCamera, framing, FIELD_ENUM), .fallback = "\"bounds\"", .names = framing_names,
     .help = "How the camera frames the objects. `bounds` aims at the centre of their box. `tight` centres "
             "their outline in the picture, with `margin` free on its tighter axis."},
    {FIELD(SceneCamera, margin, FIELD_NUMBER), .fallback = "0.1", RANGE(0, 0.499),
     .help = "The share of the picture that stays free on each side when the camera frames the objects."},
    {FIELD(SceneCamera, shadow_margin, FIELD_NUMBER), RANGE(0, 0.499),
     .help = "Keeps contact shadows short, and fades them out in this share of the picture on each side. A "
             "camera that frames the objects has its `margin` here by default."},
    {FIELD(SceneCamera, projection, FIELD_ENUM), .fallback = "\"perspective\"", .names = projection_names,
     .help = "The kind of lens."},
    {FIELD(SceneCamera, fov, FIELD_NUMBER), .fallback = "45", RANGE(0.001, 179.9), .unit = "degrees",
     .only_for = VARIANT(PROJECTION_PERSPECTIVE), .help = "The vertical field of view."},
    {FIELD(SceneCamera, view_height, FIELD_NUMBER), ABOVE(0, WORLD_EXTENT), .unit = "metres",
     .only_for = VARIANT(PROJECTION_ORTHOGRAPHIC),
     .help = "How much of the world the picture's height spans. By default the objects fit."},
    {FIELD(SceneCamera, intrinsics, FIELD_OBJECT), .table = &intrinsics_table,
     .only_for = VARIANT(PROJECTION_PERSPECTIVE), .help = "A calibrated lens, in place of `fov`."},
    {FIELD(SceneCamera, near, FIELD_NUMBER), COORDINATES,
     .help = "Nearer things are cut away. By default nothing is."},
    {FIELD(SceneCamera, far, FIELD_NUMBER), ABOVE(0, 1e12), .unit = "metres",
     .help = "Further things are cut away. By default nothing is."},
    {FIELD(SceneCamera, tone_mapping, FIELD_ENUM), .names = tone_mapping_names,
     .help = "Fits the light of lit surfaces and of the environment into the picture's range. The default is "
             "`neutral` (Khronos PBR Neutral), or `none` when the stack has a `tone_map` effect."},
    {FIELD(SceneCamera, exposure, FIELD_NUMBER), .fallback = "0", RANGE(-32, 32), .unit = "stops",
     .help = "Brightens lit surfaces and the environment before tone mapping."},
};

static void check_opencv_pose(const SceneCamera *camera, Problem *problem)
{
    static const char taken[] = "cannot go with \"rvec\" and \"tvec\", which give the whole pose";
    if (!GIVEN(camera, rvec) || !GIVEN(camera, tvec))
        problem_at(problem, camera->origin.pointer, "needs both \"rvec\" and \"tvec\", or neither");
    REFUSE_IF_GIVEN(camera, position, taken);
    REFUSE_IF_GIVEN(camera, orbit, taken);
    REFUSE_IF_GIVEN(camera, target, taken);
    REFUSE_IF_GIVEN(camera, up, taken);
}

static void check_model_camera(const SceneCamera *camera, Problem *problem)
{
    static const char *const replaced[] = {"position", "target",     "up",  "orbit",       "rvec",
                                           "tvec",     "projection", "fov", "view_height", "intrinsics"};
    for (size_t i = 0; i < COUNT_OF(replaced); i++)
        if (origin_has(&camera->origin, field_find(&camera_table, replaced[i])->offset))
            place_fail(key_place(&camera->origin, replaced[i], problem),
                       "cannot go with \"from_model\", which gives the pose and the lens");
}

static void check_pose(const SceneCamera *camera, Problem *problem)
{
    bool is_opencv = camera_has_opencv_pose(camera);
    if (GIVEN(camera, from_model)) {
        check_model_camera(camera, problem);
    } else if (is_opencv) {
        check_opencv_pose(camera, problem);
    } else if (GIVEN(camera, position)) {
        REFUSE_IF_GIVEN(camera, orbit, "cannot go with \"position\"; give one pose");
        if (vector_is_zero(glms_vec3_sub(camera->position, camera->target)))
            place_fail(AT(camera, position), "is the same point as \"target\", so the camera looks nowhere");
    }
    if (!is_opencv && camera->world_up != WORLD_UP_Y)
        place_fail(AT(camera, world_up), "applies only to a pose from \"rvec\" and \"tvec\"");
    REFUSE_IF_ZERO(camera, up);
    bool fits_height = camera->projection == PROJECTION_ORTHOGRAPHIC && !GIVEN(camera, view_height);
    if (camera_is_placed(camera) && !fits_height)
        WARN_IF_GIVEN(camera, margin, "on a camera that is placed");
}

static void check_camera(const void *object, Problem *problem)
{
    const SceneCamera *camera = object;
    check_pose(camera, problem);
    if (camera->framing == FRAMING_TIGHT && (GIVEN(camera, target) || camera_is_placed(camera)))
        WARN_IF_GIVEN(camera, framing, "on a camera whose place or target is given");
    if (GIVEN(camera, intrinsics))
        REFUSE_IF_GIVEN(camera, fov, "cannot go with \"intrinsics\"; give one lens");
    if (GIVEN(camera, near) && camera->near <= 0 && camera->projection == PROJECTION_PERSPECTIVE)
        place_fail(AT(camera, near), "must be above 0 in a perspective view");
    if (GIVEN(camera, near) && GIVEN(camera, far) && camera->far <= camera->near)
        place_fail(AT(camera, far), "must be beyond \"near\", which is %g", camera->near);
}

const FieldTable camera_table = {
    .name = "camera",
    .help = "The point of view. With no pose, it frames the objects as they are at time 0.",
    FIELDS(SceneCamera, camera_fields),
    .variant_key = "projection",
    .check = check_camera,
};

bool camera_has_opencv_pose(const SceneCamera *camera)
{
    return GIVEN(camera, rvec) || GIVEN(camera, tvec);
}

bool camera_is_placed(const SceneCamera *camera)
{
    return GIVEN(camera, position) || GIVEN(&camera->orbit, distance) || camera_has_opencv_pose(camera) ||
           GIVEN(camera, from_model);
}

bool camera_is_automatic(const SceneCamera *camera)
{
    bool has_lens = camera->projection == PROJECTION_PERSPECTIVE || GIVEN(camera, view_height);
    return !GIVEN(camera, from_model) && !(camera_is_placed(camera) && has_lens);
}

float camera_shadow_margin(const SceneCamera *camera)
{
    return GIVEN(camera, shadow_margin)  ? camera->shadow_margin
           : camera_is_automatic(camera) ? camera->margin
                                         : NAN;
}
