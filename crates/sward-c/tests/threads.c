// Checks the header's promises about threads and tasks.

#include <pthread.h>

#include "checks.h"

enum { MOST_TASKS = 8 };

typedef struct {
    SwardTask *tasks[MOST_TASKS];
    size_t count;
} Queue;

static void enqueue(SwardTask *task, void *context) {
    Queue *queue = context;
    EXPECT(queue->count < MOST_TASKS);
    queue->tasks[queue->count++] = task;
}

static void only_the_hosts_tasks_grow_and_they_outlive_their_world(void) {
    Queue queue = {.count = 0};
    SwardWorldFile *file = NULL;
    SwardWorld *world = NULL;
    SwardWorldDef def;
    SwardViewerDef viewer;
    SwardViewerId id = 0;
    SwardStats stats;
    OK(sward_world_def_init(&def, sizeof def));
    OK(sward_viewer_def_init(&viewer, sizeof viewer));
    def.spawn = enqueue;
    def.spawn_context = &queue;
    def.threads = 3;
    def.budget_ms = 60000;
    def.wind = false;
    OK(sward_world_file_load("forest.toml", &file));
    OK(sward_world_from_file(&def, file, &world));
    OK(sward_world_add_viewer(world, &viewer, &id));
    OK(sward_world_tick(world, 0));
    OK(sward_world_tick(world, 0));
    OK(sward_world_stats(world, &stats, sizeof stats));
    EXPECT(queue.count == 3 && stats.instances == 0 && stats.pending_chunks > 0);
    OK(sward_task_run(queue.tasks[0]));
    OK(sward_world_tick(world, 0));
    OK(sward_world_stats(world, &stats, sizeof stats));
    EXPECT(stats.instances > 0);
    FAILS(SWARD_ERROR_NO_WIND, "", sward_world_preroll_wind(world, 0));
    sward_world_destroy(world);
    sward_world_file_destroy(file);
    OK(sward_task_run(queue.tasks[1]));
    for (size_t i = 2; i < queue.count; i++) {
        sward_task_cancel(queue.tasks[i]);
    }
}

static void *query(void *world) {
    EXPECT(sward_last_error()[0] == '\0');
    for (int step = 0; step < 50; step++) {
        SwardFound found;
        OK(sward_world_nearest(world, (SwardVec3){0.2 * step, 10, 0}, 9, "pines", &found));
        EXPECT(found.exists && strcmp(found.mesh, "pine") == 0);
    }
    return NULL;
}

static void *make_save(void *snapshot) {
    const uint8_t *bytes = NULL;
    size_t count = 0;
    OK(sward_save_snapshot_bytes(snapshot, &bytes, &count));
    return NULL;
}

static void other_threads_save_a_snapshot_while_play_goes_on(void) {
    SwardViewerId viewer = 0;
    SwardWorld *world = forest(&viewer);
    SwardSaveSnapshot *snapshot = NULL;
    const uint8_t *expected = NULL, *bytes = NULL;
    size_t expected_count = 0, count = 0;
    OK(sward_world_raise(world, (SwardVec2){5, 5}, 4, -2));
    const uint64_t digest = digest_of(world);
    OK(sward_world_save(world, &expected, &expected_count));
    OK(sward_world_snapshot(world, &snapshot));
    pthread_t threads[2];
    for (size_t i = 0; i < COUNT(threads); i++) {
        EXPECT(pthread_create(&threads[i], NULL, make_save, snapshot) == 0);
    }
    OK(sward_world_raise(world, (SwardVec2){5, 5}, 9, 3));
    for (size_t i = 0; i < COUNT(threads); i++) {
        EXPECT(pthread_join(threads[i], NULL) == 0);
    }
    OK(sward_save_snapshot_bytes(snapshot, &bytes, &count));
    EXPECT(count == expected_count && memcmp(bytes, expected, count) == 0);
    EXPECT(digest_of(world) != digest);

    sward_world_destroy(world);
    world = forest(&viewer);
    const char *path = "../../../target/hosts/snapshot.save";
    FAILS(SWARD_ERROR_FILE, "cannot be written", sward_save_snapshot_write(snapshot, "no/such/folder"));
    OK(sward_save_snapshot_write(snapshot, path));
    OK(sward_world_load_save(world, path));
    EXPECT(digest_of(world) == digest);
    sward_save_snapshot_destroy(snapshot);
    sward_save_snapshot_destroy(NULL);
    sward_world_destroy(world);
}

void test_threads(void) {
    other_threads_save_a_snapshot_while_play_goes_on();
    only_the_hosts_tasks_grow_and_they_outlive_their_world();
    SwardViewerId viewer = 0;
    SwardWorld *world = forest(&viewer);
    pthread_t threads[3];
    for (size_t i = 0; i < COUNT(threads); i++) {
        EXPECT(pthread_create(&threads[i], NULL, query, world) == 0);
    }
    for (size_t i = 0; i < COUNT(threads); i++) {
        EXPECT(pthread_join(threads[i], NULL) == 0);
    }
    sward_world_destroy(world);
}
