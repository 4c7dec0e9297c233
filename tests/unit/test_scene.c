#include "unit.h"

#include <string.h>

#include "scene/document.h"
#include "scene/easing.h"
#include "scene/tables.h"

static Arena arena;
static Problem problem;

// Single quotes stand for double ones.
static Scene *read_scene(const char *text)
{
    char *json = arena_printf(&arena, "%s", text);
    for (char *quote = json; (quote = strchr(quote, '\''));)
        *quote = '"';
    Scene *scene = scene_read((Bytes){(uint8_t *)json, strlen(json)}, &arena, &problem);
    if (!scene)
        fail_msg("%s: %s", problem.errors.items[0].pointer, problem.errors.items[0].message);
    return scene;
}

static Scene *animate(const char *members, const char *target, const char *keys, float time)
{
    Scene *scene = read_scene(
        arena_printf(&arena, "{%s, 'animations': [{'target': '%s', 'keys': %s}]}", members, target, keys));
    scene_set_time(scene, time);
    return scene;
}

static void assert_floats(const void *actual, const float *expected, size_t count)
{
    for (size_t i = 0; i < count; i++)
        assert_float_equal(((const float *)actual)[i], expected[i], 1e-5f);
}

#define ASSERT_FLOATS(actual, ...) \
    assert_floats(actual, (float[]){__VA_ARGS__}, sizeof((float[]){__VA_ARGS__}) / sizeof(float))

static void check_table(const FieldTable *table)
{
    assert_true(table->name && table->help);
    Problem own = {0};
    document_read((Bytes){(const uint8_t *)"{}", 2}, table, &arena, &own);
    for (size_t i = 0; i < own.errors.count; i++)
        if (!strstr(own.errors.items[i].message, "needs"))
            fail_msg("a default is wrong: %s %s", own.errors.items[i].pointer, own.errors.items[i].message);
    problem_free(&own);
    for (const Field *field = table->fields; field < table->fields + table->field_count; field++) {
        assert_true(field->help && field->help[strlen(field->help) - 1] == '.');
        assert_ptr_equal(field_find(table, field->key), field);
        assert_true(!field->only_for || field_find(table, table->variant_key)->type == FIELD_ENUM);
        if (field->table && field->table != table)
            check_table(field->table);
    }
}

UNIT_TEST(every_table_is_described_and_has_valid_defaults)
{
    check_table(&scene_table);
    check_table(&effect_table);
    for (size_t i = 0; effect_registry[i]; i++)
        check_table(effect_registry[i]->settings);
}

UNIT_TEST(absent_and_null_members_hold_their_defaults)
{
    Scene *scene =
        read_scene("{'camera': null, 'objects': [{'shape': 'BOX', 'scale': null, 'visible': true}]}");
    const SceneObject *object = &scene->objects.items[0];
    assert_false(GIVEN(scene, camera) || GIVEN(object, transform.scale) || GIVEN(&object->material, color));
    assert_true(GIVEN(object, shape) && GIVEN(object, visible));
    assert_true(scene->camera.fov == 45 && scene->camera.orbit.azimuth == 30);
    assert_int_equal(object->material.stencil.write_mask, 127);
    ASSERT_FLOATS(&object->transform.scale, 1, 1, 1);
}

UNIT_TEST(colours_are_read_in_every_form)
{
    Scene *scene =
        read_scene("{'decals': [{'color': '#F06'}, {'color': '#3366cC99'}, {'color': 'RebeccaPurple'},"
                   "{'color': 'transparent'}, {'color': [0.1, 0.2, 0.3]}, {'color': '#f003'}]}");
    const SceneDecal *decals = scene->decals.items;
    ASSERT_FLOATS(&decals[0].color, 1, 0, 0.4f, 1);
    ASSERT_FLOATS(&decals[1].color, 0.2f, 0.4f, 0.8f, 0.6f);
    ASSERT_FLOATS(&decals[2].color, 0.4f, 0.2f, 0.6f, 1);
    ASSERT_FLOATS(&decals[3].color, 0, 0, 0, 0);
    ASSERT_FLOATS(&decals[4].color, 0.1f, 0.2f, 0.3f, 1);
    ASSERT_FLOATS(&decals[5].color, 1, 0, 0, 0.2f);
}

UNIT_TEST(opencv_rows_and_columns_are_vectors)
{
    Scene *scene = read_scene("{'camera': {'rvec': [[1], [2], [3]], 'tvec': [[4, 5, 6]], 'intrinsics':"
                              "{'fx': 1, 'fy': 1, 'cx': 0, 'cy': 0, 'distortion': [[1, 2, 3, 4, 5]]}}}");
    ASSERT_FLOATS(&scene->camera.rvec, 1, 2, 3);
    ASSERT_FLOATS(&scene->camera.tvec, 4, 5, 6);
    ASSERT_FLOATS(scene->camera.intrinsics.distortion.items, 1, 2, 3, 4, 5);
}

UNIT_TEST(a_value_holds_outside_its_keys_and_may_jump)
{
    static const float expected[][2] = {{0, 10}, {1, 10}, {1.5f, 15}, {2, 50}, {3, 60}, {4, 70}, {9, 70}};
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        Scene *scene =
            animate("'time': 0", "/camera/fov", "[[1, 10], [2, 20], [2, 50], [4, 70]]", expected[i][0]);
        assert_float_equal(scene->camera.fov, expected[i][1], 1e-5f);
    }
}

UNIT_TEST(an_animated_default_counts_as_given)
{
    Scene *scene = animate("'objects': [{'shape': 'box'}]", "/objects/0/material/dissolve/amount",
                           "[[0, 0], [1, 1]]", 0.25f);
    const SceneObject *object = &scene->objects.items[0];
    const SceneDissolve *dissolve = &object->material.dissolve;
    assert_true(GIVEN(object, material) && GIVEN(&object->material, dissolve) && GIVEN(dissolve, amount));
    assert_false(GIVEN(dissolve, direction) || GIVEN(&object->material, color));
    assert_string_equal(dissolve->origin.pointer, "/objects/0/material/dissolve");
    assert_true(dissolve->amount == 0.25f && scene_animates(scene, &dissolve->amount));
}

UNIT_TEST(components_lists_and_integers_animate)
{
    const char *decal = "'decals': [{'position': [1, 2, 3]}]";
    Scene *scene = animate(decal, "/decals/0/position/1", "[[0, 0], [1, 10]]", 0.5f);
    ASSERT_FLOATS(&scene->decals.items[0].transform.position, 1, 5, 3);
    scene = animate(decal, "/decals/0/scale", "[[0, 1], [1, [3, 5, 7]]]", 0.5f);
    ASSERT_FLOATS(&scene->decals.items[0].transform.scale, 2, 3, 4);
    scene = animate("'decals': [{}]", "/decals/0/matrix",
                    "[[0, [1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,0,1]], [1, [1,0,0,0, 0,1,0,0, 0,0,1,0, 2,4,6,1]]]",
                    0.5f);
    ASSERT_FLOATS(scene->decals.items[0].transform.matrix.items + 12, 1, 2, 3, 1);
    scene = animate("'objects': [{}]", "/objects/0/id", "[[0, 1], [1, 5]]", 0.4f);
    assert_int_equal(scene->objects.items[0].id, 3);
}

UNIT_TEST(a_fade_from_transparent_keeps_its_hue)
{
    Scene *scene = animate("'time': 0", "/background/color", "[[0, 'transparent'], [1, '#f60']]", 0.5f);
    ASSERT_FLOATS(&scene->background.color, 1, 0.4f, 0, 0.5f);
}

UNIT_TEST(angles_turn_fully_and_quaternions_take_the_short_arc)
{
    Scene *scene =
        animate("'objects': [{}]", "/objects/0/rotation", "[[0, [0, 0, 0]], [1, [0, 360, 0]]]", 0.75f);
    ASSERT_FLOATS(&scene->objects.items[0].transform.rotation.values, 0, 270, 0);
    // A quarter turn about Y, written the long way round and not normalised; a third of it is 30 degrees.
    scene = animate("'objects': [{}]", "/objects/0/rotation", "[[0, [0, 0, 0, 1]], [3, [0, -2, 0, -2]]]", 1);
    ASSERT_FLOATS(&scene->objects.items[0].transform.rotation.values, 0, 0.258819f, 0, 0.965926f);
}

UNIT_TEST(easings_follow_css_and_stay_between_their_keys)
{
    assert_float_equal(ease(EASING_EASE, 0.5), 0.802403, 1e-5);
    assert_float_equal(ease(EASING_EASE_IN, 0.5), 0.315357, 1e-5);
    assert_float_equal(ease(EASING_EASE_OUT, 0.5), 0.684643, 1e-5);
    assert_float_equal(ease(EASING_EASE_IN_OUT, 0.25), 0.129162, 1e-5);
    assert_float_equal(ease(EASING_BOUNCE, 1.5 / 2.75), 0.75, 1e-5);
    assert_true(ease(EASING_STEP, 0.999) == 0);
    for (Easing easing = 0; easing_names[easing]; easing++) {
        assert_float_equal(ease(easing, 0), 0, 1e-6);
        assert_float_equal(ease(easing, 1), 1, 1e-6);
        for (int i = 0; i <= 100; i++)
            assert_true(ease(easing, i / 100.0) >= 0 && ease(easing, i / 100.0) <= 1);
    }
}

static int free_memory(void **state)
{
    (void)state;
    arena_free(&arena);
    problem_free(&problem);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_table_is_described_and_has_valid_defaults),
        cmocka_unit_test(absent_and_null_members_hold_their_defaults),
        cmocka_unit_test(colours_are_read_in_every_form),
        cmocka_unit_test(opencv_rows_and_columns_are_vectors),
        cmocka_unit_test(a_value_holds_outside_its_keys_and_may_jump),
        cmocka_unit_test(an_animated_default_counts_as_given),
        cmocka_unit_test(components_lists_and_integers_animate),
        cmocka_unit_test(a_fade_from_transparent_keeps_its_hue),
        cmocka_unit_test(angles_turn_fully_and_quaternions_take_the_short_arc),
        cmocka_unit_test(easings_follow_css_and_stay_between_their_keys),
    };
    return cmocka_run_group_tests(tests, NULL, free_memory);
}
