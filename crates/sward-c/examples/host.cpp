// A server and a client in C++17. The server generates chunks on its own job system, digs a pit,
// fells some trees, and sends the client its changes. It keeps each part as matrices in Unreal's axes.

#include <cinttypes>
#include <cstdio>
#include <future>
#include <unordered_map>
#include <vector>

#include <sward.hpp>

namespace {

using Jobs = std::vector<std::future<void>>;
using Components = std::unordered_map<std::uint32_t, std::vector<SwardMatrix>>;

void spawn(SwardTask *task, void *jobs) noexcept {
    try {
        auto run = [own = sward::Task(task)]() mutable { own.run(); };
        static_cast<Jobs *>(jobs)->push_back(std::async(std::launch::async, std::move(run)));
    } catch (...) {
        // The task's destructor cancels it, and a later tick spawns another.
    }
}

// Applies a draw set's changes to the matrices that an engine would draw.
void mirror(const sward::DrawSet &set, sward::Span<const SwardChange> changes, Components &components) {
    for (const SwardChange &change : changes) {
        if (change.kind == SWARD_CHANGE_REMOVED) {
            components.erase(change.part);
            continue;
        }
        auto &matrices = components[change.part];
        matrices.resize(set.part(change.part).count);
        if (change.kind == SWARD_CHANGE_DIRTY) {
            auto *bytes = reinterpret_cast<std::uint8_t *>(&matrices[change.first]);
            const std::size_t size = (change.end - change.first) * sizeof(SwardMatrix);
            set.write(change.part, change.first, change.end, {}, {bytes, size});
        }
    }
}

// Adds a pond and an avenue on the server, far from the player, and checks that the client gets both.
bool landscape(sward::World &server, sward::World &client) {
    auto pond = sward::water_def();
    pond.kind = SWARD_WATER_LAKE;
    pond.outline.center = {2000, 0};
    pond.outline.radius = 30;
    pond.level = 11;
    server.set_water_level(server.add_water(pond), 12);

    const std::vector<SwardVec2> road{{2000, 50}, {2095, 50}};
    const SwardMeshChoice pine{"pine", 0, {}};
    auto avenue = sward::row_def();
    avenue.name = "avenue";
    avenue.points = road.data();
    avenue.points_count = road.size();
    avenue.spacing = 10;
    avenue.meshes = &pine;
    avenue.meshes_count = 1;
    server.set_row(avenue);

    client.apply_delta(server.take_delta());
    client.settle();
    return client.water_level_at({2010, 0}) == 12 && client.placed(client.placed_named("avenue")).transforms_count == 10;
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
    client.load(server.snapshot().bytes());

    const auto player = server.add_viewer(sward::viewer_def());
    SwardArea glade{};
    glade.center = {50, -10};
    glade.radius = 12;
    server.raise({30, 5}, 8, -3);
    server.remove_in(glade, "pines");
    server.set_wind_strength(0.5, 0.9);

    auto drawing = sward::draw_def();
    drawing.layout = SWARD_LAYOUT_MATRIX4X4;
    drawing.axes = SWARD_AXES_UNREAL;
    auto set = sward::DrawSet::create(drawing);
    Components components;
    SwardCamera camera{};
    camera.field_of_view = 60;
    camera.height = 1080;
    for (int frame = 0; frame <= 80; frame++) {
        camera.position = {50.0 * frame, 0, 1200};
        server.move_viewer(player, sward::convert_point(SWARD_AXES_UNREAL, SWARD_AXES_SWARD, camera.position));
        server.tick(frame / 60.0);
        mirror(set, set.sync(server, camera), components);
        client.apply_delta(server.take_delta());
        client.tick(frame / 60.0);
    }
    server.settle();
    mirror(set, set.settle(server, camera), components);

    std::size_t drawn = 0;
    for (const auto &[id, matrices] : components) {
        drawn += matrices.size();
    }
    SwardRegion around{};
    around.center = {40, 0};
    std::printf("%zu plants, in a wind of %.1f m/s.\n", drawn, client.wind_at({40, 12, 0}).x);
    std::printf("Digest: %016" PRIx64 "\n", client.digest(around));
    const bool is_in_step = drawn == server.stats().instances && client.digest(around) == server.digest(around);
    return is_in_step && landscape(server, client);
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
