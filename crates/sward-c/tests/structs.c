// A world from structs is the world from a file that says the same, in any floating-point mode.

#include <fenv.h>
#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

#include "checks.h"

#define SIDE 33

static const char WORLD[] =
    "format = 1\nseed = 3\nquality = 0.8\nbiome = { size = 9, octaves = 3 }\nfollow = { clear_margin = 0.4 }\n"
    "ground = { heightmap = 'land.r32', spacing = [1, 1.5], origin = [-4, -9], surface = 'triangles-flipped' }\n"
    "zones = [{ kind = 'room', rect = [-3, -8, 25, 30], tags = ['a', 'b'] }]\n"
    "keep_out = [{ path = [[0, 0], [20, 9]], width = 2, feather = 1, layers = ['fine'] }]\n"
    "[meshes]\nrock = { size = [1, 2, 1], ground_points = 4, sink = 0.3 }\n"
    "tuft = { size = [1, 2, 1], follow = { slope_limit = 25 } }\n"
    "[[layers]]\nname = 'coarse'\nspacing = 4\nmeshes = [{ mesh = 'rock', range = [0, 0.7] }]\n"
    "[[layers]]\nname = 'Fine'\nkey = 'fine'\npattern = 'square'\nspacing = 0.3\nradius = 45\ndensity = 0.9\n"
    "meshes = [{ mesh = 'tuft', weight = 3 }, { mesh = 'rock', weight = 1 }]\njitter = [0.1, 0.3]\n"
    "scale = [0.2, 0.4]\nrotate = false\nalign = true\nmax_tilt = 6\nlean = 4\nthins = true\nedge_scale = 0.5\n"
    "slope = [1, 28]\naltitude = [0.2, 3.5]\nbiome = [0.1, 0.95]\nclumps = { size = 3, cover = 0.8 }\n"
    "soft = { slope = 5, altitude = 0.3, biome = 0.1 }\navoid = [{ layer = 'coarse', distance = 0.7 }]\n"
    "near = [{ layer = 'coarse', distance = 3 }]\nzone = { kind = 'room', tags = ['b'], from_center = [0.1, 0.9] }\n"
    "follow = { mode = 'clear', align = false }\nfade = [5, 9]\nshadow = { contact = true, distance = 7 }\n";

static float heights[SIDE * SIDE];

static SwardWorld *from_memory(const SwardWorldDef *def) {
    const SwardMemoryFile files[] = {
        {"maps/a.toml", (const uint8_t *)WORLD, sizeof WORLD - 1},
        {"maps/land.r32", (const uint8_t *)heights, sizeof heights},
    };
    SwardWorldFile *file = NULL;
    SwardWorld *world = NULL;
    FAILS(SWARD_ERROR_FILE, "a.toml:6:", sward_world_file_from_memory("maps/a.toml", files, 1, &file));
    OK(sward_world_file_from_memory("maps/a.toml", files, 2, &file));
    OK(sward_world_from_file(def, file, &world));
    sward_world_file_destroy(file);
    return world;
}

static void add_meshes(SwardWorld *world) {
    SwardMeshDef mesh;
    OK(sward_mesh_def_init(&mesh, sizeof mesh));
    mesh.bounds_min = (SwardVec3){-0.5, 0, -0.5};
    mesh.bounds_max = (SwardVec3){0.5, 2, 0.5};
    SwardMeshDef rock = mesh;
    rock.name = "rock";
    rock.ground_points = 4;
    rock.sink = 0.3;
    OK(sward_world_set_mesh(world, &rock));
    mesh.name = "tuft";
    mesh.follow = (SwardFollowOverrides){.has_slope_limit = true, .slope_limit = 25};
    OK(sward_world_set_mesh(world, &mesh));
}

static void add_layers(SwardWorld *world) {
    SwardLayerDef layer;
    OK(sward_layer_def_init(&layer, sizeof layer));
    layer.name = "coarse";
    layer.spacing = 4;
    layer.meshes = &(SwardMeshChoice){.mesh = "rock", .range = {0, 0.7}};
    layer.meshes_count = 1;
    OK(sward_world_set_layer(world, &layer));

    layer.name = "Fine";
    layer.key = "fine";
    layer.pattern = SWARD_PATTERN_SQUARE;
    layer.spacing = 0.3;
    layer.radius = 45;
    layer.density = 0.9;
    layer.meshes = (SwardMeshChoice[]){{.mesh = "tuft", .weight = 3}, {.mesh = "rock", .weight = 1}};
    layer.meshes_count = 2;
    layer.jitter = (SwardRange){0.1, 0.3};
    layer.scale = (SwardRange){0.2, 0.4};
    layer.rotate = false;
    layer.align = layer.thins = layer.casts_contact_shadow = true;
    layer.max_tilt = 6;
    layer.lean = 4;
    layer.edge_scale = 0.5;
    layer.slope = (SwardRange){1, 28};
    layer.altitude = (SwardRange){0.2, 3.5};
    layer.biome = (SwardRange){0.1, 0.95};
    layer.clumps_size = 3;
    layer.clumps_cover = 0.8;
    layer.soft_slope = 5;
    layer.soft_altitude = 0.3;
    layer.soft_biome = 0.1;
    layer.avoid = &(SwardNeighbor){"coarse", 0.7};
    layer.near_to = &(SwardNeighbor){"coarse", 3};
    layer.avoid_count = layer.near_to_count = 1;
    layer.zone_kind = SWARD_ZONE_ROOM;
    layer.zone_tags = "b";
    layer.zone_from_center = (SwardRange){0.1, 0.9};
    layer.follow = (SwardFollowOverrides){.mode = SWARD_MODE_CLEAR, .has_align = true};
    layer.fade = (SwardRange){5, 9};
    layer.shadow_distance = 7;
    OK(sward_world_set_layer(world, &layer));
}

static SwardWorld *from_structs(const SwardWorldDef *def, bool is_streamed) {
    SwardRulesDef rules;
    SwardGroundDef ground;
    SwardKeepOutDef road;
    OK(sward_rules_def_init(&rules, sizeof rules));
    OK(sward_ground_def_init(&ground, sizeof ground));
    OK(sward_keep_out_def_init(&road, sizeof road));
    rules.seed = rules.biome_octaves = 3;
    rules.biome_size = 9;
    rules.follow = (SwardFollowOverrides){.has_clear_margin = true, .clear_margin = 0.4};
    ground.surface = SWARD_SURFACE_TRIANGLES_FLIPPED;
    ground.spacing = (SwardVec2){1, 1.5};
    ground.origin = (SwardVec2){-4, -9};
    ground.columns = ground.rows = SIDE;
    ground.heights = heights;
    ground.heights_count = is_streamed ? 0 : COUNT(heights);
    road.layers = "fine";
    road.feather = 1;

    SwardWorld *world = NULL;
    uint64_t id = 0;
    const SwardVec2 path[] = {{0, 0}, {20, 9}};
    OK(sward_world_create(def, &rules, &ground, &world));
    add_meshes(world);
    add_layers(world);
    OK(sward_world_set_quality(world, 0.8));
    OK(sward_world_add_zone(world, &(SwardArea){.kind = SWARD_AREA_RECT, .min = {-3, -8}, .max = {25, 30}}, "a\nb", &id));
    OK(sward_world_add_keep_out(world, &(SwardArea){.kind = SWARD_AREA_PATH, .points = path, .points_count = 2, .width = 2},
                                &road, &id));
    if (is_streamed) {
        FAILS(SWARD_ERROR_MISSING_GROUND, "", sward_world_raise(world, path[0], 2, 1));
        OK(sward_world_load_heights(world, (SwardSamples){0, 0, SIDE, SIDE}, heights, COUNT(heights)));
    }
    return world;
}

// Edits a world, and sums up both what it computes from scratch and what it has resident.
static uint64_t outcome(SwardWorld *world) {
    SwardRegionId region = 0;
    SwardBatchId ids[64];
    size_t count = 0;
    OK(sward_world_request_region(world, &(SwardRegion){.center = {8, 8}}, SWARD_ALL_LAYERS, &region));
    OK(sward_world_raise(world, (SwardVec2){9, 14}, 6, 0.6));
    OK(sward_world_settle_region(world, region));
    OK(sward_world_batch_ids(world, ids, COUNT(ids), &count));
    EXPECT(count > 8 && count <= COUNT(ids));
    uint64_t sum = digest_of(world);
    for (size_t i = 0; i < count; i++) {
        SwardBatch batch;
        OK(sward_world_batch(world, ids[i], &batch, sizeof batch));
        const bool is_fine = strcmp(batch.layer, "fine") == 0;
        EXPECT(batch.casts_shadow && batch.casts_contact_shadow == is_fine);
        EXPECT(is_fine ? batch.fade.max == 9 && batch.shadow_distance == 7 : isinf(batch.fade.min));
        for (size_t at = 0; at < batch.instances_count; at++) {
            const uint32_t *words = batch.instances[at].words;
            sum += (uint64_t)(words[0] ^ words[1]) * (words[2] ^ words[3]);
        }
    }
    sward_world_destroy(world);
    return sum;
}

// Sets flush-to-zero and rounding up, which would change nearly every result if Sward used them.
static void set_odd_mode(void) {
    EXPECT(fesetround(FE_UPWARD) == 0);
#if defined(__x86_64__)
    _mm_setcsr(_mm_getcsr() | 0x8040U);
#elif defined(__aarch64__)
    __builtin_aarch64_set_fpcr(__builtin_aarch64_get_fpcr() | 1U << 24);
#endif
}

static void a_host_learns_where_its_meshes_come_from(void) {
    static const char TEXT[] = "format = 1\nground.flat = 0\nmeshes.a.plant = 'oak'\n"
                               "meshes.b = { file = 'b.gltf', node = 'Top', height = 12, pivot = 'bottom-center' }\n";
    static const char GLTF[] =
        "{\"asset\":{\"version\":\"2.0\"},\"scenes\":[{\"nodes\":[0]}],\"nodes\":[{\"name\":\"Top\",\"mesh\":0}],"
        "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0}}]}],"
        "\"accessors\":[{\"bufferView\":0,\"componentType\":5126,\"count\":3,\"type\":\"VEC3\"}],"
        "\"bufferViews\":[{\"buffer\":0,\"byteLength\":36}],\"buffers\":[{\"uri\":\"b.bin\",\"byteLength\":36}]}";
    static const float CORNERS[] = {0, 100, 0, 80, 100, 0, 0, 1300, 0};
    const SwardMemoryFile files[] = {
        {"maps/a.toml", (const uint8_t *)TEXT, sizeof TEXT - 1},
        {"maps/b.gltf", (const uint8_t *)GLTF, sizeof GLTF - 1},
        {"maps/b.bin", (const uint8_t *)CORNERS, sizeof CORNERS},
    };
    SwardWorldFile *file = NULL;
    SwardMeshSource mesh;
    size_t count = 0;
    OK(sward_world_file_from_memory("maps/a.toml", files, COUNT(files), &file));
    OK(sward_world_file_mesh_count(file, &count));
    FAILS(SWARD_ERROR_INVALID, "2 meshes", sward_world_file_mesh(file, count, &mesh, sizeof mesh));
    OK(sward_world_file_mesh(file, 0, &mesh, sizeof mesh));
    EXPECT(strcmp(mesh.plant, "oak") == 0 && mesh.path == NULL && mesh.scale == 1);
    OK(sward_world_file_mesh(file, 1, &mesh, sizeof mesh));
    EXPECT(strcmp(mesh.name, "b") == 0 && strcmp(mesh.path, "maps/b.gltf") == 0 && strcmp(mesh.node, "Top") == 0);
    EXPECT(mesh.scale == 0.01 && mesh.pivot.x == 40 && mesh.pivot.y == 100 && mesh.bounds_max.y == 12);
    sward_world_file_destroy(file);
}

void test_structs(void) {
    a_host_learns_where_its_meshes_come_from();
    for (int row = 0; row < SIDE; row++) {
        for (int column = 0; column < SIDE; column++) {
            heights[row * SIDE + column] = 2.0F + sinf(0.4F * (float)column) * 2.0F * cosf(0.3F * (float)row);
        }
    }
    SwardWorldDef def;
    OK(sward_world_def_init(&def, sizeof def));
    const uint64_t usual = outcome(from_memory(&def));
    EXPECT(outcome(from_structs(&def, false)) == usual);
    def.threads = 0;
    def.simd = false;
    EXPECT(outcome(from_structs(&def, true)) == usual);

    fenv_t before;
    EXPECT(fegetenv(&before) == 0);
    set_odd_mode();
    volatile float tiny = 1e-37F;
    const float small = tiny / 1024;
    EXPECT(outcome(from_memory(&def)) == usual);
    def.threads = 2;
    def.simd = true;
    EXPECT(outcome(from_structs(&def, true)) == usual);
    EXPECT(fegetround() == FE_UPWARD && tiny / 1024 == small);
    EXPECT(fesetenv(&before) == 0);
}
