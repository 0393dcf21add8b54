// Surfaces: from arrays as from a file, and added, replaced, moved and removed while running.

#include "checks.h"

static const char WORLD[] =
    "format = 1\nmeshes = { tuft.size = [0.2, 0.2, 0.2], crate.size = [8, 8, 8] }\n"
    "placed = [{ name = 'crates', mesh = 'crate', file = 'crates.csv' }]\n"
    "surfaces = [{ name = 'rock', placed = 'crates' }, { name = 'ship' }]\n"
    "layers = [{ name = 'moss', on = ['ship', 'rock'], spacing = 0.5, slope = [60, 180], align = true, "
    "meshes = [{ mesh = 'tuft' }] }]\n";
static const char CRATES[] = "x,y,z\n1,2,3\n";

// A cube of 8 m that stands on its origin. The ceiling comes last.
static const SwardVec3f CORNERS[] = {{-4, 0, -4}, {4, 0, -4}, {-4, 8, -4}, {4, 8, -4},
                                     {-4, 0, 4},  {4, 0, 4},  {-4, 8, 4},  {4, 8, 4}};
static const uint32_t CUBE[] = {0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6, 0, 4, 6, 0, 6, 2,
                                1, 3, 7, 1, 7, 5, 2, 6, 7, 2, 7, 3, 0, 1, 5, 0, 5, 4};

static SwardWorld *from_file(const SwardWorldDef *def) {
    const SwardMemoryFile files[] = {
        {"a.toml", (const uint8_t *)WORLD, sizeof WORLD - 1},
        {"crates.csv", (const uint8_t *)CRATES, sizeof CRATES - 1},
    };
    SwardWorldFile *file = NULL;
    SwardWorld *world = NULL;
    OK(sward_world_file_from_memory("a.toml", files, COUNT(files), &file));
    OK(sward_world_from_file(def, file, &world));
    sward_world_file_destroy(file);
    return world;
}

static SwardWorld *from_structs(const SwardWorldDef *def) {
    SwardRulesDef rules;
    SwardGroundDef ground;
    SwardMeshDef mesh;
    SwardLayerDef layer;
    SwardWorld *world = NULL;
    OK(sward_rules_def_init(&rules, sizeof rules));
    OK(sward_ground_def_init(&ground, sizeof ground));
    OK(sward_mesh_def_init(&mesh, sizeof mesh));
    OK(sward_layer_def_init(&layer, sizeof layer));
    ground.is_absent = true;
    OK(sward_world_create(def, &rules, &ground, &world));
    mesh.name = "tuft";
    mesh.bounds_min = (SwardVec3){-0.1, 0, -0.1};
    mesh.bounds_max = (SwardVec3){0.1, 0.2, 0.1};
    OK(sward_world_set_mesh(world, &mesh));
    layer.name = "moss";
    layer.on = "ship\nrock";
    layer.spacing = 0.5;
    layer.slope.min = 60;
    layer.align = true;
    layer.meshes = &(SwardMeshChoice){.mesh = "tuft"};
    layer.meshes_count = 1;
    OK(sward_world_set_layer(world, &layer));
    return world;
}

// Settles a world, and returns the sum of the ids and the heights of its instances.
static uint64_t sum_of(SwardWorld *world, SwardSurfaceId surface, double lift) {
    static SwardTransform transforms[8192];
    SwardBatchId ids[64];
    size_t batches = 0;
    uint64_t sum = 0;
    OK(sward_world_settle(world));
    OK(sward_world_batch_ids(world, ids, COUNT(ids), &batches));
    for (size_t i = 0; i < batches; i++) {
        SwardBatch batch;
        size_t count = 0;
        OK(sward_world_batch(world, ids[i], &batch, sizeof batch));
        OK(sward_world_batch_transforms(world, ids[i], SWARD_AXES_SWARD, transforms, COUNT(transforms), &count));
        EXPECT(batch.surface == surface);
        for (size_t at = 0; at < count; at++) {
            sum += transforms[at].id + (uint64_t)llround(997 * (transforms[at].position.y - lift));
        }
    }
    return sum;
}

static size_t count_hidden(SwardWorld *world) {
    size_t hidden = 0;
    bool is_settled = false;
    while (!is_settled) {
        const SwardFollowEvent *events = NULL;
        size_t count = 0;
        OK(sward_world_tick(world, 0));
        OK(sward_world_follow_events(world, &events, &count));
        for (size_t i = 0; i < count; i++) {
            EXPECT(events[i].kind != SWARD_FOLLOW_EVENT_HIDDEN || events[i].reason == SWARD_REASON_SURFACE);
            hidden += events[i].kind == SWARD_FOLLOW_EVENT_HIDDEN;
        }
        OK(sward_world_is_settled(world, &is_settled));
    }
    return hidden;
}

void test_surfaces(void) {
    SwardWorldDef def;
    SwardViewerDef viewer;
    SwardSurfaceDef ship;
    SwardViewerId watching = 0;
    OK(sward_world_def_init(&def, sizeof def));
    OK(sward_viewer_def_init(&viewer, sizeof viewer));
    OK(sward_surface_def_init(&ship, sizeof ship));
    def.threads = 0;
    SwardWorld *expected = from_file(&def);
    SwardWorld *world = from_structs(&def);
    OK(sward_world_add_viewer(expected, &viewer, &watching));
    OK(sward_world_add_viewer(world, &viewer, &watching));

    SwardSurfaceId ids[2] = {0};
    SwardSurfaceMesh mesh;
    size_t count = 0;
    OK(sward_world_surface_ids(expected, ids, COUNT(ids), &count));
    OK(sward_world_surface_mesh(expected, ids[0], &mesh, sizeof mesh));
    EXPECT(count == 2 && mesh.is_placed && mesh.indices_count == 36 && mesh.transform.position.z == 3);
    const uint64_t sum = sum_of(expected, ids[0], 0);

    SwardTriangles *cube = NULL;
    SwardTriangles *open = NULL;
    SwardSurfaceId id = 0;
    FAILS(SWARD_ERROR_INVALID, "only 7", sward_triangles_create(CORNERS, 7, CUBE, 36, NULL, 0, &cube));
    OK(sward_triangles_create(CORNERS, 8, CUBE, 36, NULL, 0, &cube));
    OK(sward_triangles_create(CORNERS, 8, CUBE, 30, NULL, 0, &open));
    ship.name = "ship";
    ship.position = (SwardVec3){1, 2, 3};
    OK(sward_world_add_surface(world, &ship, cube, &id));
    sward_triangles_destroy(cube);
    EXPECT(sum != 0 && sum_of(world, id, 0) == sum);
    OK(sward_world_move_surface(world, id, (SwardVec3){1, 6, 3}, ship.rotation));
    EXPECT(sum_of(world, id, 4) == sum);

    const char *why = NULL;
    OK(sward_world_explain_at(world, (SwardVec3){1, 14, 3}, &why));
    EXPECT(strstr(why, "outside 60 to 180") != NULL);

    // The ceiling has 64 square meters, and each plant has 0.2165.
    OK(sward_world_set_surface(world, id, &ship, open));
    count = count_hidden(world);
    EXPECT(count > 270 && count < 320);
    OK(sward_world_remove_surface(world, id));
    EXPECT(sum_of(world, id, 0) == 0);
    EXPECT(sward_world_remove_surface(world, id) == SWARD_ERROR_STALE_ID);
    sward_triangles_destroy(open);
    sward_world_destroy(world);
    sward_world_destroy(expected);
}
