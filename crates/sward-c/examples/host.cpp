// A server and a client in C++17. The server generates chunks on its own job system, digs a pit,
// fells some trees, and sends the client its changes. It keeps each batch as matrices in Unreal's axes.

#include <cinttypes>
#include <cstdio>
#include <future>
#include <unordered_map>
#include <vector>

#include <sward.hpp>

namespace {

using Jobs = std::vector<std::future<void>>;
using Components = std::unordered_map<SwardBatchId, std::vector<SwardMatrix>>;

void spawn(SwardTask *task, void *jobs) noexcept {
    try {
        auto run = [own = sward::Task(task)]() mutable { own.run(); };
        static_cast<Jobs *>(jobs)->push_back(std::async(std::launch::async, std::move(run)));
    } catch (...) {
        // The task's destructor cancels it, and a later tick spawns another.
    }
}

// Applies the latest events to the matrices that an engine would draw.
void mirror(sward::World &world, Components &components) {
    for (const SwardEvent &event : world.events()) {
        if (event.kind == SWARD_EVENT_ADDED || event.kind == SWARD_EVENT_CHANGED) {
            auto &matrices = components[event.batch];
            matrices.resize(world.batch(event.batch).instances_count);
            (void)world.batch_matrices(event.batch, SWARD_AXES_UNREAL, {}, matrices);
        } else if (event.kind == SWARD_EVENT_REMOVED) {
            components.erase(event.batch);
        }
    }
}

bool play(const char *path) {
    Jobs jobs;
    const auto file = sward::WorldFile::load(path);
    auto def = sward::world_def();
    def.spawn = spawn;
    def.spawn_context = &jobs;
    def.makes_deltas = true;
    auto server = sward::World::from_file(def, file);
    auto client = sward::World::from_file(sward::world_def(), file);
    client.load(server.save());

    const auto player = server.add_viewer(sward::viewer_def());
    SwardArea glade{};
    glade.center = {50, -10};
    glade.radius = 12;
    server.raise({30, 5}, 8, -3);
    server.remove_in(glade, "pines");
    server.set_wind_strength(0.5, 0.9);

    Components components;
    for (int frame = 0; frame <= 80; frame++) {
        const SwardVec3 camera{50.0 * frame, 0, 1200};
        server.move_viewer(player, sward::convert_point(SWARD_AXES_UNREAL, SWARD_AXES_SWARD, camera));
        server.tick(frame / 60.0);
        mirror(server, components);
        client.apply_delta(server.take_delta());
        client.tick(frame / 60.0);
    }
    server.settle();
    mirror(server, components);

    std::size_t drawn = 0;
    for (const auto &[id, matrices] : components) {
        drawn += matrices.size();
    }
    SwardRegion around{};
    around.center = {40, 0};
    std::printf("%zu plants, in a wind of %.1f m/s.\n", drawn, client.wind_at({40, 12, 0}).x);
    std::printf("Digest: %016" PRIx64 "\n", client.digest(around));
    return drawn == server.stats().instances && client.digest(around) == server.digest(around);
}

} // namespace

int main(int argc, char **argv) {
    try {
        return play(argc > 1 ? argv[1] : "forest.toml") ? 0 : 1;
    } catch (const sward::Error &error) {
        (void)std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
