// What LeakSanitizer overlooks in this process. The sanitizer has its own versions of both functions, so
// the linker takes this file from the library only because the cause of a false leak refers to its line.
#include <sanitizer/lsan_interface.h>

// Fontconfig stores pointers as offsets, which LeakSanitizer cannot follow.
const char fontconfig_leak_suppression[] = "leak:libfontconfig.so";

const char *__lsan_default_suppressions(void)
{
    return fontconfig_leak_suppression;
}

const char *__lsan_default_options(void)
{
    return "print_suppressions=0";
}
