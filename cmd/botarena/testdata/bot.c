// A tron bot that always goes one way, or crashes if that is "nowhere".
// If STALL names a file, its processes count their starts there, and hang from the sixth.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

static long count_start(const char *name) {
    FILE *file = fopen(name, "ab");
    fputc('.', file);
    fflush(file);
    long starts = ftell(file);
    fclose(file);
    return starts;
}

int main(void) {
    static char line[1 << 16];
    for (; fgets(line, sizeof line, stdin); fflush(stdout)) {
        if (strstr(line, "\"type\":\"start\"")) {
            if (getenv("STALL") && count_start(getenv("STALL")) >= 6) Sleep(INFINITE);
            puts("{\"type\":\"ready\"}");
        } else if (strstr(line, "\"type\":\"turn\"")) {
            if (!strcmp(WAY, "nowhere")) *(volatile int *)NULL = 0;
            printf("{\"tick\":%d,\"action\":{\"dir\":\"" WAY "\"}}\n", atoi(strstr(line, "\"tick\":") + strlen("\"tick\":")));
        }
    }
}
