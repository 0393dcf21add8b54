// Water, paths, rows and the rules that read the land: from structs as from a file, and while running.

#include "checks.h"

#define SIDE 49

static const char WORLD[] =
    "format = 1\nseed = 4\nground = { heightmap = 'land.r32', spacing = 1 }\nmasks = { a.value = 0.6, b.value = 0.2 }\n"
    "meshes = { post.size = [1, 2, 1], hut.size = [4, 3, 6] }\n"
    "paths.road = { points = [[2, 40], [20, 30], [45, 38]], smooth = true }\n"
    "keep_out = [{ path = 'road', width = 2, whole = true }]\n"
    "water = [{ level = -3 }, { name = 'pond', circle = [12, 12, 9], level = 1 },\n"
    "  { path = [[40, 0], [36, 9], [42, 20]], smooth = true, width = 4, levels = [5, 4, 3] }, { path = 'road', width = 5 }]\n"
    "placed = [{ name = 'huts', mesh = 'hut', file = 'huts.csv' }]\n"
    "[[rows]]\nname = 'avenue'\npath = 'road'\nspacing = 3\noffset = [-2, 2.5]\nface = 'random'\ndensity = 0.8\n"
    "jitter = [0.1, 0.2]\nscale = [0.5, 0.7]\nmeshes = [{ mesh = 'post', weight = 3 }, { mesh = 'hut', weight = 1 }]\n"
    "[[rows]]\nname = 'fence'\npath = [[25, 3], [31, 5], [28, 14]]\nclosed = true\nstretch = true\ncollision = true\n"
    "fade = [50, 60]\nshadow = { contact = true, distance = 30 }\nmeshes = [{ mesh = 'post' }]\n"
    "tint = { colors = ['#102030', '#ffeedd'], by = { noise = 7 } }\n"
    "[[layers]]\nname = 'lilies'\nspacing = 0.5\nview_distance = 12\ndepth = [0.2, 3]\nfrom_water = [-4, 0]\nfloats = true\n"
    "soft = { depth = 0.3, from_water = 1 }\nmeshes = [{ mesh = 'post' }]\n"
    "tint = { colors = ['#00ff80', '#402010'], by = { altitude = [-2, 5] } }\n"
    "[[layers]]\nname = 'pines'\nspacing = 0.5\nradius = 90\nslope = { range = [5, 50], radius = 2 }\n"
    "aspect = { range = [270, 100], radius = 3 }\nrelief = { range = [-0.5, 2], radius = 6 }\n"
    "soft = { aspect = 20, relief = 0.4 }\nmask = [{ name = 'a', range = [0.1, 0.7] }, { name = 'b', invert = true }]\n"
    "avoid = [{ layer = 'huts', distance = 2 }]\nmeshes = [{ mesh = 'post' }]\ntint = { colors = ['#336699'] }\n"
    "[[layers]]\nname = 'rocks'\nspacing = 0.5\nradius = 90\ncliff_foot = { slope = 40, distance = 4 }\n"
    "soft.cliff_foot = 2\nnear = [{ layer = 'avenue', distance = 9 }]\nmeshes = [{ mesh = 'post' }]\n"
    "tint = { colors = ['#000000', '#ffffff'], by = { mask = 'a' } }\n";
static const char HUTS[] = "id,x,z\n5,24,22\n9,6,27\n";
static const SwardMeshChoice POST = {.mesh = "post"};
static const SwardVec2 ROAD[] = {{2, 40}, {20, 30}, {45, 38}};
static const SwardVec2 PEN[] = {{25, 3}, {31, 5}, {28, 14}};

static float heights[SIDE * SIDE];

static SwardWorld *from_file(const SwardWorldDef *def) {
    const SwardMemoryFile files[] = {
        {"a.toml", (const uint8_t *)WORLD, sizeof WORLD - 1},
        {"huts.csv", (const uint8_t *)HUTS, sizeof HUTS - 1},
        {"land.r32", (const uint8_t *)heights, sizeof heights},
    };
    SwardWorldFile *file = NULL;
    SwardWorld *world = NULL;
    OK(sward_world_file_from_memory("a.toml", files, COUNT(files), &file));
    OK(sward_world_from_file(def, file, &world));
    sward_world_file_destroy(file);
    return world;
}

static void add_meshes_and_masks(SwardWorld *world) {
    SwardMeshDef mesh;
    SwardMaskDef mask;
    OK(sward_mesh_def_init(&mesh, sizeof mesh));
    OK(sward_mask_def_init(&mask, sizeof mask));
    for (int i = 0; i < 2; i++) {
        mesh.name = i ? "hut" : "post";
        mesh.bounds_max = i ? (SwardVec3){2, 3, 3} : (SwardVec3){0.5, 2, 0.5};
        mesh.bounds_min = (SwardVec3){-mesh.bounds_max.x, 0, -mesh.bounds_max.z};
        OK(sward_world_set_mesh(world, &mesh));
        mask.name = i ? "b" : "a";
        mask.outside = i ? 0.2 : 0.6;
        OK(sward_world_set_mask(world, &mask));
    }
}

static void set_road(SwardWorld *world, const SwardVec2 *points) {
    SwardPathDef road;
    OK(sward_path_def_init(&road, sizeof road));
    road.name = "road";
    road.points = points;
    road.points_count = COUNT(ROAD);
    road.smooth = true;
    OK(sward_world_set_path(world, &road));
}

static void add_waters(SwardWorld *world) {
    SwardWaterDef blank;
    SwardWaterId id = 0;
    OK(sward_water_def_init(&blank, sizeof blank));
    SwardWaterDef all[] = {blank, blank, blank, blank};
    all[0].level = -3;
    all[1].kind = SWARD_WATER_LAKE;
    all[1].name = "pond";
    all[1].outline = (SwardArea){.center = {12, 12}, .radius = 9};
    all[1].level = 1;
    all[2].kind = all[3].kind = SWARD_WATER_RIVER;
    all[2].points = (SwardVec2[]){{40, 0}, {36, 9}, {42, 20}};
    all[2].levels = (double[]){5, 4, 3};
    all[2].points_count = all[2].levels_count = 3;
    all[2].smooth = true;
    all[2].width = 4;
    all[3].path = "road";
    all[3].width = 5;
    for (size_t i = 0; i < COUNT(all); i++) {
        OK(sward_world_add_water(world, &all[i], &id));
    }
}

static SwardRowDef fence(void) {
    static const uint32_t colors[] = {0x102030, 0xffeedd};
    SwardRowDef row;
    OK(sward_row_def_init(&row, sizeof row));
    row.name = "fence";
    row.meshes = &POST;
    row.meshes_count = 1;
    row.points = PEN;
    row.points_count = COUNT(PEN);
    row.closed = row.stretch = row.collision = row.casts_contact_shadow = true;
    row.fade = (SwardRange){50, 60};
    row.shadow_distance = 30;
    row.tint_colors = colors;
    row.tint_colors_count = COUNT(colors);
    row.tint_by = SWARD_TINT_BY_NOISE;
    row.tint_noise = 7;
    return row;
}

static void add_rows_and_huts(SwardWorld *world) {
    SwardRowDef row = fence();
    OK(sward_world_set_row(world, &row));
    OK(sward_row_def_init(&row, sizeof row));
    row.name = "avenue";
    row.path = "road";
    row.spacing = 3;
    row.offsets = (double[]){-2, 2.5};
    row.meshes = (SwardMeshChoice[]){{.mesh = "post", .weight = 3}, {.mesh = "hut", .weight = 1}};
    row.offsets_count = row.meshes_count = 2;
    row.face = SWARD_FACE_RANDOM;
    row.density = 0.8;
    row.jitter = (SwardRange){0.1, 0.2};
    row.scale = (SwardRange){0.5, 0.7};
    OK(sward_world_set_row(world, &row));

    SwardPlacedDef huts;
    SwardPlacedId id = 0;
    const SwardTransform at[] = {upright(5, 24, 77, 22), upright(9, 6, -77, 27)};
    OK(sward_placed_def_init(&huts, sizeof huts));
    huts.name = "huts";
    huts.mesh = "hut";
    huts.on_ground = huts.is_on_current_ground = true;
    FAILS(SWARD_ERROR_INVALID, "both set", sward_world_add_placed(world, &huts, at, COUNT(at), &id));
    huts.is_on_current_ground = false;
    FAILS(SWARD_ERROR_INVALID, "shed", sward_world_set_neighbor_group(world, "huts", "shed", at, COUNT(at)));
    OK(sward_world_set_neighbor_group(world, "huts", "hut", at, COUNT(at)));
    OK(sward_world_add_placed(world, &huts, at, COUNT(at), &id));
}

static SwardLayerDef layer_named(const char *name) {
    SwardLayerDef layer;
    OK(sward_layer_def_init(&layer, sizeof layer));
    layer.name = name;
    layer.spacing = 0.5;
    layer.radius = 90;
    layer.meshes = &POST;
    layer.meshes_count = 1;
    return layer;
}

static void add_layers(SwardWorld *world) {
    SwardLayerDef layer = layer_named("lilies");
    layer.view_distance = 12;
    layer.depth = (SwardRange){0.2, 3};
    layer.from_water = (SwardRange){-4, 0};
    layer.floats = true;
    layer.soft_depth = 0.3;
    layer.soft_from_water = 1;
    layer.tint_colors = (uint32_t[]){0x00ff80, 0x402010};
    layer.tint_colors_count = 2;
    layer.tint_by = SWARD_TINT_BY_ALTITUDE;
    layer.tint_altitude = (SwardRange){-2, 5};
    OK(sward_world_set_layer(world, &layer));

    layer = layer_named("pines");
    layer.slope = (SwardRange){5, 50};
    layer.slope_radius = 2;
    layer.aspect = (SwardRange){270, 100};
    layer.aspect_radius = 3;
    layer.relief = (SwardRange){-0.5, 2};
    layer.relief_radius = 6;
    layer.soft_aspect = 20;
    layer.soft_relief = 0.4;
    layer.masks = (SwardMaskFactor[]){{.name = "a", .range = {0.1, 0.7}}, {.name = "b", .invert = true}};
    layer.masks_count = 2;
    layer.avoid = &(SwardNeighbor){"huts", 2};
    layer.tint_colors = &(uint32_t){0x336699};
    layer.avoid_count = layer.tint_colors_count = 1;
    OK(sward_world_set_layer(world, &layer));

    layer = layer_named("rocks");
    layer.cliff_foot_slope = 40;
    layer.cliff_foot_distance = 4;
    layer.soft_cliff_foot = 2;
    layer.near_to = &(SwardNeighbor){"avenue", 9};
    layer.near_to_count = 1;
    layer.tint_colors = (uint32_t[]){0, 0xffffff};
    layer.tint_colors_count = 2;
    layer.tint_by = SWARD_TINT_BY_MASK;
    layer.tint_mask = "a";
    OK(sward_world_set_layer(world, &layer));
}

static SwardWorld *from_structs(const SwardWorldDef *def) {
    SwardRulesDef rules;
    SwardGroundDef ground;
    SwardKeepOutDef verge;
    SwardWorld *world = NULL;
    SwardKeepOutId id = 0;
    OK(sward_rules_def_init(&rules, sizeof rules));
    OK(sward_ground_def_init(&ground, sizeof ground));
    OK(sward_keep_out_def_init(&verge, sizeof verge));
    rules.seed = 4;
    ground.columns = ground.rows = SIDE;
    ground.heights = heights;
    ground.heights_count = COUNT(heights);
    verge.path = "road";
    verge.whole = true;
    OK(sward_world_create(def, &rules, &ground, &world));
    add_meshes_and_masks(world);
    set_road(world, ROAD);
    FAILS(SWARD_ERROR_INVALID, "no points", sward_world_add_keep_out(world, &(SwardArea){.radius = 2}, &verge, &id));
    OK(sward_world_add_keep_out(world, &(SwardArea){.kind = SWARD_AREA_PATH, .width = 2}, &verge, &id));
    add_waters(world);
    add_rows_and_huts(world);
    add_layers(world);
    return world;
}

static void expect_the_same(SwardWorld *a, SwardWorld *b) {
    static const char *const names[] = {"lilies", "pines", "rocks", "fence", "avenue", "huts"};
    static const size_t least[] = {20, 20, 20, 20, 15, 2};
    SwardWorld *both[] = {a, b};
    SwardTintBlock tints[2];
    SwardRegionId region = 0;
    EXPECT(digest_of(a) == digest_of(b));
    for (size_t side = 0; side < 2; side++) {
        const SwardRegion all = {.kind = SWARD_REGION_RECT, .min = {-20, -20}, .max = {70, 70}};
        OK(sward_world_request_region(both[side], &all, SWARD_ALL_LAYERS, &region));
        OK(sward_world_settle(both[side]));
    }
    for (size_t i = 0; i < COUNT(names); i++) {
        for (size_t side = 0; side < 2; side++) {
            size_t count = 0;
            OK(sward_world_in_sphere(both[side], (SwardVec3){24, 0, 24}, 36, names[i], NULL, 0, &count));
            EXPECT(count >= least[i]);
            OK(sward_world_tint_block(both[side], names[i], (SwardVec3){0, 0, 0}, &tints[side]));
        }
        EXPECT(memcmp(&tints[0], &tints[1], sizeof *tints) == 0);
    }
}

static void a_row_is_one_group_for_each_mesh(SwardWorld *world) {
    SwardPlacedId ids[2];
    SwardPlaced group;
    size_t count = 0;
    OK(sward_world_row_groups(world, "avenue", ids, COUNT(ids), &count));
    EXPECT(count == 2);
    OK(sward_world_row_groups(world, "fence", ids, COUNT(ids), &count));
    OK(sward_world_placed(world, ids[0], &group, sizeof group));
    EXPECT(count == 1 && group.is_row && group.fade.max == 60 && group.shadow_distance == 30);
    EXPECT(group.casts_shadow && group.casts_contact_shadow);
    OK(sward_world_placed_named(world, "huts", ids));
    OK(sward_world_placed(world, ids[0], &group, sizeof group));
    EXPECT(!group.is_row && isinf(group.fade.min) && fabs(group.transforms[0].position.y) < 5);
}

static void water_is_found_and_hides_what_is_dug_under_it(SwardWorld *world) {
    SwardWaterId pond = 0;
    const char *text = NULL;
    double levels[3];
    size_t count = 0;
    OK(sward_world_water_ids(world, NULL, 0, &count));
    OK(sward_world_water_named(world, "", &pond));
    EXPECT(count == 4 && pond == 0);
    OK(sward_world_water_levels_at(world, (SwardVec2[]){{12, 12}, {36, 9}, {24, 2}}, 3, levels, 3));
    EXPECT(levels[0] == 1 && fabs(levels[1] - 4) < 1e-3 && levels[2] == -3);
    OK(sward_world_explain(world, (SwardVec2){24, 22}, &text));
    EXPECT(strstr(text, "huts") != NULL && strstr(text, "water") != NULL);

    // A steep edge would hide some for their slope.
    static float lower[SIDE * SIDE];
    const SwardFollowEvent *events = NULL;
    size_t drowned = 0;
    for (size_t i = 0; i < COUNT(lower); i++) {
        lower[i] = heights[i] - 20;
    }
    OK(sward_world_write_heights(world, (SwardSamples){0, 0, SIDE, SIDE}, lower, COUNT(lower)));
    OK(sward_world_settle(world));
    OK(sward_world_follow_events(world, &events, &count));
    for (size_t i = 0; i < count; i++) {
        drowned += events[i].kind == SWARD_FOLLOW_EVENT_HIDDEN && events[i].reason == SWARD_REASON_WATER;
    }
    EXPECT(drowned > 40);
}

static void changes_reach_a_client(SwardWorld *server, SwardWorld *client) {
    SwardRowDef row = fence();
    SwardWaterId pond = 0;
    uint64_t revisions[2];
    const uint8_t *bytes = NULL;
    size_t count = 0;
    OK(sward_world_save(server, &bytes, &count));
    OK(sward_world_load(client, bytes, count));
    OK(sward_world_water_named(server, "pond", &pond));
    OK(sward_world_water_revision(client, &revisions[0]));
    row.spacing = 2;
    for (int step = 0; step < 5; step++) {
        const uint64_t before = digest_of(server);
        switch (step) {
        case 0: OK(sward_world_set_water_level(server, pond, 2.5)); break;
        case 1: set_road(server, (SwardVec2[]){{2, 44}, {20, 30}, {45, 38}}); break;
        case 2: OK(sward_world_set_row(server, &row)); break;
        case 3: OK(sward_world_remove_row(server, "fence")); break;
        default: OK(sward_world_remove_water(server, pond));
        }
        OK(sward_world_take_delta(server, &bytes, &count));
        OK(sward_world_apply_delta(client, bytes, count));
        EXPECT(digest_of(server) != before && digest_of(client) == digest_of(server));
    }
    OK(sward_world_water_revision(client, &revisions[1]));
    EXPECT(revisions[0] != revisions[1]);
    FAILS(SWARD_ERROR_STALE_ID, "", sward_world_set_water_level(server, pond, 0));

    SwardVec2 line[2];
    OK(sward_world_path_line(client, "road", line, COUNT(line), &count));
    EXPECT(count > 10 && line[0].x == 2 && line[0].z == 44);
}

static void bad_definitions_are_refused_and_change_nothing(SwardWorld *world) {
    const uint64_t before = digest_of(world);
    SwardWaterDef water;
    SwardWaterId id = 0;
    size_t count = 0;
    double level = 0;
    OK(sward_water_def_init(&water, sizeof water));
    water.outline.radius = 5;
    FAILS(SWARD_ERROR_INVALID, "set `kind`", sward_world_add_water(world, &water, &id));
    water.kind = SWARD_WATER_LAKE;
    water.level = NAN;
    FAILS(SWARD_ERROR_INVALID, "`level`", sward_world_add_water(world, &water, &id));
    water.kind = SWARD_WATER_RIVER;
    FAILS(SWARD_ERROR_INVALID, "a river has `levels`", sward_world_add_water(world, &water, &id));
    water.level = 0;
    water.width = 3;
    water.path = "raod";
    FAILS(SWARD_ERROR_INVALID, "raod", sward_world_add_water(world, &water, &id));
    water.path = "road";
    water.levels_count = 1;
    FAILS(SWARD_ERROR_NULL, "levels", sward_world_add_water(world, &water, &id));
    water.levels = &level;
    FAILS(SWARD_ERROR_INVALID, "3 points", sward_world_add_water(world, &water, &id));
    FAILS(SWARD_ERROR_INVALID, "`at`", sward_world_water_level_at(world, (SwardVec2){NAN, 0}, &level));
    EXPECT(sward_world_water_levels_at(world, ROAD, COUNT(ROAD), &level, 1) != SWARD_OK && level == 0);
    FAILS(SWARD_ERROR_INVALID, "still lies along", sward_world_remove_path(world, "road"));
    FAILS(SWARD_ERROR_UNKNOWN_NAME, "lane", sward_world_remove_path(world, "lane"));
    FAILS(SWARD_ERROR_UNKNOWN_NAME, "huts", sward_world_row_groups(world, "huts", NULL, 0, &count));

    SwardRowDef row = fence();
    row.path = "road";
    FAILS(SWARD_ERROR_INVALID, "leave out `points`", sward_world_set_row(world, &row));
    row = fence();
    row.name = "pines";
    FAILS(SWARD_ERROR_INVALID, "name", sward_world_set_row(world, &row));
    row = fence();
    row.tint_colors = (uint32_t[]){0, 0xff102030};
    FAILS(SWARD_ERROR_INVALID, "0xRRGGBB", sward_world_set_row(world, &row));

    SwardLayerDef layer = layer_named("pines");
    layer.relief = (SwardRange){1, 2};
    FAILS(SWARD_ERROR_INVALID, "relief.radius", sward_world_set_layer(world, &layer));
    layer = layer_named("pines");
    layer.tint_by = SWARD_TINT_BY_MASK;
    FAILS(SWARD_ERROR_NULL, "tint_mask", sward_world_set_layer(world, &layer));
    EXPECT(digest_of(world) == before);
}

// A program that was built with an older header has shorter structs, and other data after them.
static void older_structs_keep_the_new_defaults(SwardWorld *world) {
    SwardLayerDef layer = layer_named("old");
    OK(sward_world_set_layer(world, &layer));
    const uint64_t expected = digest_of(world);
    layer.size = offsetof(SwardLayerDef, view_distance);
    memset((char *)&layer + layer.size, 0xff, sizeof layer - layer.size);
    OK(sward_world_set_layer(world, &layer));
    EXPECT(digest_of(world) == expected);

    SwardKeepOutDef keep_out;
    SwardKeepOutId id = 0;
    memset(&keep_out, 0xff, sizeof keep_out);
    OK(sward_keep_out_def_init(&keep_out, offsetof(SwardKeepOutDef, path)));
    OK(sward_world_add_keep_out(world, &(SwardArea){.radius = 2}, &keep_out, &id));

    SwardStats stats = {.field_bytes = 1};
    OK(sward_world_stats(world, &stats, offsetof(SwardStats, field_bytes)));
    EXPECT(stats.field_bytes == 1);
    OK(sward_world_stats(world, &stats, sizeof stats));
    EXPECT(stats.field_bytes > 1000);
}

void test_land(void) {
    for (int row = 0; row < SIDE; row++) {
        for (int column = 0; column < SIDE; column++) {
            heights[row * SIDE + column] = sinf(0.3F * (float)column) * 4.0F * cosf(0.25F * (float)row);
        }
    }
    SwardWorldDef def;
    OK(sward_world_def_init(&def, sizeof def));
    SwardWorld *client = from_file(&def);
    SwardWorld *built = from_structs(&def);
    def.makes_deltas = true;
    SwardWorld *server = from_file(&def);
    expect_the_same(server, built);
    a_row_is_one_group_for_each_mesh(built);
    bad_definitions_are_refused_and_change_nothing(built);
    older_structs_keep_the_new_defaults(built);
    water_is_found_and_hides_what_is_dug_under_it(built);
    changes_reach_a_client(server, client);
    sward_world_destroy(server);
    sward_world_destroy(built);
    sward_world_destroy(client);
}
