// The wind's commands, its blocks, and wind data for a host's mesh.

#include "checks.h"

static SwardMeshWind wind_of(const SwardWorld *world, const char *mesh, bool previous) {
    SwardMeshWind wind;
    OK(sward_world_mesh_wind(world, mesh, previous, &wind, sizeof wind));
    return wind;
}

static void commands_reach_the_blocks(SwardWorld *world) {
    const SwardTransform tree = upright(1, 0, 10, 0);
    SwardVec3 top;
    OK(sward_world_tick(world, 1));
    OK(sward_world_set_wind_strength(world, 2, 1));
    OK(sward_world_set_wind_direction(world, 2, (SwardVec2){0, 1}));
    OK(sward_world_set_mesh_wind_strength(world, 2, "grass", 0));
    OK(sward_world_preroll_wind(world, 2));
    OK(sward_world_tick(world, 3));
    const SwardMeshWind pine = wind_of(world, "pine", false);
    EXPECT(pine.state.strength == 1 && pine.state.direction.z > 0.999F && pine.bound <= pine.greatest_bound);
    EXPECT(wind_of(world, "pine", true).state.direction.x > 0.999F && wind_of(world, "grass", false).state.strength == 0);
    OK(sward_world_sway_point(world, "pine", &tree, (SwardVec3f){0, 18, 0}, &top));
    EXPECT(top.z > 0.2 && top.z < pine.bound);

    // This one leans 60 degrees downwind, so only half of the ground's wind blows across it.
    SwardTransform leaning = tree;
    leaning.rotation = (SwardQuat){0.5F, 0, 0, 0.8660254F};
    SwardVec3 on_surface;
    OK(sward_world_sway_point(world, "pine", &leaning, (SwardVec3f){0, 18, 0}, &top));
    OK(sward_world_sway_point_on_surface(world, "pine", &leaning, (SwardVec3f){0, 18, 0}, &on_surface));
    EXPECT(top.y < 19 && 19 - on_surface.y > 1.5 * (19 - top.y));

    OK(sward_world_set_wind_profile(world, 3, "pine", "{ \"base\": \"conifer\", \"trample\": 0.5 }"));
    FAILS(SWARD_ERROR_INVALID, "trample", sward_world_set_wind_profile(world, 3, "pine", "{ \"trampel\": 1 }"));
    OK(sward_world_hand_back_mesh_wind(world, 3, "grass"));
    OK(sward_world_tick(world, 20));
    EXPECT(wind_of(world, "pine", false).give.values[8] == 0.5F && wind_of(world, "grass", false).state.strength == 1);
}

static void sources_and_benders_become_pushes(SwardWorld *world) {
    SwardWindSourceDef fan;
    SwardPushBlock push;
    SwardVec3f air;
    size_t count = 0;
    OK(sward_wind_source_def_init(&fan, sizeof fan));
    fan.position = (SwardVec3){1000, 10, 0};
    OK(sward_world_set_wind_source(world, 20, 1, &fan));
    OK(sward_world_tick(world, 21));
    OK(sward_world_pushes(world, (SwardVec3){990, 0, 0}, false, &push, 1, &count));
    EXPECT(count == 1 && push.position.x == 10 && push.axis.x == 1 && push.span == 10 && push.radius == 3);
    OK(sward_world_wind_at(world, (SwardVec3){1001, 10, 0}, &air));
    EXPECT(air.x > 5);
    OK(sward_world_remove_wind_source(world, 21, 1));
    OK(sward_world_set_bender(world, 21, 1, fan.position, 0.5, 1.5));
    OK(sward_world_tick(world, 23));
    OK(sward_world_pushes(world, fan.position, false, &push, 1, &count));
    EXPECT(count > 0 && push.radius == 0.5F);
}

static void a_leaf_flutters_from_its_stalk_and_a_trunk_does_not(void) {
    const SwardVec3f positions[] = {{-0.2F, 0, 0}, {0.2F, 0, 0}, {0, 10, 0}, {2, 7, 0}, {3, 7, 0.3F}, {3, 7, -0.3F}};
    const uint32_t wood[] = {0, 1, 2};
    const uint32_t leaves[] = {3, 4, 5};
    SwardWindWeights weights[6];
    OK(sward_derive_wind("broadleaf", positions, 6, wood, 3, leaves, 3, weights, 6));
    EXPECT(weights[0].branch1_weight == 0 && weights[0].ripple == 0 && weights[3].ripple == 0);
    EXPECT(weights[4].ripple > 0.5F && weights[4].branch1_weight > 0 && weights[4].branch1_direction.x > 0.5F);
    FAILS(SWARD_ERROR_INVALID, "", sward_derive_wind("broadleaf", positions, 5, wood, 3, leaves, 3, weights, 6));
    FAILS(SWARD_ERROR_INVALID, "conifer", sward_derive_wind("palm", positions, 6, wood, 3, leaves, 3, weights, 6));
}

void test_wind(void) {
    SwardViewerId viewer = 0;
    SwardWorld *world = forest(&viewer);
    const char *source = NULL;
    commands_reach_the_blocks(world);
    sources_and_benders_become_pushes(world);
    a_leaf_flutters_from_its_stalk_and_a_trunk_does_not();
    OK(sward_shader_source(SWARD_LANGUAGE_HLSL, &source));
    EXPECT(strstr(source, "SwardMoved sward_move(") != NULL);
    sward_world_destroy(world);
}
