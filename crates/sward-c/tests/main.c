// Tests the C ABI from C. It runs in the examples' folder, and prints the instances of a rectangle
// in Unreal's axes, which `cargo xtask hosts` compares with the command line's.

#include <inttypes.h>

#include "checks.h"

SwardWorld *forest(SwardViewerId *viewer) {
    SwardWorldFile *file = NULL;
    SwardWorld *world = NULL;
    SwardWorldDef def;
    SwardViewerDef watching;
    OK(sward_world_def_init(&def, sizeof def));
    OK(sward_viewer_def_init(&watching, sizeof watching));
    watching.position.y = 10;
    watching.collider_range = 15;
    OK(sward_world_file_load("forest.toml", &file));
    OK(sward_world_from_file(&def, file, &world));
    sward_world_file_destroy(file);
    OK(sward_world_add_viewer(world, &watching, viewer));
    OK(sward_world_settle(world));
    return world;
}

static void print_batch(const SwardWorld *world, SwardBatchId id) {
    static SwardTransform transforms[1024];
    static SwardMatrix matrices[2][1024];
    const SwardVec3 origin = {100, 200, 300};
    SwardBatch batch;
    size_t count = 0;
    OK(sward_world_batch(world, id, &batch, sizeof batch));
    OK(sward_world_batch_transforms(world, id, SWARD_AXES_UNREAL, transforms, 1024, &count));
    OK(sward_make_matrices(transforms, count, origin, matrices[0], 1024));
    OK(sward_world_batch_matrices(world, id, SWARD_AXES_UNREAL, origin, matrices[1], 1024, &count));
    EXPECT(count == batch.instances_count && count <= batch.capacity);
    for (size_t i = 0; i < count; i++) {
        const SwardVec3 at = transforms[i].position;
        const SwardQuat turn = transforms[i].rotation;
        float packed_height = 0;
        memcpy(&packed_height, &batch.instances[i].words[2], sizeof packed_height);
        EXPECT(100.0 * packed_height == at.z && matrices[0][i].values[14] == (float)(at.z - origin.z));
        for (int part = 0; part < 16; part++) {
            EXPECT(matrices[0][i].values[part] == matrices[1][i].values[part]);
        }
        if (at.x >= 2000 && at.x < 6000 && at.y >= -1500 && at.y < 1500) {
            printf("%s,%" PRIu64 ",%s,%.17g,%.17g,%.17g,%.9g,%.9g,%.9g,%.9g,%.9g\n", batch.layer, transforms[i].id,
                   batch.mesh, at.x, at.y, at.z, turn.x, turn.y, turn.z, turn.w, transforms[i].scale.x);
        }
    }
}

static void print_live_instances(void) {
    SwardViewerId viewer = 0;
    SwardWorld *world = forest(&viewer);
    OK(sward_world_raise(world, (SwardVec2){30, 5}, 8, -3));
    OK(sward_world_remove_in(world, &(SwardArea){.center = {50, -10}, .radius = 12}, "pines"));
    OK(sward_world_move_viewer(world, viewer, (SwardVec3){40, 0, 0}));
    OK(sward_world_settle(world));
    SwardBatchId ids[256];
    size_t count = 0;
    OK(sward_world_batch_ids(world, ids, COUNT(ids), &count));
    EXPECT(count <= COUNT(ids));
    for (size_t i = 0; i < count; i++) {
        print_batch(world, ids[i]);
    }
    sward_world_destroy(world);
}

int main(void) {
    test_refusals();
    test_structs();
    test_land();
    test_surfaces();
    test_following();
    test_playing();
    test_drawing();
    test_wind();
    test_threads();
    test_calls();
    print_live_instances();
    return EXIT_SUCCESS;
}
