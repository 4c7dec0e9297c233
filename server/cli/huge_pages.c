#include "cli/huge_pages.h"

#include <malloc.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/limit.h"

#define STRETCH (256 * MIB)
enum { USUAL_MOST_MAPPINGS = 65536 }; // glibc's default

// The stretch is taken from the heap and not mapped apart, so once it is freed, later blocks are cut from it.
void heap_ask_for_huge_pages(void)
{
    mallopt(M_TRIM_THRESHOLD, 2 * STRETCH);
    mallopt(M_MMAP_MAX, 0);
    void *stretch = aligned_alloc((size_t)getpagesize(), STRETCH);
    mallopt(M_MMAP_MAX, USUAL_MOST_MAPPINGS);
    if (stretch)
        madvise(stretch, STRETCH, MADV_HUGEPAGE);
    free(stretch);
}
