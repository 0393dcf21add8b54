// A whole integration in C99: it loads a world, walks through it, and keeps an instance buffer of
// matrices and a level of detail (LOD) for each part. Replace `Buffer` with your engine's own.

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

#include <sward.h>

typedef struct {
    uint8_t *bytes; // Three rows of four floats for each instance, measured from `part.origin`.
    SwardPart part; // Its mesh, count, LOD and bounds.
} Buffer;

static Buffer buffers[4096]; // By the part's number. A game would let this array grow.

static void check(SwardResult result) {
    if (result != SWARD_OK) {
        (void)fprintf(stderr, "%s\n", sward_last_error());
        exit(EXIT_FAILURE);
    }
}

static void apply(const SwardDrawSet *set, SwardChange change) {
    assert(change.part < sizeof buffers / sizeof *buffers);
    Buffer *buffer = &buffers[change.part];
    const SwardPart *part = &buffer->part;
    if (change.kind == SWARD_CHANGE_ADDED || change.kind == SWARD_CHANGE_UPDATED) {
        check(sward_draw_set_part(set, change.part, &buffer->part, sizeof *part));
    }
    if (change.kind == SWARD_CHANGE_ADDED) {
        buffer->bytes = calloc(part->capacity, part->stride);
    } else if (change.kind == SWARD_CHANGE_DIRTY) {
        uint8_t *start = buffer->bytes + (size_t)change.first * part->stride;
        const size_t size = (size_t)(change.end - change.first) * part->stride;
        check(sward_draw_set_write(set, change.part, change.first, change.end, part->origin, start, size));
    } else if (change.kind == SWARD_CHANGE_REMOVED) {
        free(buffer->bytes);
        *buffer = (Buffer){0};
    }
}

int main(int argc, char **argv) {
    SwardWorldFile *file = NULL;
    SwardWorld *world = NULL;
    SwardWorldDef world_def;
    SwardViewerDef viewer_def;
    SwardViewerId viewer = 0;
    check(sward_world_file_load(argc > 1 ? argv[1] : "forest.toml", &file));
    check(sward_world_def_init(&world_def, sizeof world_def));
    check(sward_world_from_file(&world_def, file, &world));
    check(sward_viewer_def_init(&viewer_def, sizeof viewer_def));
    check(sward_world_add_viewer(world, &viewer_def, &viewer));
    check(sward_world_settle(world)); // Waits for the first chunks, as behind a loading screen.

    SwardDrawSet *set = NULL;
    SwardDrawDef draw_def;
    SwardLodsDef lods;
    check(sward_draw_def_init(&draw_def, sizeof draw_def));
    check(sward_draw_set_create(&draw_def, &set));
    check(sward_lods_def_init(&lods, sizeof lods));
    lods.least_pixels = (const float[]){200, 80}; // The engine has three LODs of the pine.
    lods.least_pixels_count = 2;
    check(sward_draw_set_set_lods(set, "pine", &lods));

    for (int frame = 0; frame < 120; frame++) {
        const SwardCamera camera = {.position = {0.25 * frame, 12, 0}, .field_of_view = 60, .height = 1080};
        const SwardChange *changes = NULL;
        size_t count = 0;
        check(sward_world_move_viewer(world, viewer, camera.position));
        check(sward_world_tick(world, frame / 60.0));
        check(sward_draw_set_sync(set, world, &camera, &changes, &count));
        for (size_t i = 0; i < count; i++) {
            apply(set, changes[i]);
        }
    }

    unsigned drawn[3] = {0};
    for (size_t i = 0; i < sizeof buffers / sizeof *buffers; i++) {
        if (buffers[i].bytes != NULL && buffers[i].part.lod >= 0) {
            drawn[buffers[i].part.lod] += buffers[i].part.count; // One instanced draw call.
        }
        free(buffers[i].bytes);
    }
    printf("Drawing %u, %u and %u instances at LODs 0, 1 and 2.\n", drawn[0], drawn[1], drawn[2]);
    sward_draw_set_destroy(set);
    sward_world_destroy(world);
    sward_world_file_destroy(file);
    return drawn[0] > 0 && drawn[1] > 0 && drawn[2] > 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
