#include "formats/image/exr.h"

#include <cmath>
#include <cstring>
#include <vector>

#include <Iex.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfIO.h>
#include <ImfInputFile.h>
#include <ImfRgbaFile.h>
#include <ImfStandardAttributes.h>

class MemoryStream : public Imf::IStream
{
  public:
    MemoryStream(const uint8_t *bytes, size_t count) : Imf::IStream("EXR"), data(bytes), size(count)
    {
    }
    bool read(char *out, int count) override
    {
        if (count < 0 || position > size || size_t(count) > size - position)
            throw Iex::InputExc("It is truncated.");
        memcpy(out, data + position, size_t(count));
        position += size_t(count);
        return position < size;
    }
    uint64_t tellg() override
    {
        return position;
    }
    void seekg(uint64_t to) override
    {
        position = to;
    }

  private:
    const uint8_t *data;
    uint64_t size, position = 0;
};

// What goes before R, G and B in the channels' names. Blender calls a layered file's picture "Combined".
static bool find_color_layer(const Imf::ChannelList &channels, std::string &prefix)
{
    prefix.clear();
    if (channels.findChannel("R") || channels.findChannel("G") || channels.findChannel("B"))
        return true;
    std::set<std::string> layers;
    channels.layers(layers);
    for (const std::string &layer : layers)
        if (channels.findChannel(layer + ".R") &&
            (prefix.empty() || layer.find("Combined") != std::string::npos))
            prefix = layer + ".";
    return !prefix.empty();
}

static void read_rgb(Imf::InputFile &file, const std::string &prefix, float *pixels)
{
    const Imath::Box2i &window = file.header().dataWindow();
    Imf::FrameBuffer frame;
    for (int c = 0; c < 3; c++)
        frame.insert(prefix + "RGB"[c], Imf::Slice::Make(Imf::FLOAT, pixels + c, window, sizeof(float[3])));
    file.setFrameBuffer(frame);
    file.readPixels(window.min.y, window.max.y);
}

// Grey files, and those with subsampled chroma. The interface that converts them gives only half floats.
static void read_luminance(const uint8_t *data, size_t size, float *pixels)
{
    MemoryStream stream(data, size);
    Imf::RgbaInputFile file(stream, 0);
    const Imath::Box2i &window = file.dataWindow();
    std::vector<Imf::Rgba> row(size_t(window.size().x) + 1);
    file.setFrameBuffer(row.data() - window.min.x, 1, 0);
    for (int y = window.min.y; y <= window.max.y; y++) {
        file.readPixels(y);
        for (const Imf::Rgba &pixel : row)
            for (float value : {pixel.r, pixel.g, pixel.b})
                *pixels++ = value;
    }
}

// A sun that is too bright for half floats was stored as infinity.
static void make_finite(float *pixels, size_t count)
{
    for (float *value = pixels; value < pixels + count * 3; value++)
        if (!std::isfinite(*value))
            *value = *value > 0 ? float(HALF_MAX) : 0;
}

// White stays white, whichever white the file has.
static void convert_primaries(const Imf::Chromaticities &primaries, float *pixels, size_t count)
{
    Imath::M44f to_srgb = Imf::RGBtoXYZ(primaries, 1) * Imf::XYZtoRGB(Imf::Chromaticities(), 1);
    Imath::V3f white = Imath::V3f(1) * to_srgb;
    for (float *pixel = pixels; pixel < pixels + count * 3; pixel += 3)
        (Imath::V3f(pixel[0], pixel[1], pixel[2]) * to_srgb / white).getValue(pixel[0], pixel[1], pixel[2]);
}

bool exr_read(const uint8_t *data, size_t size, ExrReading *reading)
try {
    Imf::Header::setMaxImageSize(reading->max_side, reading->max_side);
    Imf::Header::setMaxTileSize(reading->max_side, reading->max_side);
    MemoryStream stream(data, size);
    Imf::InputFile file(stream, 0);
    const Imf::Header &header = file.header();
    if (Imf::hasEnvmap(header) && Imf::envmap(header) == Imf::ENVMAP_CUBE)
        throw Iex::InputExc("It is a cube map; convert it with `exrenvmap -l`.");
    Imath::V2i extent = header.dataWindow().size() + Imath::V2i(1);
    float *pixels = reading->allocate(reading->context, extent.x, extent.y);
    if (!pixels)
        return false;
    std::string prefix;
    if (find_color_layer(header.channels(), prefix))
        read_rgb(file, prefix, pixels);
    else if (header.channels().findChannel("Y"))
        read_luminance(data, size, pixels);
    else
        throw Iex::InputExc("It has neither R, G and B channels nor a Y channel.");
    size_t count = size_t(extent.x) * size_t(extent.y);
    make_finite(pixels, count);
    if (Imf::hasChromaticities(header))
        convert_primaries(Imf::chromaticities(header), pixels, count);
    return true;
} catch (const std::exception &error) {
    snprintf(reading->error, sizeof reading->error, "%s", error.what());
    return false;
}
