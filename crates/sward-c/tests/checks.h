// The checks that the tests share. Each test is a function that exits the program if it fails.

#ifndef SWARD_CHECKS_H
#define SWARD_CHECKS_H

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <sward.h>

#define EXPECT(claim) expect((claim), #claim, __FILE__, __LINE__)
#define OK(call) EXPECT((call) == SWARD_OK)
// Checks that a call fails with this code, and that its message contains these words.
#define FAILS(code, words, call) EXPECT((call) == (code) && strstr(sward_last_error(), (words)) != NULL)
#define COUNT(array) (sizeof(array) / sizeof *(array))

static inline void expect(bool holds, const char *claim, const char *file, int line) {
    if (!holds) {
        (void)fprintf(stderr, "%s:%d: not so: %s\nThe last error: %s\n", file, line, claim, sward_last_error());
        exit(EXIT_FAILURE);
    }
}

static inline SwardTransform upright(uint64_t id, double x, double y, double z) {
    return (SwardTransform){.position = {x, y, z}, .id = id, .rotation = {0, 0, 0, 1}, .scale = {1, 1, 1}};
}

static inline uint64_t digest_of(const SwardWorld *world) {
    uint64_t digest = 0;
    OK(sward_world_digest(world, &(SwardRegion){.kind = SWARD_REGION_AROUND, .center = {8, 8}}, &digest));
    return digest;
}

// Creates the world of forest.toml, settled around a viewer at (0, 10, 0).
SwardWorld *forest(SwardViewerId *viewer);

void test_refusals(void);
void test_structs(void);
void test_land(void);
void test_surfaces(void);
void test_following(void);
void test_playing(void);
void test_drawing(void);
void test_wind(void);
void test_threads(void);
void test_calls(void);

#endif
