// What differs on Windows: the header must stand the macros of windows.h, and a path is UTF-8 whatever
// the code page. It runs in an empty folder.

#include <windows.h>

#include <stdio.h>
#include <string.h>

#include <sward.h>

int main(void) {
    // A folder whose name no single code page can spell.
    CreateDirectoryW(L"\u00e9\u0436\u68ee", NULL);
    FILE *text = _wfopen(L"\u00e9\u0436\u68ee\\world.toml", L"w");
    if (!text || fputs("format = 1\nground.flat = 0\n", text) < 0 || fclose(text) != 0) {
        return 1;
    }
    SwardWorldFile *file = NULL;
    if (sward_world_file_load("\xc3\xa9\xd0\xb6\xe6\xa3\xae\\world.toml", &file) != SWARD_OK) {
        fprintf(stderr, "%s\n", sward_last_error());
        return 2;
    }
    sward_world_file_destroy(file);
    const bool is_refused = sward_world_file_load("caf\xe9.toml", &file) == SWARD_ERROR_INVALID;
    return is_refused && strstr(sward_last_error(), "not UTF-8") ? 0 : 3;
}
