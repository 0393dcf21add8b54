// The ground, placed groups and actors.

#include "checks.h"

static const SwardFollowEvent *last_event(SwardWorld *world, SwardOwnerKind owner, SwardFollowEventKind kind) {
    const SwardFollowEvent *events = NULL;
    size_t count = 0;
    OK(sward_world_follow_events(world, &events, &count));
    while (count > 0 && (events[count - 1].owner_kind != owner || events[count - 1].kind != kind)) {
        count--;
    }
    EXPECT(count > 0);
    return &events[count - 1];
}

static void a_mirrored_terrain_is_read_back_and_undone(SwardWorld *world) {
    const SwardSamples rect = {4, 6, 2, 2};
    const SwardGroundChange *changes = NULL;
    size_t count = 9;
    float read[4];
    SwardGroundSample sample;
    SwardGround ground;
    bool was_done = false;
    OK(sward_world_set_undo_cap(world, 1 << 20));
    OK(sward_world_take_ground_changes(world, &changes, &count));
    EXPECT(count == 0);
    OK(sward_world_write_heights(world, rect, (float[]){11, 12, 13, 14}, 4));
    OK(sward_world_sample_ground(world, (SwardVec2){2.25, 3}, &sample));
    EXPECT(sample.exists && sample.height == 11.5F && sample.normal.x < 0);
    OK(sward_world_write_holes(world, rect, (uint8_t[]){0, 0, 255, 0}, 4));
    OK(sward_world_read_heights(world, rect, read, 4));
    EXPECT(read[1] == 12 && isnan(read[2]) && read[3] == 14);
    OK(sward_world_take_ground_changes(world, &changes, &count));
    EXPECT(count > 0 && changes[0].samples.column == 4 && changes[0].samples.row == 6 && !changes[0].is_everything);
    OK(sward_world_ground(world, &ground, sizeof ground));
    EXPECT(ground.spacing.x == 0.5 && ground.columns == 0 && ground.undo_steps == 2);
    for (int step = 0; step < 3; step++) {
        OK(sward_world_undo(world, &was_done));
        EXPECT(was_done == (step < 2));
    }
    OK(sward_world_read_heights(world, rect, read, 4));
    EXPECT(read[2] == 10);
}

static void an_actor_sinks_hides_and_comes_back(SwardWorld *world) {
    const SwardVec2 at = {-60, 0};
    const SwardTransform crate = upright(0, at.x, 10.5, at.z);
    SwardActorDef def;
    SwardActor actor;
    OK(sward_actor_def_init(&def, sizeof def));
    OK(sward_world_track_actor(world, 42, &def, &crate));
    OK(sward_world_raise(world, at, 6, -2));
    OK(sward_world_settle(world));
    const SwardFollowEvent *event = last_event(world, SWARD_OWNER_ACTOR, SWARD_FOLLOW_EVENT_MOVED);
    EXPECT(event->owner == 42 && event->transform.position.y == 8.5);
    OK(sward_world_hole(world, at, 2));
    OK(sward_world_settle(world));
    EXPECT(last_event(world, SWARD_OWNER_ACTOR, SWARD_FOLLOW_EVENT_HIDDEN)->reason == SWARD_REASON_HOLE);
    OK(sward_world_fill(world, at, 2));
    const SwardTransform lifted = upright(0, at.x, 9, at.z);
    OK(sward_world_move_actor(world, 42, &lifted));
    OK(sward_world_flatten(world, at, 6, 10));
    OK(sward_world_settle(world));
    OK(sward_world_actor(world, 42, &actor, sizeof actor));
    EXPECT(actor.hidden == SWARD_REASON_NONE && actor.transform.position.y == 11);
    OK(sward_world_untrack_actor(world, 42));
}

static void a_group_follows_and_takes_plantings(SwardWorld *world) {
    const SwardTransform row[] = {upright(1, 100, 10, 0), upright(2, 110, 10, 0), upright(3, 120, 10, 0)};
    SwardPlacedDef def;
    SwardPlaced group;
    SwardPlacedId ids[3] = {0};
    size_t count = 0;
    OK(sward_placed_def_init(&def, sizeof def));
    def.name = "row";
    def.mesh = "pine";
    OK(sward_world_add_placed(world, &def, row, 3, &ids[0]));
    OK(sward_world_placed_named(world, "row", &ids[1]));
    OK(sward_world_placed_ids(world, &ids[2], 1, &count));
    EXPECT(count == 1 && ids[1] == ids[0] && ids[2] == ids[0]);
    OK(sward_world_settle(world));
    EXPECT(last_event(world, SWARD_OWNER_PLACED, SWARD_FOLLOW_EVENT_REGISTERED)->owner == ids[0]);
    OK(sward_world_raise(world, (SwardVec2){110, 0}, 4, 1));
    OK(sward_world_settle(world));
    OK(sward_world_placed(world, ids[0], &group, sizeof group));
    EXPECT(group.changed_first == 1 && group.changed_end == 2 && group.transforms[1].position.y == 11);
    EXPECT(strcmp(group.mesh, "pine") == 0 && group.bounds_max.x > 120);

    const SwardTransform sapling = upright(4, 110, 11, 1);
    OK(sward_world_plant(world, ids[0], &sapling, 1));
    OK(sward_world_uproot(world, ids[0], (uint64_t[]){1, 2, 3}, 3));
    OK(sward_world_settle(world));
    OK(sward_world_placed(world, ids[0], &group, sizeof group));
    EXPECT(group.transforms_count == 1 && group.transforms[0].position.y == 11);

    const SwardTransform seed = upright(5, 110, -40, 0);
    OK(sward_world_plant_on_ground(world, ids[0], &seed, 1));
    OK(sward_world_remove(world, "row", 4));
    FAILS(SWARD_ERROR_STALE_ID, "", sward_world_remove(world, "row", 77));
    OK(sward_world_settle(world));
    OK(sward_world_placed(world, ids[0], &group, sizeof group));
    EXPECT(group.transforms_count == 1 && group.transforms[0].position.y == 11 && group.transforms[0].id == 5);
    OK(sward_world_remove_placed(world, ids[0]));
}

static void a_prepared_group_is_added_once_and_names_what_is_felled(SwardWorld *world) {
    const SwardTransform row[] = {upright(1, 200, 10, 0), upright(2, 210, 10, 0), upright(3, 220, 10, 0)};
    SwardPlacedDef def;
    SwardPreparedGroup *prepared = NULL;
    SwardPlacedId id = 0, again = 0;
    SwardPlaced group;
    OK(sward_placed_def_init(&def, sizeof def));
    def.name = "prepared";
    def.mesh = "pine";
    def.is_on_current_ground = true;
    FAILS(SWARD_ERROR_INVALID, "is_on_current_ground", sward_prepared_group_create(&def, row, 3, &prepared));
    def.is_on_current_ground = false;
    OK(sward_prepared_group_create(&def, row, 3, &prepared));
    OK(sward_world_add_prepared(world, prepared, &id));
    FAILS(SWARD_ERROR_INVALID, "used already", sward_world_add_prepared(world, prepared, &again));
    sward_prepared_group_destroy(prepared);
    OK(sward_world_set_moved_events(world, id, false));
    OK(sward_world_settle(world));

    OK(sward_world_remove(world, "prepared", 1));
    OK(sward_world_settle(world));
    const SwardFollowEvent *hidden = last_event(world, SWARD_OWNER_PLACED, SWARD_FOLLOW_EVENT_HIDDEN);
    EXPECT(hidden->transform.id == 1 && hidden->reason == SWARD_REASON_REMOVED);
    OK(sward_world_placed(world, id, &group, sizeof group));
    EXPECT(group.transforms_count == 2 && group.changed_first == 0 && group.changed_end == 1);

    OK(sward_world_plant(world, id, row, 1));
    OK(sward_world_settle(world));
    EXPECT(last_event(world, SWARD_OWNER_PLACED, SWARD_FOLLOW_EVENT_RESTORED)->reason == SWARD_REASON_PLANTED);
    OK(sward_world_remove_placed(world, id));
}

static void an_actor_in_a_pit_stays_on_its_floor(SwardWorld *world) {
    SwardTransform crate = upright(0, -90, 7, 0);
    SwardActorDef def;
    SwardActor actor;
    OK(sward_actor_def_init(&def, sizeof def));
    OK(sward_world_raise(world, (SwardVec2){-90, 0}, 9, -3));
    OK(sward_world_track_actor(world, 1, &def, &crate));
    def.is_on_unedited_ground = true;
    crate.position.y = 10;
    OK(sward_world_track_actor(world, 2, &def, &crate));
    OK(sward_world_settle(world));
    for (uint64_t key = 1; key <= 2; key++) {
        OK(sward_world_actor(world, key, &actor, sizeof actor));
        EXPECT(actor.transform.position.y == 7);
    }
}

static void axes_turn_both_ways(void) {
    SwardTransform one = {.position = {1, 2, 3}, .rotation = {0.5F, -0.5F, 0.5F, 0.5F}, .scale = {4, 5, 6}};
    OK(sward_convert_transforms(SWARD_AXES_SWARD, SWARD_AXES_UNREAL, &one, 1));
    EXPECT(one.position.y == 300 && one.scale.z == 5 && one.rotation.z == 0.5F);
    OK(sward_convert_transforms(SWARD_AXES_UNREAL, SWARD_AXES_UNITY, &one, 1));
    EXPECT(one.position.y == 2 && one.position.z == -3 && one.scale.z == 6);
    EXPECT(one.rotation.x == -0.5F && one.rotation.y == 0.5F && one.rotation.z == 0.5F);
}

void test_following(void) {
    SwardViewerId viewer = 0;
    SwardWorld *world = forest(&viewer);
    a_mirrored_terrain_is_read_back_and_undone(world);
    an_actor_sinks_hides_and_comes_back(world);
    a_group_follows_and_takes_plantings(world);
    a_prepared_group_is_added_once_and_names_what_is_felled(world);
    an_actor_in_a_pit_stays_on_its_floor(world);
    axes_turn_both_ways();
    sward_world_destroy(world);
}
