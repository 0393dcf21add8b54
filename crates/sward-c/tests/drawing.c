// A draw set holds what the batches hold, and refuses what it cannot do.

#include "checks.h"

static const SwardCamera CAMERA = {.position = {0, 0, 1200}, .field_of_view = 60, .height = 1080};

static SwardDrawSet *draw_set(SwardLayout layout, SwardGrouping grouping) {
    SwardDrawSet *set = NULL;
    SwardDrawDef def;
    SwardLodsDef lods;
    OK(sward_draw_def_init(&def, sizeof def));
    def.layout = layout;
    def.grouping = grouping;
    def.axes = SWARD_AXES_UNREAL;
    OK(sward_draw_set_create(&def, &set));
    OK(sward_lods_def_init(&lods, sizeof lods));
    lods.least_pixels = (const float[]){80, 200};
    lods.least_pixels_count = 2;
    FAILS(SWARD_ERROR_INVALID, "least_pixels", sward_draw_set_set_lods(set, "pine", &lods));
    lods.least_pixels = (const float[]){200, 80};
    lods.variants = 2;
    lods.cluster_size = 1;
    OK(sward_draw_set_set_lods(set, "pine", &lods));
    return set;
}

// Each matrix is that of its slot's transform.
static void expect_matrices(const SwardDrawSet *set, uint32_t number, const SwardPart *part) {
    static SwardMatrix written[16384];
    static float variations[16384];
    OK(sward_draw_set_write(set, number, 0, part->count, part->origin, (uint8_t *)written, sizeof written));
    OK(sward_draw_set_variations(set, number, 0, variations, part->count));
    for (uint32_t slot = 0; slot < part->count; slot += 37) {
        SwardTransform transform;
        SwardMatrix expected;
        OK(sward_draw_set_transform(set, number, slot, &transform));
        OK(sward_make_matrices(&transform, 1, part->origin, &expected, 1));
        for (int i = 0; i < 16; i++) {
            EXPECT(fabsf(written[slot].values[i] - expected.values[i]) < (i < 12 ? 1e-5F : 0.01F));
        }
        EXPECT((uint32_t)(65536 * variations[slot]) == transform.custom);
        EXPECT(transform.position.x > part->bounds_min.x && transform.position.z < part->bounds_max.z);
        EXPECT(strcmp(part->mesh, "pine") != 0 || (uint32_t)(256 * variations[slot]) % 2 == part->variant);
    }
}

static void test_parts(SwardWorld *world) {
    SwardDrawSet *set = draw_set(SWARD_LAYOUT_MATRIX4X4, SWARD_GROUPING_BY_DISTANCE);
    const SwardChange *changes = NULL;
    size_t count = 0;
    uint64_t instances = 0;
    SwardPart part = {0};
    SwardStats stats;
    OK(sward_draw_set_settle(set, world, &CAMERA, &changes, &count));
    for (size_t i = 0; i < count; i++) {
        OK(sward_draw_set_part(set, changes[i].part, &part, sizeof part));
        if (changes[i].kind == SWARD_CHANGE_DIRTY) {
            instances += changes[i].end - changes[i].first;
            expect_matrices(set, changes[i].part, &part);
        }
    }
    OK(sward_world_stats(world, &stats, sizeof stats));
    EXPECT(count > 0 && instances == stats.instances && part.stride == sizeof(SwardMatrix));

    const uint32_t last = changes[count - 1].part;
    uint8_t bytes[64];
    float variation = 0;
    SwardTransform transform;
    SwardBatchBlock block;
    FAILS(SWARD_ERROR_INVALID, "room for 63", sward_draw_set_write(set, last, 0, 1, part.origin, bytes, 63));
    FAILS(SWARD_ERROR_INVALID, "slots", sward_draw_set_write(set, last, 1, 0, part.origin, bytes, 64));
    FAILS(SWARD_ERROR_INVALID, "slots", sward_draw_set_variations(set, last, part.count, &variation, 1));
    FAILS(SWARD_ERROR_INVALID, "slot", sward_draw_set_transform(set, last, part.count, &transform));
    FAILS(SWARD_ERROR_INVALID, "packed", sward_draw_set_block(set, last, part.origin, &block));
    FAILS(SWARD_ERROR_STALE_ID, "", sward_draw_set_part(set, UINT32_MAX, &part, sizeof part));
    FAILS(SWARD_ERROR_INVALID, "field_of_view", sward_draw_set_sync(set, world, &(SwardCamera){0}, &changes, &count));
    FAILS(SWARD_ERROR_NULL, "set", sward_draw_set_sync(NULL, world, &CAMERA, &changes, &count));
    OK(sward_draw_set_sync(set, world, &CAMERA, &changes, &count));
    EXPECT(count == 0);
    sward_draw_set_destroy(set);
}

// With one plane, the runs hold the pines on its inner side, and none that are far outside.
static void test_runs(SwardWorld *world) {
    static SwardRun runs[1024];
    SwardDrawSet *set = draw_set(SWARD_LAYOUT_PACKED, SWARD_GROUPING_SORTED);
    const SwardPlane east = {.normal = {1, 0, 0}, .offset = -5000};
    const SwardChange *changes = NULL;
    size_t count = 0;
    bool is_settled = true;
    unsigned drawn = 0;
    OK(sward_draw_set_set_budget(set, 0));
    OK(sward_draw_set_sync(set, world, &CAMERA, &changes, &count));
    OK(sward_draw_set_is_settled(set, &is_settled));
    EXPECT(count == 3 && !is_settled);
    OK(sward_draw_set_settle(set, world, &CAMERA, &changes, &count));
    SwardPart part;
    for (uint32_t number = 0; sward_draw_set_part(set, number, &part, sizeof part) == SWARD_OK; number++) {
        SwardBatchBlock block;
        size_t run = 0;
        OK(sward_draw_set_block(set, number, CAMERA.position, &block));
        OK(sward_draw_set_runs(set, number, &CAMERA, &east, 1, runs, COUNT(runs), &count));
        for (uint32_t slot = 0; slot < part.count && strcmp(part.mesh, "pine") == 0; slot++) {
            SwardTransform pine;
            OK(sward_draw_set_transform(set, number, slot, &pine));
            run += run < count && slot == runs[run].first + runs[run].count;
            const bool is_drawn = run < count && slot >= runs[run].first;
            EXPECT(is_drawn ? pine.position.x > -3000 : pine.position.x < 5000);
            drawn += is_drawn;
        }
    }
    EXPECT(drawn > 100);
    sward_draw_set_destroy(set);
}

// A layer on level ground, halfway up a gradient from black to (200, 100, 0).
static void test_colors(void) {
    static const char WORLD[] = "format = 1\nground = { flat = 10 }\nmeshes.tuft = { size = [1, 1, 1], sink = 0 }\n"
                                "[[layers]]\nname = 'lawn'\nmeshes = [{ mesh = 'tuft' }]\nradius = 3\n"
                                "tint = { colors = ['#000000', '#c86400'], by = { altitude = [0, 20] } }\n";
    const SwardMemoryFile files[] = {{"a.toml", (const uint8_t *)WORLD, sizeof WORLD - 1}};
    SwardWorldFile *file = NULL;
    SwardWorld *world = NULL;
    SwardWorldDef def;
    SwardViewerDef viewer;
    SwardViewerId id = 0;
    OK(sward_world_def_init(&def, sizeof def));
    OK(sward_viewer_def_init(&viewer, sizeof viewer));
    OK(sward_world_file_from_memory("a.toml", files, 1, &file));
    OK(sward_world_from_file(&def, file, &world));
    OK(sward_world_add_viewer(world, &viewer, &id));
    OK(sward_world_settle(world));

    SwardDrawSet *set = draw_set(SWARD_LAYOUT_MATRIX4X4, SWARD_GROUPING_PLAIN);
    const SwardChange *changes = NULL;
    size_t count = 0;
    SwardPart part;
    uint8_t bytes[4];
    float linear[4];
    OK(sward_draw_set_settle(set, world, &CAMERA, &changes, &count));
    OK(sward_draw_set_part(set, 0, &part, sizeof part));
    OK(sward_draw_set_write_colors(set, 0, 0, 1, SWARD_COLOR_FORMAT_SRGBA8, bytes, sizeof bytes));
    OK(sward_draw_set_write_colors(set, 0, 0, 1, SWARD_COLOR_FORMAT_LINEAR_RGBA, (uint8_t *)linear, sizeof linear));
    EXPECT(part.is_tinted && memcmp(bytes, (const uint8_t[]){100, 50, 0, 255}, 4) == 0);
    EXPECT(fabsf(linear[0] - 0.12744F) < 1e-5F && linear[3] == 1);
    FAILS(SWARD_ERROR_INVALID, "room for 4",
          sward_draw_set_write_colors(set, 0, 0, 1, SWARD_COLOR_FORMAT_LINEAR_RGB, bytes, sizeof bytes));

    // The draw set has Unreal's axes, and the world has Sward's.
    SwardTintBlock of_part;
    SwardTintBlock of_layer;
    OK(sward_draw_set_tint_block(set, 0, (SwardVec3){0, 0, 500}, &of_part));
    OK(sward_world_tint_block(world, "lawn", (SwardVec3){0, 5, 0}, &of_layer));
    EXPECT(of_part.words[0] != 0 && memcmp(&of_part, &of_layer, sizeof of_part) == 0);
    FAILS(SWARD_ERROR_UNKNOWN_NAME, "lwan", sward_world_tint_block(world, "lwan", part.origin, &of_layer));

    SwardFound found;
    SwardVec3f color;
    float variation = -1;
    OK(sward_world_nearest(world, (SwardVec3){0, 10, 0}, 1, "lawn", &found));
    OK(sward_world_color_of(world, "lawn", &found.transform, &color));
    OK(sward_world_variation_of(world, "lawn", &found.transform, &variation));
    EXPECT(color.x == 100 / 255.0F && color.y == 50 / 255.0F && color.z == 0);
    EXPECT(variation > 0 && 65536 * variation == (float)found.transform.custom);
    FAILS(SWARD_ERROR_UNKNOWN_NAME, "lwan", sward_world_color_of(world, "lwan", &found.transform, &color));
    sward_draw_set_destroy(set);
    sward_world_destroy(world);
    sward_world_file_destroy(file);
}

void test_drawing(void) {
    test_colors();
    SwardViewerId viewer = 0;
    SwardWorld *world = forest(&viewer);
    test_parts(world);
    test_runs(world);
    sward_world_destroy(world);
}
