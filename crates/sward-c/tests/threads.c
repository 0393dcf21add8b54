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

void test_threads(void) {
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
