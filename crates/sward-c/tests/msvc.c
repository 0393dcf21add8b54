// Calls the MinGW build of the library from code that is compiled as MSVC compiles it. It has no C
// runtime, since only Visual Studio comes with that. It exits with the line that failed, or with 0.

#include <sward.h>

#define EXPECT(claim) ((claim) ? (void)0 : ExitProcess(__LINE__))

__declspec(dllimport) void ExitProcess(unsigned status);
// The linker asks for this in a program that uses floats.
int _fltused;

void start(void) {
    SwardWorldFile *file;
    SwardWorld *world;
    SwardWorldDef def;
    SwardViewerDef viewer;
    SwardViewerId player;
    SwardStats stats;
    static const SwardVec3 point = {100, 200, 300};
    SwardVec3 converted;

    EXPECT(sward_check_version(SWARD_VERSION) == SWARD_OK);
    EXPECT(sward_world_file_load("forest.toml", &file) == SWARD_OK);
    EXPECT(sward_world_def_init(&def, sizeof def) == SWARD_OK);
    EXPECT(sward_world_from_file(&def, file, &world) == SWARD_OK);
    EXPECT(sward_viewer_def_init(&viewer, sizeof viewer) == SWARD_OK);
    EXPECT(sward_world_add_viewer(world, &viewer, &player) == SWARD_OK);
    EXPECT(sward_world_settle(world) == SWARD_OK);
    EXPECT(sward_world_stats(world, &stats, sizeof stats) == SWARD_OK && stats.instances > 10000);
    EXPECT(sward_convert_point(SWARD_AXES_UNREAL, SWARD_AXES_SWARD, point, &converted) == SWARD_OK);
    EXPECT(converted.x == 1 && converted.y == 3 && converted.z == 2);
    ExitProcess(0);
}
