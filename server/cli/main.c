#include <stdio.h>

int main(void)
{
    puts("blitd " BLITD_VERSION);
    return 0;
}
