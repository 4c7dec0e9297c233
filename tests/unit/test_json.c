#include "unit.h"

#include <string.h>

#include "base/json.h"
#include "base/limit.h"

#define TEXT(literal) ((Bytes){(const uint8_t *)(literal), sizeof(literal) - 1})

UNIT_TEST(broken_text_gets_its_line_column_and_cause)
{
    const struct {
        Bytes text;
        const char *place, *cause;
    } cases[] = {
        {TEXT(""), "line 1, column 1", "empty"},
        {TEXT("{\"a\": 1,\n}"), "line 1, column 8", "trailing comma"},
        {TEXT("[1,\r\n 2,\r\n]"), "line 2, column 3", "trailing comma"},
        {TEXT("[1,\r2 3]"), "line 2, column 3", "expected a comma"},
        {TEXT("{\n  // note\n}"), "line 2, column 3", "no comments"},
        {TEXT("{} /* note */"), "line 1, column 4", "no comments"},
        {TEXT("```json\n{}\n```"), "line 1, column 1", "code fence"},
        {TEXT("{'a': 1}"), "line 1, column 2", "single quotes"},
        {TEXT("{\u201ca\u201d: 1}"), "line 1, column 2", "curly quotes"},
        {TEXT("{a: 1}"), "line 1, column 2", "double quotes"},
        {TEXT("{\"a\" 1}"), "line 1, column 6", "colon"},
        {TEXT("\xef\xbb\xbf[\"\u00e9\u00e9\", x]"), "line 1, column 8", "expected a value"},
        {TEXT("[\"caf\xe9\"]"), "line 1, column 6", "not UTF-8"},
        {TEXT("\xff\xfe{\0}\0"), "line 1, column 1", "UTF-16"},
        {TEXT("\0{\0}"), "line 1, column 1", "UTF-16"},
        {TEXT("{} {}"), "line 1, column 4", "trailing text"},
        {TEXT("{ }\0"), "line 1, column 4", "trailing text"},
        {TEXT("[1, 2"), "line 1, column 6", "unexpected end"},
        {TEXT("[\"abc"), "line 1, column 2", "closing quote"},
        {TEXT("[\"a\nb\"]"), "line 1, column 4", "line break"},
        {TEXT("[\"C:\\models\"]"), "line 1, column 5", "backslash"},
        {TEXT("[\"a\\u0000b\"]"), "line 1, column 4", "\\u0000"},
        {TEXT("[\"\\ud83d\"]"), "line 1, column 3", "surrogate"},
        {TEXT("[\"\\ude00\"]"), "line 1, column 3", "surrogate"},
        {TEXT("[01]"), "line 1, column 2", "leading zero"},
        {TEXT("[.5]"), "line 1, column 2", "start with a digit"},
        {TEXT("[1.]"), "line 1, column 4", "decimal point"},
        {TEXT("[1e]"), "line 1, column 4", "exponent"},
        {TEXT("[-Infinity]"), "line 1, column 3", "no NaN or Infinity"},
        {TEXT("[True]"), "line 1, column 2", "lower case"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Problem problem = {0};
        assert_null(json_parse(cases[i].text, &problem));
        assert_int_equal(problem.status, STATUS_BAD_REQUEST);
        const char *message = problem.errors.items[0].message;
        if (!strstr(message, cases[i].place) || !strstr(message, cases[i].cause))
            fail_msg("case %zu: %s", i, message);
        problem_free(&problem);
    }
}

UNIT_TEST(a_byte_order_mark_crlf_and_escapes_are_fine)
{
    Problem problem = {0};
    cJSON *tree = json_parse(TEXT("\xef\xbb\xbf\r\n[\"\\ud83d\\ude00\\/\",\t-0.5E+1]\r\n"), &problem);
    assert_string_equal(tree->child->valuestring, "\U0001f600/");
    assert_true(tree->child->next->valuedouble == -5);
    cJSON_Delete(tree);
}

UNIT_TEST(a_broken_file_is_a_422_at_its_place)
{
    Problem problem = {0};
    assert_null(json_parse_file(TEXT("{,}"), (Place){&problem, "/objects/0/model", "chair.gltf"}));
    assert_int_equal(problem.status, STATUS_INVALID);
    assert_string_equal(problem.errors.items[0].pointer, "/objects/0/model");
    assert_non_null(
        strstr(problem.errors.items[0].message, "chair.gltf: not valid JSON at line 1, column 2"));
    problem_free(&problem);
}

UNIT_TEST(nesting_is_allowed_up_to_the_limit)
{
    size_t limit = limits[LIMIT_JSON_DEPTH].value;
    uint8_t text[2 * 65];
    for (size_t depth = limit; depth <= limit + 1; depth++) {
        memset(text, '[', depth);
        memset(text + depth, ']', depth);
        Problem problem = {0};
        cJSON *tree = json_parse((Bytes){text, 2 * depth}, &problem);
        assert_int_equal(tree != NULL, depth == limit);
        assert_true(tree || strstr(problem.errors.items[0].message, "--max-json-depth"));
        cJSON_Delete(tree);
        problem_free(&problem);
    }
}

UNIT_TEST(pointers_escape_and_unescape)
{
    Arena arena = {0};
    const char *pointer = json_pointer_index(&arena, json_pointer_key(&arena, "", "a/b~1"), 12);
    assert_string_equal(pointer, "/a~1b~01/12");
    assert_string_equal(json_pointer_step(&arena, &pointer), "a/b~1");
    assert_string_equal(json_pointer_step(&arena, &pointer), "12");
    assert_null(json_pointer_step(&arena, &pointer));
    arena_free(&arena);
}

UNIT_TEST(floats_are_written_short_and_exact)
{
    cJSON *list = json_create_floats((float[]){0.1f, -0.0f, 16777216, 1.0000001f}, 4);
    Buffer text = {0};
    json_write(list, false, &text);
    assert_string_equal(buffer_text(&text), "[0.1,0,16777216,1.0000001]\n");
    buffer_free(&text);
    cJSON_Delete(list);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(broken_text_gets_its_line_column_and_cause),
        cmocka_unit_test(a_byte_order_mark_crlf_and_escapes_are_fine),
        cmocka_unit_test(a_broken_file_is_a_422_at_its_place),
        cmocka_unit_test(nesting_is_allowed_up_to_the_limit),
        cmocka_unit_test(pointers_escape_and_unescape),
        cmocka_unit_test(floats_are_written_short_and_exact),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
