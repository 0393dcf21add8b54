// Queries, felling, colliders, masks and saves.

#include "checks.h"

static const SwardVec3 HERE = {0, 11, 0};

static SwardFound queries_agree(SwardWorld *world) {
    SwardFound near[2];
    SwardFound one;
    size_t count = 0;
    OK(sward_world_in_sphere(world, HERE, 15, SWARD_COLLIDING_LAYERS, near, 2, &count));
    EXPECT(count > 10 && near[0].distance <= near[1].distance && near[0].layer == near[1].layer);
    EXPECT(strcmp(near[0].layer, "pines") == 0 && near[0].solid.kind == SWARD_SOLID_CAPSULE);
    const SwardVec3 at = near[0].transform.position;
    OK(sward_world_nearest(world, HERE, 15, "pines", &one));
    EXPECT(one.exists && one.transform.id == near[0].transform.id);
    OK(sward_world_cast_ray(world, HERE, (SwardVec3){at.x, 0, at.z}, 15, "pines", &one));
    EXPECT(one.exists && fabs(one.distance - (hypot(at.x, at.z) - one.solid.radius)) < 1e-6);
    OK(sward_world_in_box(world, (SwardVec3){at.x, 12, at.z}, (SwardVec3){at.x, 13, at.z}, "pines\ngrass", near, 2, &count));
    EXPECT(count == 1);
    FAILS(SWARD_ERROR_NOT_RESIDENT, "", sward_world_in_sphere(world, HERE, 90, NULL, NULL, 0, &count));
    return one;
}

static void a_felled_tree_loses_its_collider(SwardWorld *world, SwardFound tree) {
    const SwardColliderEvent *events = NULL;
    size_t count = 0;
    uint64_t collider = 0;
    bool is_removed = false;
    const char *why = NULL;
    OK(sward_world_collider_events(world, &events, &count));
    for (size_t i = 0; i < count; i++) {
        collider = events[i].instance == tree.transform.id && events[i].layer == tree.layer ? events[i].collider : collider;
    }
    const size_t entered = count;
    OK(sward_world_clear_events(world));
    OK(sward_world_collider_events(world, &events, &count));
    EXPECT(count == 0);
    OK(sward_world_colliders(world, &events, &count));
    EXPECT(count == entered);
    SwardRemoval removal;
    OK(sward_world_remove(world, tree.layer, tree.transform.id));
    OK(sward_world_removals(world, &removal, 1, &count));
    EXPECT(count == 1 && removal.id == tree.transform.id && fabs(removal.position.x - tree.transform.position.x) < 0.01);
    OK(sward_world_settle(world));
    OK(sward_world_collider_events(world, &events, &count));
    EXPECT(count == 1 && events[0].kind == SWARD_COLLIDER_EVENT_LEFT && events[0].collider == collider);
    OK(sward_world_is_removed(world, "pines", tree.transform.id, &is_removed));
    OK(sward_world_explain(world, (SwardVec2){tree.transform.position.x, tree.transform.position.z}, &why));
    EXPECT(is_removed && strstr(why, "removed") != NULL);
    OK(sward_world_find(world, "pines", tree.transform.id, &tree));
    EXPECT(!tree.exists);
}

static void a_mask_is_set_and_painted(SwardWorld *world) {
    SwardMaskDef mask;
    float value = 0;
    OK(sward_mask_def_init(&mask, sizeof mask));
    mask.name = "wet";
    mask.values = (float[]){0, 1, 0, 1};
    mask.values_count = 4;
    mask.columns = 2;
    mask.spacing.x = 4;
    OK(sward_world_set_mask(world, &mask));
    OK(sward_world_mask_at(world, "wet", (SwardVec2){1, 0}, &value));
    EXPECT(fabsf(value - 0.25F) < 1e-4F);
    OK(sward_world_paint(world, "wet", (SwardVec2){0, 0}, 2, 1));
    OK(sward_world_write_mask(world, "wet", (SwardSamples){1, 0, 1, 1}, (float[]){0}, 1));
    OK(sward_world_mask_at(world, "wet", (SwardVec2){1, 0}, &value));
    EXPECT(fabsf(value - 0.75F) < 1e-4F);
}

static void a_save_carries_play_to_another_world(SwardWorld *world) {
    SwardViewerId viewer = 0;
    SwardWorld *other = forest(&viewer);
    SwardKeepOutDef house;
    SwardKeepOutId id = 0;
    const uint8_t *save = NULL;
    size_t count = 0;
    double seconds = 0;
    const char *warnings = NULL;
    const uint64_t untouched = digest_of(other);
    OK(sward_keep_out_def_init(&house, sizeof house));
    house.name = "house";
    OK(sward_world_add_keep_out(world, &(SwardArea){.center = {9, 9}, .radius = 5}, &house, &id));
    OK(sward_world_tick(world, 12));
    OK(sward_world_save(world, &save, &count));
    FAILS(SWARD_ERROR_INVALID, "", sward_world_load(other, save, count - 1));
    OK(sward_world_load(other, save, count));
    OK(sward_world_seconds(other, &seconds));
    OK(sward_world_warnings(other, &warnings));
    EXPECT(digest_of(other) == digest_of(world) && digest_of(other) != untouched);
    EXPECT(seconds == 12 && strstr(warnings, "\"wet\"") != NULL);

    OK(sward_world_keep_out_named(other, "house", &id));
    OK(sward_world_remove_keep_out(other, id));
    OK(sward_world_bring_back_in(other, &(SwardArea){.radius = 20}, NULL));
    EXPECT(digest_of(other) == untouched);
    sward_world_destroy(other);
}

void test_playing(void) {
    SwardViewerId viewer = 0;
    SwardWorld *world = forest(&viewer);
    a_felled_tree_loses_its_collider(world, queries_agree(world));
    a_mask_is_set_and_painted(world);
    a_save_carries_play_to_another_world(world);
    sward_world_destroy(world);
}
