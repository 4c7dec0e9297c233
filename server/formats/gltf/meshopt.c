// Debian's meshoptimizer is older than the KHR extension's two additions, version 1 of the attribute stream
// and the colour filter. Those are decoded here, by the extension's appendices.
#include "formats/gltf/meshopt.h"

#include <math.h>
#include <string.h>

#include <meshoptimizer.h>

#include "formats/bytes.h"

enum { VERSION_1 = 0xa1, GROUP = 16, MAX_BLOCK = 256, BLOCK_BYTES = 8192, MIN_TAIL = 24, MAX_STRIDE = 256 };
enum { CONTROL_NARROW, CONTROL_WIDE, CONTROL_ZERO, CONTROL_LITERAL };
enum { CHANNEL_BYTES, CHANNEL_SHORTS, CHANNEL_XOR };

// A delta with all of its bits set stands for a whole byte that follows the group.
static bool read_group(Bytes *stream, unsigned bits, uint8_t *deltas)
{
    const uint8_t *packed = bytes_take(stream, GROUP * bits / 8);
    unsigned all_set = (1u << bits) - 1;
    for (unsigned i = 0; packed && i < GROUP; i++) {
        unsigned position = i * bits % 8, shift = bits == 1 ? position : 8 - bits - position;
        deltas[i] = bits ? packed[i * bits / 8] >> shift & all_set : 0;
        if (bits % 8 && deltas[i] == all_set) {
            const uint8_t *whole = bytes_take(stream, 1);
            if (!whole)
                return false;
            deltas[i] = *whole;
        }
    }
    return packed;
}

// The deltas of one byte of each of a block's elements.
static bool read_deltas(Bytes *stream, unsigned control, size_t count, uint8_t *deltas)
{
    static const unsigned widths[] = {0, 1, 2, 4, 8};
    if (control == CONTROL_ZERO) {
        memset(deltas, 0, count);
        return true;
    }
    if (control == CONTROL_LITERAL) {
        const uint8_t *literal = bytes_take(stream, count);
        return literal && memcpy(deltas, literal, count);
    }
    size_t groups = howmany(count, GROUP);
    const uint8_t *header = bytes_take(stream, howmany(groups, 4));
    for (size_t i = 0; header && i < groups; i++)
        if (!read_group(stream, widths[control + (header[i / 4] >> i % 4 * 2 & 3)], deltas + i * GROUP))
            return false;
    return header;
}

// A channel is four bytes of an element. Its mode's high half is a rotation.
static uint32_t add_delta(uint32_t previous, uint32_t delta, unsigned mode)
{
    if (mode % 16 == CHANNEL_XOR)
        return previous ^ (delta >> mode / 16 | delta << (32 - mode / 16) % 32);
    uint32_t bits = mode == CHANNEL_SHORTS ? 16 : 8, mask = (1u << bits) - 1, sum = 0;
    for (uint32_t shift = 0; shift < 32; shift += bits) {
        uint32_t zigzag = delta >> shift & mask;
        sum |= (((previous >> shift) + (zigzag & 1 ? ~(zigzag >> 1) : zigzag >> 1)) & mask) << shift;
    }
    return sum;
}

static bool read_block(Bytes *stream, const uint8_t *modes, uint32_t *previous, size_t count, size_t stride,
                       uint8_t *elements)
{
    const uint8_t *controls = bytes_take(stream, stride / 4);
    for (size_t channel = 0; controls && channel < stride / 4; channel++) {
        uint8_t deltas[4][MAX_BLOCK];
        for (unsigned byte = 0; byte < 4; byte++)
            if (!read_deltas(stream, controls[channel] >> byte * 2 & 3, count, deltas[byte]))
                return false;
        for (size_t i = 0; i < count; i++) {
            uint32_t delta =
                deltas[0][i] | deltas[1][i] << 8 | deltas[2][i] << 16 | (uint32_t)deltas[3][i] << 24;
            previous[channel] = add_delta(previous[channel], delta, modes[channel]);
            memcpy(elements + i * stride + channel * 4, &previous[channel], 4);
        }
    }
    return controls;
}

static bool decode_version_1(Bytes packed, size_t count, size_t stride, uint8_t *elements)
{
    size_t channels = stride / 4, tail = MAX(stride + channels, MIN_TAIL);
    if (packed.size < 1 + tail)
        return false;
    const uint8_t *modes = packed.data + packed.size - channels;
    for (size_t i = 0; i < channels; i++)
        if (modes[i] > CHANNEL_SHORTS && modes[i] % 16 != CHANNEL_XOR)
            return false;
    uint32_t previous[MAX_STRIDE / 4];
    memcpy(previous, modes - stride, stride);
    Bytes stream = {packed.data + 1, packed.size - 1 - tail};
    size_t block = MIN(BLOCK_BYTES / stride / GROUP * GROUP, MAX_BLOCK);
    for (size_t first = 0; first < count; first += block)
        if (!read_block(&stream, modes, previous, MIN(block, count - first), stride,
                        elements + first * stride))
            return false;
    return stream.size == 0;
}

// From luma, two chromas and an alpha whose top bit tells how many bits they all have, to RGBA.
static void unfilter_colors(void *elements, size_t count, size_t stride)
{
    size_t size = stride / 4;
    int full = (1 << size * 8) - 1;
    for (uint8_t *at = elements; count--; at += stride) {
        int stored[4] = {0}, range = 1;
        for (size_t i = 0; i < 4; i++)
            memcpy(&stored[i], at + i * size, size);
        while (range < stored[3])
            range = range * 2 + 1;
        int luma = stored[0], alpha = stored[3] & range / 2;
        int orange = stored[1] > full / 2 ? stored[1] - full - 1 : stored[1];
        int green = stored[2] > full / 2 ? stored[2] - full - 1 : stored[2];
        const int color[] = {luma + orange - green, luma + green, luma - orange - green,
                             alpha * 2 + alpha % 2};
        for (size_t i = 0; i < 4; i++) {
            uint16_t scaled = (uint16_t)lround((double)CLAMP(color[i], 0, range) * full / range);
            memcpy(at + i * size, &scaled, size);
        }
    }
}

bool meshopt_accepts(MeshoptMode mode, MeshoptFilter filter, size_t count, size_t stride)
{
    if (mode != MESHOPT_ATTRIBUTES)
        return (stride == 2 || stride == 4) && filter == MESHOPT_UNFILTERED &&
               (mode == MESHOPT_INDICES || count % 3 == 0);
    if (filter == MESHOPT_OCTAHEDRAL || filter == MESHOPT_COLOR)
        return stride == 4 || stride == 8;
    if (filter == MESHOPT_QUATERNION)
        return stride == 8;
    return stride > 0 && stride <= MAX_STRIDE && stride % 4 == 0;
}

bool meshopt_unpack(MeshoptMode mode, MeshoptFilter filter, Bytes packed, size_t count, size_t stride,
                    uint8_t *elements)
{
    static int (*const decoders[])(void *, size_t, size_t, const unsigned char *, size_t) = {
        meshopt_decodeVertexBuffer, meshopt_decodeIndexBuffer, meshopt_decodeIndexSequence};
    static void (*const unfilters[])(void *, size_t, size_t) = {
        NULL, meshopt_decodeFilterOct, meshopt_decodeFilterQuat, meshopt_decodeFilterExp, unfilter_colors};

    bool is_decoded = mode == MESHOPT_ATTRIBUTES && packed.size && packed.data[0] == VERSION_1
                          ? decode_version_1(packed, count, stride, elements)
                          : decoders[mode](elements, count, stride, packed.data, packed.size) == 0;
    if (is_decoded && unfilters[filter])
        unfilters[filter](elements, count, stride);
    return is_decoded;
}
