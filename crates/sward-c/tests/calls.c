// Decodes any bytes into a sequence of valid and invalid calls. libFuzzer also runs it: `cargo xtask fuzz calls`.

#include "checks.h"

// A few ids of each kind. Some are stale, and some never existed.
typedef struct {
    const uint8_t *bytes;
    size_t left;
    SwardWorld *world;
    uint64_t ids[8];
    double seconds;
} Play;

static unsigned byte(Play *play) {
    if (play->left == 0) {
        return 0;
    }
    play->left--;
    return *play->bytes++;
}

// Returns a number that is either small or past every limit. Those in between would only be slow.
static double number(Play *play) {
    static const double odd[] = {NAN, INFINITY, -INFINITY, 1e300, -1e19, 1e-310, -0.0, -1, -9, 0.999};
    const unsigned pick = byte(play);
    return pick < 246 ? 0.25 * (pick % 123) : odd[pick - 246];
}

static SwardVec2 spot(Play *play) {
    const double x = number(play);
    return (SwardVec2){x, number(play)};
}

static SwardVec3 point(Play *play) {
    const SwardVec2 at = spot(play);
    return (SwardVec3){at.x, number(play), at.z};
}

static const char *name(Play *play) {
    static const char *const names[] = {"a", "b", "a", "a\nb", "", NULL, "\xff", SWARD_COLLIDING_LAYERS};
    return names[byte(play) % COUNT(names)];
}

static uint64_t *id(Play *play) {
    return &play->ids[byte(play) % COUNT(play->ids)];
}

static SwardSamples samples(Play *play) {
    static const int32_t starts[] = {0, 3, 30, 62, -2, INT32_MAX, INT32_MIN, 64};
    static const uint32_t sides[] = {4, 4, 2, 8, 0, 1, 16, UINT32_MAX};
    const unsigned first = byte(play);
    const unsigned size = byte(play);
    return (SwardSamples){starts[first % 8], starts[first / 8 % 8], sides[size % 8], sides[size / 8 % 8]};
}

static SwardTransform transform(Play *play) {
    const SwardVec3 at = point(play);
    SwardTransform made = upright(byte(play) % 4, at.x, at.y, at.z);
    made.scale.y = (float)number(play);
    made.rotation.x = byte(play) < 240 ? 0 : (float)number(play);
    return made;
}

static SwardFollowOverrides overrides(Play *play) {
    const unsigned bits = byte(play);
    return (SwardFollowOverrides){.mode = bits % 6,
                                  .has_slope_limit = bits & 8U,
                                  .has_align = bits & 16U,
                                  .align = true,
                                  .slope_limit = number(play)};
}

static SwardResult change_rules(Play *play) {
    SwardLayerDef layer;
    SwardMeshDef mesh;
    SwardMaskDef mask;
    const SwardMeshChoice choice = {.mesh = name(play)};
    const SwardNeighbor neighbor = {.layer = name(play), .distance = number(play) / 8};
    OK(sward_layer_def_init(&layer, sizeof layer));
    OK(sward_mesh_def_init(&mesh, sizeof mesh));
    OK(sward_mask_def_init(&mask, sizeof mask));
    layer.name = mesh.name = mask.name = name(play);
    layer.follow = overrides(play);
    switch (byte(play) % 6) {
    case 0:
        mesh.bounds_max = point(play);
        mesh.ground_points = byte(play) % 9;
        mesh.wind = byte(play) % 2 ? "bush" : NULL;
        return sward_world_set_mesh(play->world, &mesh);
    case 1:
        mask.outside = number(play);
        return sward_world_set_mask(play->world, &mask);
    case 2:
        return sward_world_remove_layer(play->world, layer.name);
    case 3:
        return sward_world_set_quality(play->world, number(play));
    default:
        layer.meshes = &choice;
        layer.meshes_count = 1;
        layer.avoid = &neighbor;
        layer.avoid_count = byte(play) % 2;
        layer.spacing = 1 + number(play);
        layer.radius = byte(play) % 4;
        layer.mask = byte(play) % 4 ? NULL : name(play);
        layer.zone_kind = byte(play) % 5;
        layer.from_water.max = byte(play) % 4 ? 0 : number(play);
        layer.depth.max = byte(play) % 4 ? 0 : number(play);
        layer.relief.max = layer.relief_radius = byte(play) % 4 ? 0 : number(play);
        layer.collision = layer.align = layer.thins = byte(play) % 2;
        return sward_world_set_layer(play->world, &layer);
    }
}

static SwardResult edit_ground(Play *play) {
    static float heights[256];
    const SwardVec2 at = spot(play);
    const double size = number(play);
    const SwardSamples block = samples(play);
    const size_t count = (size_t)block.columns * block.rows % 257;
    bool was = false;
    heights[0] = heights[5] = (float)number(play);
    switch (byte(play) % 14) {
    case 0: return sward_world_raise(play->world, at, size, heights[0]);
    case 1: return sward_world_flatten(play->world, at, size, heights[0]);
    case 2: return sward_world_smooth(play->world, at, size);
    case 3: return sward_world_hole(play->world, at, size);
    case 4: return sward_world_fill(play->world, at, size);
    case 5: return sward_world_write_heights(play->world, block, heights, count);
    case 6: return sward_world_load_heights(play->world, block, heights, count);
    case 7: return sward_world_unload_ground(play->world, block);
    case 8: return sward_world_load_holes(play->world, block);
    case 9: return sward_world_undo(play->world, &was);
    case 10: return sward_world_redo(play->world, &was);
    case 11: return sward_world_paint(play->world, name(play), at, size, heights[0]);
    case 12: return sward_world_write_mask(play->world, name(play), block, heights, count);
    default: {
        float read[256];
        return sward_world_read_heights(play->world, block, read, count);
    }
    }
}

static SwardResult use_an_area(Play *play) {
    SwardVec2 points[3];
    SwardKeepOutDef def;
    OK(sward_keep_out_def_init(&def, sizeof def));
    for (size_t i = 0; i < COUNT(points); i++) {
        points[i] = spot(play);
    }
    const double size = number(play);
    const SwardArea area = {byte(play) % 5, points[0], size, points[0], points[1], points, 3, size};
    const SwardRegion region = {area.kind, points[0], points[0], points[1]};
    uint64_t *own = id(play);
    def.layers = name(play);
    switch (byte(play) % 9) {
    case 0: return sward_world_add_keep_out(play->world, &area, &def, own);
    case 1: return sward_world_remove_keep_out(play->world, *own);
    case 2: return sward_world_add_zone(play->world, &area, def.layers, own);
    case 3: return sward_world_remove_zone(play->world, *own);
    case 4: return sward_world_remove_in(play->world, &area, def.layers);
    case 5: return sward_world_bring_back_in(play->world, &area, def.layers);
    case 6: return sward_world_request_region(play->world, &region, def.layers, own);
    case 7: return sward_world_settle_region(play->world, *own);
    default: return sward_world_release_region(play->world, *own);
    }
}

static SwardResult draw_lines(Play *play) {
    SwardVec2 points[3];
    double numbers[3];
    SwardPathDef path;
    SwardWaterDef water;
    SwardRowDef row;
    OK(sward_path_def_init(&path, sizeof path));
    OK(sward_water_def_init(&water, sizeof water));
    OK(sward_row_def_init(&row, sizeof row));
    for (size_t i = 0; i < COUNT(points); i++) {
        points[i] = spot(play);
        numbers[i] = number(play);
    }
    const unsigned bits = byte(play);
    uint64_t *own = id(play);
    path.name = water.name = name(play);
    path.points = water.points = row.points = points;
    path.points_count = 3;
    path.smooth = row.stretch = bits & 1U;
    path.closed = row.collision = bits & 2U;
    water.path = row.path = bits & 4U ? path.name : NULL;
    water.points_count = row.points_count = bits & 12U ? 0 : 3;
    water.levels = row.offsets = numbers;
    water.levels_count = row.offsets_count = bits & 16U ? 3 : 0;
    water.kind = byte(play) % 4;
    water.outline.radius = water.kind == SWARD_WATER_LAKE ? numbers[0] : 0;
    water.width = row.spacing = number(play);
    water.level = water.kind == SWARD_WATER_RIVER ? 0 : water.width;
    row.name = bits & 32U ? "bed" : "hedge";
    row.meshes = &(SwardMeshChoice){.mesh = "a"};
    row.meshes_count = 1;
    switch (byte(play) % 9) {
    case 0: return sward_world_set_path(play->world, &path);
    case 1: return sward_world_remove_path(play->world, path.name);
    case 2: return sward_world_add_water(play->world, &water, own);
    case 3: return sward_world_set_water(play->world, *own, &water);
    case 4: return sward_world_set_water_level(play->world, *own, water.level);
    case 5: return sward_world_remove_water(play->world, *own);
    case 6: return sward_world_water_levels_at(play->world, points, 3, numbers, 3);
    case 7: return sward_world_set_row(play->world, &row);
    default: return sward_world_remove_row(play->world, row.name);
    }
}

static SwardResult move_things(Play *play) {
    SwardViewerDef viewer;
    SwardPlacedDef group;
    SwardActorDef actor;
    OK(sward_viewer_def_init(&viewer, sizeof viewer));
    OK(sward_placed_def_init(&group, sizeof group));
    OK(sward_actor_def_init(&actor, sizeof actor));
    const SwardTransform at = transform(play);
    uint64_t *own = id(play);
    viewer.position = at.position;
    viewer.collider_range = number(play);
    group.name = byte(play) % 2 ? "bed" : name(play);
    group.mesh = actor.mesh = name(play);
    group.follow = actor.follow = overrides(play);
    group.collision = group.is_on_current_ground = actor.is_on_current_ground = byte(play) % 2;
    switch (byte(play) % 13) {
    case 0: return sward_world_add_viewer(play->world, &viewer, own);
    case 1: return sward_world_move_viewer(play->world, *own, at.position);
    case 2: return sward_world_set_viewer(play->world, *own, &viewer);
    case 3: return sward_world_remove_viewer(play->world, *own);
    case 4: return sward_world_add_placed(play->world, &group, &at, 1, own);
    case 5: return sward_world_plant(play->world, *own, &at, 1);
    case 6: return sward_world_uproot(play->world, *own, &at.id, 1);
    case 7: return sward_world_remove_placed(play->world, *own);
    case 8: return sward_world_track_actor(play->world, at.id, &actor, &at);
    case 9: return sward_world_move_actor(play->world, at.id, &at);
    case 10: return sward_world_untrack_actor(play->world, at.id);
    case 11: return sward_world_remove(play->world, group.name, at.id);
    default: return sward_world_bring_back(play->world, group.name, at.id);
    }
}

static SwardResult blow(Play *play) {
    SwardWindSourceDef source;
    OK(sward_wind_source_def_init(&source, sizeof source));
    const double at = play->seconds + number(play) / 8;
    const uint64_t key = byte(play) % 3;
    source.position = point(play);
    source.radius = number(play);
    source.kind = byte(play) % 4;
    switch (byte(play) % 10) {
    case 0: return sward_world_set_wind_strength(play->world, at, source.radius);
    case 1: return sward_world_set_wind_direction(play->world, at, spot(play));
    case 2: return sward_world_set_mesh_wind_strength(play->world, at, name(play), source.radius);
    case 3: return sward_world_hand_back_mesh_wind(play->world, at, name(play));
    case 4: return sward_world_set_wind_profile(play->world, at, name(play), "grass");
    case 5: return sward_world_set_wind_source(play->world, at, key, &source);
    case 6: return sward_world_remove_wind_source(play->world, at, key);
    case 7: return sward_world_blast(play->world, at, source.position, source.radius, 9);
    case 8: return sward_world_set_bender(play->world, at, key, source.position, source.radius, 1);
    default: return sward_world_remove_bender(play->world, at, key);
    }
}

static SwardResult ask(Play *play) {
    SwardFound found[2];
    size_t count = 0;
    const char *text = NULL;
    const char *layers = name(play);
    const SwardVec3 from = point(play);
    const SwardVec3 to = point(play);
    switch (byte(play) % 6) {
    case 0: return sward_world_in_sphere(play->world, from, to.y, layers, found, COUNT(found), &count);
    case 1: return sward_world_in_box(play->world, from, to, layers, found, COUNT(found), &count);
    case 2: return sward_world_nearest(play->world, from, to.y, layers, found);
    case 3: return sward_world_cast_ray(play->world, from, to, number(play), layers, found);
    case 4: return sward_world_find(play->world, layers, *id(play), found);
    default: return sward_world_explain(play->world, spot(play), &text);
    }
}

// Reads everything that a renderer would.
static SwardResult pass_time(Play *play) {
    const unsigned how = byte(play) % 8;
    const uint8_t *save = NULL;
    const SwardEvent *events = NULL;
    size_t count = 0;
    SwardVec3f air;
    if (how == 0) {
        OK(sward_world_save(play->world, &save, &count));
        OK(sward_world_load(play->world, save, count));
    }
    OK(sward_world_set_following(play->world, how != 1));
    play->seconds += 0.25;
    OK(how == 2 ? sward_world_settle(play->world) : sward_world_tick(play->world, play->seconds));
    OK(sward_world_events(play->world, &events, &count));
    for (size_t i = 0; i < count; i++) {
        SwardBatch batch;
        const SwardResult read = sward_world_batch(play->world, events[i].batch, &batch, sizeof batch);
        EXPECT(read == (events[i].kind == SWARD_EVENT_REMOVED ? SWARD_ERROR_STALE_ID : SWARD_OK));
        EXPECT(events[i].kind != SWARD_EVENT_CHANGED || events[i].end <= batch.instances_count);
    }
    OK(sward_world_wind_at(play->world, (SwardVec3){9, 1, 9}, &air));
    EXPECT(isfinite(air.x + air.y + air.z));
    return SWARD_OK;
}

static SwardWorld *small_world(void) {
    static const float heights[65 * 65];
    SwardWorldDef def;
    SwardRulesDef rules;
    SwardGroundDef ground;
    SwardMeshDef mesh;
    SwardWorld *world = NULL;
    OK(sward_world_def_init(&def, sizeof def));
    OK(sward_rules_def_init(&rules, sizeof rules));
    OK(sward_ground_def_init(&ground, sizeof ground));
    OK(sward_mesh_def_init(&mesh, sizeof mesh));
    def.threads = 0;
    ground.columns = ground.rows = 65;
    ground.heights = heights;
    ground.heights_count = COUNT(heights);
    mesh.name = "a";
    mesh.wind = "bush";
    mesh.bounds_max = (SwardVec3){1, 2, 1};
    OK(sward_world_create(&def, &rules, &ground, &world));
    OK(sward_world_set_mesh(world, &mesh));
    OK(sward_world_set_undo_cap(world, 1 << 20));
    return world;
}

// Returns how many calls succeeded.
static size_t play_out(const uint8_t *bytes, size_t count) {
    static SwardResult (*const kinds[])(Play *) = {change_rules, edit_ground, use_an_area, draw_lines,
                                                   move_things, blow, ask, pass_time};
    Play play = {.bytes = bytes, .left = count, .world = small_world(), .ids = {0, 1, UINT64_MAX}};
    size_t done = 0;
    while (play.left > 0) {
        const SwardResult result = kinds[byte(&play) % COUNT(kinds)](&play);
        EXPECT(result != SWARD_ERROR_INTERNAL && (result == SWARD_OK || sward_last_error()[0] != 0));
        done += result == SWARD_OK;
    }
    OK(sward_world_settle(play.world));
    sward_world_destroy(play.world);
    return done;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count) {
    (void)play_out(bytes, count);
    return 0;
}

void test_calls(void) {
    static uint8_t bytes[4096];
    uint64_t state = 1;
    for (int round = 0; round < 12; round++) {
        for (size_t i = 0; i < COUNT(bytes); i++) {
            state = state * 6364136223846793005U + 1442695040888963407U;
            bytes[i] = (uint8_t)(state >> 56U);
        }
        EXPECT(play_out(bytes, COUNT(bytes)) > 80);
    }
}
