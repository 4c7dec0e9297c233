#include <string.h>

#include "assets/multipart.h"
#include "unit.h"

#define CONTENT_TYPE "multipart/form-data; boundary=B"

static void append_form(Buffer *form, const char *content)
{
    buffer_printf(form, "--B\r\nContent-Disposition: form-data; name=\"f\"\r\n\r\n%s\r\n--B--", content);
}

UNIT_TEST(content_that_resembles_a_delimiter_comes_through)
{
    static const char *const contents[] = {
        "",         "\r",     "\n",           "\r\n",       "\r\n\r\n",    "--",
        "x--B\r\n", "\r\n--", "\r\n--Bx\r\n", "\r\n--B--x", "\r\n--b\r\n",
    };
    for (size_t i = 0; i < COUNT_OF(contents); i++) {
        Buffer form = {0};
        append_form(&form, contents[i]);
        Problem problem = {0};
        PartList parts = {0};
        assert_true(multipart_parse(CONTENT_TYPE, buffer_bytes(&form), &problem.arena, &parts, &problem));
        assert_int_equal(parts.count, 1);
        assert_int_equal(parts.items[0].bytes.size, strlen(contents[i]));
        assert_memory_equal(parts.items[0].bytes.data, contents[i], strlen(contents[i]));
        problem_free(&problem);
        buffer_free(&form);
    }
}

UNIT_TEST(a_form_that_is_cut_anywhere_is_refused)
{
    Buffer form = {0};
    append_form(&form, "content");
    for (size_t size = 0; size < form.size; size++) {
        Problem problem = {0};
        PartList parts = {0};
        assert_false(
            multipart_parse(CONTENT_TYPE, (Bytes){form.data, size}, &problem.arena, &parts, &problem));
        assert_int_equal(problem.status, STATUS_BAD_REQUEST);
        problem_free(&problem);
    }
    buffer_free(&form);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(content_that_resembles_a_delimiter_comes_through),
        cmocka_unit_test(a_form_that_is_cut_anywhere_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
