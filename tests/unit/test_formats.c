#include <string.h>

#include "base/base64.h"
#include "formats/cube.h"
#include "formats/file_type.h"
#include "formats/image/image.h"
#include "formats/uri.h"
#include "unit.h"

#define BYTES(text) ((Bytes){(const uint8_t *)(text), sizeof(text) - 1})
#define HDR_HEAD "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n"
#define LATTICE "0 0 0\n1 0 0\n0 1 0\n1 1 0\n0 0 1\n1 0 1\n0 1 1\n1 1 1"

static Arena arena;
static Problem problem;
static const Place place = {.problem = &problem};

static int free_all(void **state __attribute__((unused)))
{
    arena_free(&arena);
    problem_free(&problem);
    return 0;
}

static void assert_refused(bool is_accepted, const char *words)
{
    assert_false(is_accepted);
    assert_int_equal(problem.error_total, 1);
    if (!strstr(problem.errors.items[0].message, words))
        fail_msg("\"%s\" lacks \"%s\"", problem.errors.items[0].message, words);
    problem_free(&problem);
}

UNIT_TEST(base64_takes_both_alphabets_with_or_without_padding)
{
    Buffer buffer = {0};
    base64_append(&buffer, BYTES("\xfb\xff\xfe?"));
    assert_string_equal(buffer_text(&buffer), "+//+Pw==");
    const char *good[] = {"+//+Pw==", "+//+Pw", "-__-Pw", "-__-\r\n Pw=="},
               *bad[] = {"+//+P", "+/_-", "Pw==Pw", "P*=="};
    for (size_t i = 0; i < COUNT_OF(good); i++) {
        buffer_clear(&buffer);
        assert_true(base64_decode(good[i], strlen(good[i]), &buffer));
        assert_false(base64_decode(bad[i], strlen(bad[i]), &buffer));
        assert_string_equal(buffer_text(&buffer), "\xfb\xff\xfe?");
    }
    buffer_free(&buffer);
}

UNIT_TEST(data_uris_are_base64_or_percent_encoded)
{
    const char *uris[] = {"data:;base64,YSBiJQ==", "DATA:text/plain;charset=x;BASE64,YSBiJQ%3D%3D",
                          "data:,a%20b%"};
    Bytes content = {0};
    for (size_t i = 0; i < COUNT_OF(uris); i++) {
        assert_true(uri_is_data(uris[i]) && uri_decode_data(uris[i], &arena, &content, place));
        assert_int_equal(content.size, 4);
        assert_memory_equal(content.data, "a b%", 4);
    }
    assert_refused(uri_decode_data("data:image/png;base64", &arena, &content, place), "comma");
    assert_refused(uri_decode_data("data:;base64,<b>", &arena, &content, place), "base64");
    assert_true(uri_has_scheme("s3://bucket") && !uri_has_scheme("C:/x") && !uri_has_scheme("a/b:c"));
}

UNIT_TEST(files_that_are_not_read_are_named)
{
    const struct {
        Bytes file;
        const char *name;
    } cases[] = {
        {BYTES("\0\0\0\030ftypheic\0\0\0\0mif1heic"), "HEIC"},
        {BYTES("\0\0\0\030ftypmif1\0\0\0\0mif1avif"), "AVIF"},
        {BYTES("GIF89a"), "GIF"},
        {BYTES("Kaydara FBX Binary  "), "FBX"},
        {BYTES("# Blender\no Cube\nv 1 1 1\n"), "OBJ"},
        {BYTES("v/1\1\2"), "OpenEXR"},
        {BYTES("\xabKTX 20\xbb"), "KTX2"},
        {BYTES("version https://git-lfs.github.com/spec/v1\n"), "git lfs pull"},
        {BYTES("\xef\xbb\xbf\n{\"note\": \"<svg\"}"), "JSON"},
        {BYTES("TITLE \"warm\"\nLUT_3D_SIZE 2\n"), "LUT"},
        {BYTES(""), "empty"},
        {BYTES("RIFF"), "this is not a model"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(file_type_refuse(cases[i].file, "a model", place), cases[i].name);
}

UNIT_TEST(models_are_told_by_their_bytes)
{
    const struct {
        Bytes file;
        FileKind kind;
    } cases[] = {
        {BYTES("\xef\xbb\xbf SOLID part\r  FACET NORMAL 0 0 1\r"), FILE_STL},
        {BYTES("solid\nendsolid\n"), FILE_STL},
        {BYTES("# solid facet\r\n\tv\t0 0 0\r\n"), FILE_OBJ},
        {BYTES("ply\r\nformat ascii 1.0\r\n"), FILE_PLY},
        {BYTES("<?xml version='1.0'?><COLLADA>"), FILE_COLLADA},
        {BYTES("PK\3\4 3D/3dmodel.model _rels/.rels"), FILE_3MF},
        {BYTES("PK\3\4 fox.obj"), FILE_ZIP},
        {BYTES("o CARD_SIZE\nv 0 0 0\n"), FILE_OBJ},
        {BYTES("<svg id='CARD_SIZE'/>"), FILE_SVG},
        {BYTES("very plain words\n"), FILE_UNKNOWN},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_int_equal(file_type_of(cases[i].file).kind, cases[i].kind);

    uint8_t stl[84 + 2 * 50] = {'{', [80] = 2};
    memcpy(stl + 84, (float[]){0, 0, 1, 5, 5, 5}, sizeof(float[6]));
    assert_int_equal(file_type_of((Bytes){stl, sizeof stl}).kind, FILE_STL);
    strcpy((char *)stl, "solid ");
    assert_int_equal(file_type_of((Bytes){stl, sizeof stl - 1}).kind, FILE_STL);
}

UNIT_TEST(data_keeps_all_16_bits_and_widens_8)
{
    uint16_t grey[] = {0, 1, 0x1234, 65535};
    uint8_t color[] = {1, 2, 255, 128};
    const Image images[] = {{4, 1, PIXELS_GREY16, false, (uint8_t *)grey}, {1, 1, PIXELS_RGBA8, true, color}};
    const uint16_t middle_pixels[][4] = {{0x1234, 0x1234, 0x1234, 65535}, {257, 514, 65535, 128 * 257}};
    for (size_t i = 0; i < COUNT_OF(images); i++) {
        Buffer file = {0};
        Image data;
        assert_true(image_encode(&images[i], (Encoding){.format = FORMAT_PNG}, &file, place));
        assert_true(image_decode(buffer_bytes(&file), IMAGE_AS_DATA, &arena, &data, place));
        assert_int_equal(data.format, PIXELS_RGBA16);
        assert_memory_equal(data.pixels + (size_t)(data.width / 2) * 8, middle_pixels[i], 8);
        buffer_free(&file);
    }
}

UNIT_TEST(a_cube_may_have_a_bom_comments_a_domain_and_any_line_ends)
{
    Cube cube;
    assert_true(cube_decode(BYTES("\xef\xbb\xbf#Created by: Adobe\r\nTITLE \"No. #1\"\r\rDOMAIN_MAX 1 2 4\n"
                                  "  LUT_3D_SIZE\t2 # small\n" LATTICE),
                            &arena, &cube, place));
    assert_true(cube.curves.size == 0 && cube.lattice.size == 2 && problem.warnings.count == 0);
    assert_true(cube.lattice.min.z == 0 && cube.lattice.max.z == 4);
    assert_memory_equal(cube.lattice.entries + 9, ((float[]){1, 1, 0, 0, 0, 1}), sizeof(float[6]));
}

UNIT_TEST(a_cube_may_have_curves_before_its_lattice)
{
    Cube cube;
    assert_true(cube_decode(
        BYTES("LUT_1D_SIZE 2\nLUT_1D_INPUT_RANGE -1 8\nLUT_3D_SIZE 2\n-.5 0 0\n1 1 25e-2\n" LATTICE), &arena,
        &cube, place));
    assert_true(cube.curves.min.y == -1 && cube.curves.max.y == 8 && cube.lattice.max.y == 1);
    assert_true(cube.curves.entries[0] == -0.5f && cube.curves.entries[5] == 0.25f &&
                cube.lattice.entries[3] == 1);
}

UNIT_TEST(a_bad_cube_is_refused_at_its_line)
{
    const struct {
        Bytes file;
        const char *words;
    } cases[] = {
        {BYTES("LUT_3D_SIZE 256\n" LATTICE), "after 8 of its 16777216"},
        {BYTES("LUT_3D_SIZE 2\n" LATTICE "\n1 1 1"), "line 10: more than the 8"},
        {BYTES("\r\nLUT_3D_SIZE 257\n"), "line 2: the size"},
        {BYTES("LUT_1D_SIZE 2\n0 0 0\n0,5 1 1"), "line 3: expected 3 numbers"},
        {BYTES("LUT_1D_SIZE 2\n0 0 0\n1 nan 1"), "line 3: expected 3 numbers"},
        {BYTES("LUT_1D_SIZE 2\nDOMAIN_MIN 0 1 0\n0 0 0\n1 1 1"), "domain"},
        {BYTES(LATTICE), "LUT_3D_SIZE"},
        {BYTES("GIF89a"), "GIF"},
    };
    Cube cube;
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(cube_decode(cases[i].file, &arena, &cube, place), cases[i].words);
    assert_in_range(arena.size, 0, 100000);
}

UNIT_TEST(radiance_runs_are_read_in_both_forms)
{
    // Red is 1 throughout, and green is 0 but for the last pixel's 0.5.
    const Bytes files[] = {
        BYTES(HDR_HEAD "-Y 1 +X 8\n\2\2\0\10\x88\x80\x87\0\1\x40\x88\0\x88\x81"),
        BYTES("#?RGBE\r\nEXPOSURE=2\r\n\r\n-Y 1 +X 8\r\n\x80\0\0\x81\1\1\1\6\x80\x40\0\x81"),
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        LightImage image;
        assert_true(light_image_decode(files[i], &arena, &image, place));
        assert_true(image.width == 8 && image.height == 1);
        assert_memory_equal(image.pixels + 18, ((float[]){1, 0, 0, 1, 0.5f, 0}), sizeof(float[6]));
        for (size_t size = strlen("#?"); size < files[i].size; size++)
            assert_refused(light_image_decode((Bytes){files[i].data, size}, &arena, &image, place),
                           "truncated");
    }
}

UNIT_TEST(radiance_axes_may_run_any_way)
{
#define SIX_PIXELS "\1\0\0\x88\2\0\0\x88\3\0\0\x88\4\0\0\x88\5\0\0\x88\6\0\0\x88"
    const struct {
        Bytes file;
        float reds[6];
    } cases[] = {
        {BYTES(HDR_HEAD "-Y 2 +X 3\n" SIX_PIXELS), {1, 2, 3, 4, 5, 6}},
        {BYTES(HDR_HEAD "+Y 2 +X 3\n" SIX_PIXELS), {4, 5, 6, 1, 2, 3}},
        {BYTES(HDR_HEAD "-Y 2 -X 3\n" SIX_PIXELS), {3, 2, 1, 6, 5, 4}},
        {BYTES(HDR_HEAD "+X 3 -Y 2\n" SIX_PIXELS), {1, 3, 5, 2, 4, 6}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        LightImage image;
        assert_true(light_image_decode(cases[i].file, &arena, &image, place));
        assert_true(image.width == 3 && image.height == 2);
        for (int pixel = 0; pixel < 6; pixel++)
            assert_true(image.pixels[pixel * 3] == cases[i].reds[pixel]);
    }
}

UNIT_TEST(a_bad_radiance_file_is_refused)
{
    LightImage image;
    assert_refused(light_image_decode(BYTES(HDR_HEAD "-Y 99999999999 +X 1\n"), &arena, &image, place),
                   "--max-image-side");
    assert_refused(light_image_decode(BYTES(HDR_HEAD "-Y 1 +Y 1\n"), &arena, &image, place), "size such as");
    assert_refused(light_image_decode(BYTES(HDR_HEAD "-Y 1 +X 8\n\2\2\0\10\x89\1"), &arena, &image, place),
                   "scanline 1");
}

int main(void)
{
#define TEST(name) cmocka_unit_test_teardown(name, free_all)
    const struct CMUnitTest tests[] = {
        TEST(base64_takes_both_alphabets_with_or_without_padding),
        TEST(data_uris_are_base64_or_percent_encoded),
        TEST(files_that_are_not_read_are_named),
        TEST(models_are_told_by_their_bytes),
        TEST(data_keeps_all_16_bits_and_widens_8),
        TEST(a_cube_may_have_a_bom_comments_a_domain_and_any_line_ends),
        TEST(a_cube_may_have_curves_before_its_lattice),
        TEST(a_bad_cube_is_refused_at_its_line),
        TEST(radiance_runs_are_read_in_both_forms),
        TEST(radiance_axes_may_run_any_way),
        TEST(a_bad_radiance_file_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
