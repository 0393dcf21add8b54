// Bad arguments are error codes, and change nothing.

#include "checks.h"

static void nulls_and_sizes(SwardWorld *world) {
    SwardViewerDef def;
    SwardViewerId id = 77;
    SwardStats stats;
    SwardWorldFile *file = NULL;
    OK(sward_viewer_def_init(&def, sizeof def));
    FAILS(SWARD_ERROR_NULL, "`world`", sward_world_tick(NULL, 0));
    FAILS(SWARD_ERROR_NULL, "`def`", sward_world_add_viewer(world, NULL, &id));
    FAILS(SWARD_ERROR_NULL, "`out`", sward_world_add_viewer(world, &def, NULL));
    FAILS(SWARD_ERROR_NULL, "`layer`", sward_world_remove(world, NULL, 1));
    FAILS(SWARD_ERROR_NULL, "`save`", sward_world_load(world, NULL, 9));
    FAILS(SWARD_ERROR_NULL, "`task`", sward_task_run(NULL));
    sward_world_destroy(NULL);
    sward_world_file_destroy(NULL);
    sward_task_cancel(NULL);

    FAILS(SWARD_ERROR_SIZE, "newer", sward_world_stats(world, &stats, sizeof stats + 8));
    FAILS(SWARD_ERROR_SIZE, "size of 8", sward_viewer_def_init(&def, 8));
    def.size = 0;
    FAILS(SWARD_ERROR_SIZE, "not initialized", sward_world_add_viewer(world, &def, &id));
    const float heights[3] = {0};
    FAILS(SWARD_ERROR_SIZE, "2 by 2", sward_world_write_heights(world, (SwardSamples){0, 0, 2, 2}, heights, 3));
    FAILS(SWARD_ERROR_SIZE, "elements", sward_world_load(world, (const uint8_t *)heights, SIZE_MAX));
    FAILS(SWARD_ERROR_VERSION, "version", sward_check_version(SWARD_VERSION + 1));
    FAILS(SWARD_ERROR_FILE, "nowhere.toml", sward_world_file_load("nowhere.toml", &file));
    FAILS(SWARD_ERROR_INVALID, "UTF-8", sward_world_remove(world, "\xff", 1));
    FAILS(SWARD_ERROR_UNKNOWN_NAME, "\"oaks\"", sward_world_remove(world, "oaks", 1));
    FAILS(SWARD_ERROR_INVALID, "`area.kind` is 9", sward_world_remove_in(world, &(SwardArea){.kind = 9}, NULL));
    EXPECT(id == 77 && file == NULL);
}

static void numbers_that_are_not_finite(SwardWorld *world, SwardViewerId viewer, double bad) {
    const SwardVec3 point = {0, bad, 0};
    const SwardVec2 at = {0, bad};
    const float height = (float)bad;
    SwardTransform transform = upright(1, 0, bad, 0);
    SwardActorDef actor;
    SwardFound found;
    SwardGroundSample sample;
    SwardOriginBlock origin;
    SwardVec3 moved;
    SwardVec3f velocity;
    SwardMatrix matrix;
    size_t count = 0;
    OK(sward_actor_def_init(&actor, sizeof actor));
    const SwardResult results[] = {
        sward_world_tick(world, bad),
        sward_world_set_budget(world, bad),
        sward_world_set_quality(world, bad),
        sward_world_move_viewer(world, viewer, point),
        sward_world_raise(world, at, 1, 1),
        sward_world_raise(world, (SwardVec2){0, 0}, bad, 1),
        sward_world_flatten(world, (SwardVec2){0, 0}, 1, bad),
        sward_world_write_heights(world, (SwardSamples){0, 0, 1, 1}, &height, 1),
        sward_world_load_heights(world, (SwardSamples){0, 0, 1, 1}, &height, 1),
        sward_world_sample_ground(world, at, &sample),
        sward_world_track_actor(world, 1, &actor, &transform),
        sward_world_remove_in(world, &(SwardArea){.radius = bad}, NULL),
        sward_world_nearest(world, point, 1, NULL, &found),
        sward_world_in_box(world, point, point, NULL, NULL, 0, &count),
        sward_world_cast_ray(world, (SwardVec3){0, 0, 0}, point, 1, NULL, &found),
        sward_world_set_wind_strength(world, bad, 0.5),
        sward_world_set_wind_strength(world, 0, bad),
        sward_world_set_wind_direction(world, 0, at),
        sward_world_blast(world, 0, point, 1, 1),
        sward_world_set_bender(world, 0, 1, point, 1, 1),
        sward_world_wind_at(world, point, &velocity),
        sward_world_pushes(world, point, false, NULL, 0, &count),
        sward_world_sway_point(world, "pine", &transform, (SwardVec3f){0, 0, 0}, &moved),
        sward_world_sway_point_on_surface(world, "pine", &transform, (SwardVec3f){0, 0, 0}, &moved),
        sward_make_origin_block(point, &origin),
        sward_convert_point(SWARD_AXES_UNITY, SWARD_AXES_SWARD, point, &moved),
        sward_convert_transforms(SWARD_AXES_UNITY, SWARD_AXES_SWARD, &transform, 1),
        sward_make_matrices(&transform, 1, (SwardVec3){0, 0, 0}, &matrix, 1),
    };
    for (size_t i = 0; i < COUNT(results); i++) {
        expect(results[i] == SWARD_ERROR_INVALID, "the call with this number, from 0, refuses it", __FILE__, (int)i);
    }
}

static void stale_ids(SwardWorld *world, SwardViewerId viewer) {
    SwardBatchId batch_id = 0;
    SwardBatch batch;
    SwardPlaced placed;
    SwardZoneId zone = 0;
    SwardViewerId next = 0;
    SwardViewerDef def;
    size_t count = 0;
    OK(sward_world_add_zone(world, &(SwardArea){.kind = SWARD_AREA_RECT, .max = {1, 1}}, NULL, &zone));
    FAILS(SWARD_ERROR_STALE_ID, "", sward_world_remove_zone(world, viewer));
    FAILS(SWARD_ERROR_STALE_ID, "", sward_world_release_region(world, viewer));
    OK(sward_world_batch_ids(world, &batch_id, 1, &count));
    FAILS(SWARD_ERROR_SIZE, "room for 0", sward_world_batch_transforms(world, batch_id, SWARD_AXES_SWARD, NULL, 0, &count));

    OK(sward_world_remove_viewer(world, viewer));
    OK(sward_world_settle(world));
    OK(sward_viewer_def_init(&def, sizeof def));
    OK(sward_world_add_viewer(world, &def, &next));
    OK(sward_world_settle(world));
    const uint64_t ids[] = {viewer, batch_id, 0, UINT64_MAX};
    for (size_t i = 0; i < COUNT(ids); i++) {
        FAILS(SWARD_ERROR_STALE_ID, "", sward_world_move_viewer(world, ids[i], def.position));
        FAILS(SWARD_ERROR_STALE_ID, "", sward_world_batch(world, ids[i], &batch, sizeof batch));
        FAILS(SWARD_ERROR_STALE_ID, "", sward_world_placed(world, ids[i], &placed, sizeof placed));
        FAILS(SWARD_ERROR_STALE_ID, "", sward_world_remove_keep_out(world, ids[i]));
        FAILS(SWARD_ERROR_STALE_ID, "", sward_world_untrack_actor(world, ids[i]));
    }
}

void test_refusals(void) {
    SwardViewerId viewer = 0;
    SwardWorld *world = forest(&viewer);
    const uint64_t before = digest_of(world);
    nulls_and_sizes(world);
    numbers_that_are_not_finite(world, viewer, NAN);
    numbers_that_are_not_finite(world, viewer, INFINITY);
    stale_ids(world, viewer);
    EXPECT(digest_of(world) == before);
    sward_world_destroy(world);
}
