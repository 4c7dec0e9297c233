// What film.c asks of each format, and what the formats share.
#pragma once

#include "base/pixel_rect.h"
#include "base/spool.h"
#include "formats/film/film.h"

struct Film {
    FilmOptions options;
    Place place;
    Arena arena;
    void *state; // the codec's own
    Spool records;
    LIST_OF(uint32_t) record_sizes;
    int frames_written;
    uint64_t bytes_read; // of the records
};

typedef struct {
    const char *name, *media_type;
    double least_fps, most_fps;
    int longest_side;
    size_t state_size;
    bool (*open)(Film *film);
    // Compresses frame `number` into a record, of any form.
    bool (*record)(Film *film, int number, const Image *frame, Buffer *record);
    // Turns that record into a part of the file: the first with the header, and the last with the end.
    bool (*write)(Film *film, int number, Bytes record, Buffer *file);
    void (*close)(Film *film); // may be NULL
} FilmCodec;

extern const FilmCodec gif_codec, webp_film_codec, mp4_codec;

// How long a frame shows, in whole ticks, such that rounding errors do not add up.
int film_frame_ticks(const Film *film, int number, int ticks_per_second);

// The box around the pixels in which two pictures differ. It is empty if none does.
PixelRect film_changed_rect(const Film *film, const uint8_t *before, const uint8_t *after, size_t pixel_size);
