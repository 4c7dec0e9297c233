// A process that draws once touches only new memory, and each small page of that costs a fault: a quarter of
// a first product shot. Many kernels give huge pages only to those who ask.
#pragma once

// Asks for the next stretch of the heap, from which the driver takes its textures too. Workers do not,
// because huge pages would fill the holes that they give back between requests.
void heap_ask_for_huge_pages(void);
