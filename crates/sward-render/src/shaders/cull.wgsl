// Turns the instances as Sward packs them into a list for each view and level of detail.

// The instances of one part of the draw layer.
struct Job {
    batch: SwardBatch,
    first: u32,
    count: u32,
    // Its kind, whether it is placed, and whether it casts contact shadows, as in a record.
    identity: u32,
    // The row of its first four colors, or NONE if it has no tint.
    first_color: u32,
    first_push: u32,
    push_count: u32,
    // A bit for each view that it may show in.
    views: u32,
    shadow_reach: f32,
    // A row's part has a fade, but no batch.
    fade: vec2f,
    @size(8) is_on_surfaces: u32,
}

struct Bucket {
    count: atomic<u32>,
    start: u32,
    filled: atomic<u32>,
}

struct Tallies {
    records: atomic<u32>,
    entries: atomic<u32>,
    buckets: array<Bucket>,
}

@group(1) @binding(0) var<storage> instances: array<vec4u>;
@group(1) @binding(1) var<storage> jobs: array<Job>;
@group(1) @binding(2) var<storage> pushes: array<SwardPush>;
@group(1) @binding(3) var<storage> kinds: array<Kind>;
@group(1) @binding(4) var<storage, read_write> records: array<Record>;
@group(1) @binding(5) var<storage, read_write> tallies: Tallies;
@group(1) @binding(6) var<storage, read_write> lists: array<u32>;
// Five words for each bucket, of which the second is its number of instances.
@group(1) @binding(7) var<storage, read_write> draws: array<u32>;

// A level turns into the next over this share of its least pixels.
const BLEND = 0.12;

fn is_in_view(view: u32, center: vec3f, radius: f32) -> bool {
    var nearest = 0.0;
    for (var side = 0u; side < 5u; side++) {
        nearest = min(nearest, dot(frame.planes[5u * view + side], vec4f(center, 1.0)));
    }
    return nearest >= -radius;
}

// The bucket of one of a record's entries, or none. The last is the camera's coarser level.
const NONE = 0xffffffffu;
fn bucket_of(identity: u32, shown: u32, entry: u32) -> u32 {
    let view = entry % VIEWS;
    let level = (shown >> (3u * view)) & 7u;
    if (level == 0u || (entry == VIEWS && ((shown >> 15u) & 255u) == 0u)) {
        return NONE;
    }
    let kind = identity & 0x3fffu;
    let variant = ((identity >> 16u) & 255u) % kinds[kind].variants;
    return view * frame.level_count + kinds[kind].first_level + variant * kinds[kind].levels + level - 1u + entry / VIEWS;
}

fn is_scattered(job: Job) -> bool {
    return (job.identity & 0x4000u) == 0u;
}

fn color_of(job: Job, slot: u32) -> u32 {
    if (job.first_color == NONE) {
        return WHITE;
    }
    return instances[job.first_color + slot / 4u][slot % 4u] & WHITE;
}

fn consider(job: Job, own: u32, plant: SwardInstance) {
    let kind = job.identity & 0x3fffu;
    let size = max(abs(plant.scale.x), max(abs(plant.scale.y), abs(plant.scale.z)));
    let center = plant.position + sward_rotate(plant.rotation, kinds[kind].center * plant.scale);
    let radius = kinds[kind].radius * size;
    let padded = radius + kinds[kind].wind_bound * size;
    let meters = length(plant.position);
    let left = u32(255.0 * sward_fade(job.fade, meters) + 0.5);
    let pixels = frame.pixels * radius / max(length(center), 0.001);
    if (left == 0u || pixels < 0.25) {
        return;
    }

    let least = kinds[kind].least_pixels;
    var shown = 0u;
    if ((job.views & 1u) != 0u && is_in_view(0u, center, padded)) {
        let level = sward_lod(least, pixels);
        let turned = clamp(1.0 - (pixels / max(vec4f(least, 0.0)[level], 0.000001) - 1.0) / BLEND, 0.0, 1.0);
        shown = (level + 1u) | (u32(255.0 * turned) << 15u);
    }
    for (var view = 1u; view < VIEWS; view++) {
        let texels = radius / frame.cascade_texels[view - 1u];
        if (((job.views >> view) & 1u) != 0u && meters <= job.shadow_reach && texels > 0.7 && is_in_view(view, center, padded)) {
            shown |= (sward_lod(least, min(pixels, texels)) + 1u) << (3u * view);
        }
    }
    if (shown == 0u) {
        return;
    }
    let slot = atomicAdd(&tallies.records, 1u);
    if (slot >= frame.record_room) {
        return;
    }

    var state = kinds[kind].state;
    if (job.is_on_surfaces != 0u) {
        state = sward_along_surface(state, plant);
    }
    var air = sward_air(state, frame.fronts, plant);
    for (var push = 0u; push < job.push_count; push++) {
        air = sward_push(air, pushes[job.first_push + push], plant);
    }
    let detail = 127.0 * sward_lod_detail(least * (1.0 + BLEND), pixels);
    let identity = job.identity | (u32(256.0 * plant.variation) << 16u) | (u32(detail) << 24u);
    shown |= left << 23u;
    records[slot] = pack(plant, sward_sway(state, kinds[kind].give, plant, air), identity, shown, color_of(job, own));
    for (var entry = 0u; entry <= VIEWS; entry++) {
        let bucket = bucket_of(identity, shown, entry);
        if (bucket != NONE) {
            atomicAdd(&tallies.buckets[bucket].count, 1u);
        }
    }
}

@compute @workgroup_size(256)
fn cull(@builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u, @builtin(local_invocation_index) own: u32) {
    for (var index = group.x; index < frame.job_count; index += groups.x) {
        let job = jobs[index];
        for (var slot = own; slot < job.count; slot += 256u) {
            var plant: SwardInstance;
            if (is_scattered(job)) {
                plant = sward_unpack_scattered(job.batch, instances[job.first + slot]);
            } else {
                let at = job.first + 4u * slot;
                plant = sward_unpack_placed(frame.origin, instances[at], instances[at + 1u], instances[at + 2u], instances[at + 3u]);
            }
            consider(job, slot, plant);
        }
    }
}

@compute @workgroup_size(256)
fn allot(@builtin(global_invocation_id) id: vec3u) {
    if (id.x < VIEWS * frame.level_count) {
        let count = atomicLoad(&tallies.buckets[id.x].count);
        tallies.buckets[id.x].start = atomicAdd(&tallies.entries, count);
        draws[5u * id.x + 1u] = count;
    }
}

@compute @workgroup_size(256)
fn sort(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let count = min(atomicLoad(&tallies.records), frame.record_room);
    for (var slot = id.x; slot < count; slot += 256u * groups.x) {
        for (var entry = 0u; entry <= VIEWS; entry++) {
            let bucket = bucket_of(records[slot].identity, records[slot].shown, entry);
            if (bucket != NONE) {
                let place = tallies.buckets[bucket].start + atomicAdd(&tallies.buckets[bucket].filled, 1u);
                lists[place] = slot | select(0u, COARSER, entry == VIEWS);
            }
        }
    }
}
