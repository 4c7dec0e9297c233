#include "base/cache.h"
#include "unit.h"

static void mark_released(void *value)
{
    *(bool *)value = true;
}

UNIT_TEST(the_least_recently_used_goes_first)
{
    Cache cache = {0};
    bool released[3] = {0};
    for (int i = 0; i < 3; i++)
        cache_add(&cache, digest_of(&i, sizeof i), &released[i], 10000, mark_released);
    cache_trim(&cache, 40000);
    int first = 0, second = 1;
    assert_ptr_equal(cache_find(&cache, digest_of(&first, sizeof first)), &released[0]);
    assert_in_range(cache.round_size, 10000, 10200);

    cache_trim(&cache, 25000);
    assert_true(!released[0] && released[1] && !released[2]);
    assert_null(cache_find(&cache, digest_of(&second, sizeof second)));

    cache_trim(&cache, 0);
    assert_true(released[0] && released[2]);
    assert_int_equal(cache.size, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_least_recently_used_goes_first)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
