// A small game loop in C99. It walks through forest.toml, digs a pit and fells some trees, and reads
// everything that a renderer would.

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include <sward.h>

static void check(SwardResult result) {
    if (result != SWARD_OK) {
        (void)fprintf(stderr, "%s\n", sward_last_error());
        exit(EXIT_FAILURE);
    }
}

// Reads the last tick's events, and returns the number of bytes that a renderer would upload.
static size_t mirror_batches(SwardWorld *world) {
    const SwardEvent *events = NULL;
    size_t count = 0;
    size_t uploaded = 0;
    check(sward_world_events(world, &events, &count));
    for (size_t i = 0; i < count; i++) {
        if (events[i].kind == SWARD_EVENT_ADDED) {
            SwardBatch batch;
            check(sward_world_batch(world, events[i].batch, &batch, sizeof batch));
            uploaded += batch.instances_count * sizeof *batch.instances;
        } else if (events[i].kind == SWARD_EVENT_CHANGED) {
            uploaded += (events[i].end - events[i].first) * sizeof(SwardInstance);
        }
    }
    return uploaded;
}

int main(int argc, char **argv) {
    check(sward_check_version(SWARD_VERSION));
    SwardWorldFile *file = NULL;
    check(sward_world_file_load(argc > 1 ? argv[1] : "forest.toml", &file));
    SwardWorldDef def;
    check(sward_world_def_init(&def, sizeof def));
    SwardWorld *world = NULL;
    check(sward_world_from_file(&def, file, &world));
    sward_world_file_destroy(file);

    SwardViewerDef viewer;
    check(sward_viewer_def_init(&viewer, sizeof viewer));
    SwardViewerId player = 0;
    check(sward_world_add_viewer(world, &viewer, &player));
    check(sward_world_settle(world)); // Waits for the first chunks, as behind a loading screen.

    const SwardArea glade = {.kind = SWARD_AREA_CIRCLE, .center = {50, -10}, .radius = 12};
    size_t uploaded = 0;
    SwardMeshWind wind;
    for (int frame = 0; frame <= 80; frame++) {
        check(sward_world_move_viewer(world, player, (SwardVec3){0.5 * frame, 12, 0}));
        if (frame == 20) {
            check(sward_world_raise(world, (SwardVec2){30, 5}, 8, -3));
            check(sward_world_remove_in(world, &glade, "pines"));
        }
        check(sward_world_tick(world, frame / 60.0));
        uploaded += mirror_batches(world);
        check(sward_world_mesh_wind(world, "pine", false, &wind, sizeof wind));
    }

    // Every machine that plays the same steps gets the same hash.
    const SwardRegion around = {.kind = SWARD_REGION_AROUND, .center = {40, 0}};
    uint64_t digest = 0;
    check(sward_world_digest(world, &around, &digest));
    printf("Uploaded %zu bytes. The pines sway by up to %.2f m.\n", uploaded, wind.bound);
    printf("Digest: %016" PRIx64 "\n", digest);
    sward_world_destroy(world);
    return EXIT_SUCCESS;
}
