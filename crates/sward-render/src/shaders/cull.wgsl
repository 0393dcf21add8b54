// Turns the instances as Sward packs them into a list for each view and level of detail.
//
// It is a counting sort, so each list has the order of the jobs however the GPU schedules the work.
// That makes the same frame give the same pixels, and it draws the nearest plants first.

// The instances of one part of the draw layer.
struct Job {
    batch: SwardBatch,
    first: u32,
    count: u32,
    // Its kind, whether it is placed, and whether it casts contact shadows, as in a record.
    identity: u32,
    // The row of its first four colors, or NONE if it has no tint.
    first_color: u32,
    // Where its pushes start and end, for this frame and for the last.
    pushes: vec4u,
    // A row's part has a fade, but no batch.
    fade: vec2f,
    // A bit for each view that it may show in.
    views: u32,
    shadow_reach: f32,
    is_on_surfaces: u32,
    // Among the tallies. Each instance has two words there: its key, and the place of its record.
    first_key: u32,
    // Among the blocks of its kind.
    @size(8) first_block: u32,
}

// One part of one level, for one view.
struct Draw {
    index_count: u32,
    instance_count: u32,
    firsts: array<u32, 3>,
    // Among the levels of its kind.
    level: u32,
}

@group(1) @binding(0) var<storage> instances: array<vec4u>;
@group(1) @binding(1) var<storage> jobs: array<Job>;
@group(1) @binding(2) var<storage> pushes: array<SwardPush>;
@group(1) @binding(3) var<storage> kinds: array<Kind>;
@group(1) @binding(4) var<storage, read_write> records: array<Record>;
@group(1) @binding(5) var<storage, read_write> tallies: array<atomic<u32>>;
@group(1) @binding(6) var<storage, read_write> lists: array<u32>;
@group(1) @binding(7) var<storage, read_write> draws: array<Draw>;

const NONE = 0xffffffffu;
// The instances that share a counter in each bucket.
const BLOCK = 64u;

fn is_in_view(view: u32, center: vec3f, radius: f32) -> bool {
    var nearest = 0.0;
    for (var side = 0u; side < 5u; side++) {
        nearest = min(nearest, dot(frame.planes[5u * view + side], vec4f(center, 1.0)));
    }
    return nearest >= -radius;
}

// A key has a record's levels in 15 bits, then whether the camera draws a coarser one too, and then
// the place of its variant's first level.
const HAS_COARSER = 0x8000u;

// Where a block counts its instances with a key in a view, or NONE. The coarser level's is the next.
fn counter_of(kind: u32, block: u32, key: u32, view: u32, more: u32) -> u32 {
    let level = (key >> (3u * view)) & 7u;
    let bucket = view * kinds[kind].variants * kinds[kind].levels + (key >> 16u) + level - 1u + more;
    let is_drawn = level != 0u && (more == 0u || (key & HAS_COARSER) != 0u);
    return select(NONE, kinds[kind].first_counter + bucket * kinds[kind].block_count + block, is_drawn);
}

// Its tint, and how a low plant blends into the meadow around it.
fn shade_of(job: Job, slot: u32, plant: SwardInstance, gust: f32) -> vec4f {
    var shade = vec4f(1.0, 1.0, 1.0, 0.0);
    if (job.first_color != NONE) {
        shade = vec4f(sward_linear(sward_unpack_color(instances[job.first_color + slot / 4u][slot % 4u])), 0.0);
    }
    if (kinds[job.identity & KIND].is_low != 0u && job.is_on_surfaces == 0u) {
        let level = floor(min(cover_level(plant.position), LAST_COVER));
        let crowns = cover_of(plant.position, level, CROWNS).a;
        let remote = remoteness(length(plant.position), job.fade.x);
        shade = vec4f(shade.rgb * meadow_shade(plant.position, 0.5, crowns, gust), remote);
    }
    return shade;
}

// The age is 0 for this frame, and 1 for the last.
fn sway_of(job: Job, plant: SwardInstance, age: u32) -> SwardSway {
    var state = kinds[job.identity & KIND].states[age];
    if (job.is_on_surfaces != 0u) {
        state = sward_along_surface(state, plant);
    }
    var air = sward_air(state, frame.fronts[age], plant);
    for (var push = job.pushes[2u * age]; push < job.pushes[2u * age + 1u]; push++) {
        air = sward_push(air, pushes[push], plant);
    }
    return sward_sway(state, kinds[job.identity & KIND].gives[age], plant, air);
}

// The levels that an instance shows in the views, and how far it has turned into the next, as in a record.
fn levels_of(job: Job, plant: SwardInstance, center: vec3f, size: f32, pixels: f32) -> u32 {
    let kind = job.identity & KIND;
    let radius = kinds[kind].radius * size;
    let padded = radius + kinds[kind].wind_bound * size;
    var shown = 0u;
    if ((job.views & 1u) != 0u && is_in_view(0u, center, padded)) {
        let level = level_for(kinds[kind].least_pixels, pixels);
        shown = (u32(level.x) + 1u) | (u32(255.0 * level.y) << 15u);
    }
    for (var view = 1u; view < VIEWS; view++) {
        let texels = radius / frame.cascade_texels[view - 1u];
        if (((job.views >> view) & 1u) != 0u && length(plant.position) <= job.shadow_reach && texels > 0.7 && is_in_view(view, center, padded)) {
            shown |= (u32(level_for(kinds[kind].least_pixels, min(pixels, texels)).x) + 1u) << (3u * view);
        }
    }
    return shown;
}

fn consider(job: Job, slot: u32, plant: SwardInstance) {
    let kind = job.identity & KIND;
    let size = max(abs(plant.scale.x), max(abs(plant.scale.y), abs(plant.scale.z)));
    let center = plant.position + sward_rotate(plant.rotation, kinds[kind].center * plant.scale);
    let left = u32(255.0 * sward_fade(job.fade, length(plant.position)) + 0.5);
    let pixels = (frame.lens.x / max(length(center), 0.001) + frame.lens.y) * kinds[kind].radius * size;
    if (left == 0u || pixels < 0.25) {
        return;
    }
    let shown = levels_of(job, plant, center, size, pixels);
    if (shown == 0u) {
        return;
    }
    let number = atomicAdd(&tallies[RECORDS], 1u);
    if (number >= frame.record_room) {
        return;
    }

    let place = number * frame.record_stride;
    let detail = 127.0 * sward_lod_detail(kinds[kind].least_pixels[0].xyz * (1.0 + LEVEL_BLEND), pixels);
    let identity = job.identity | (u32(256.0 * plant.variation) << 16u) | (u32(detail) << 24u);
    let sway = sway_of(job, plant, 0u);
    let gust = select(0.0, length(sway.wind) - 1.0, kinds[kind].states[0].strength > 0.0);
    records[place] = pack(plant, sway, identity, shown | (left << 23u), shade_of(job, slot, plant, gust));
    if (frame.record_stride > 1u) {
        var before = plant;
        before.position += frame.camera_step;
        records[place + 1u] = pack(before, sway_of(job, before, 1u), identity, 0u, vec4f(0.0));
    }

    let first_level = u32(256.0 * plant.variation) % kinds[kind].variants * kinds[kind].levels;
    let key = (shown & 0x7fffu) | select(0u, HAS_COARSER, (shown >> 15u) != 0u) | (first_level << 16u);
    atomicStore(&tallies[job.first_key + 2u * slot], key);
    atomicStore(&tallies[job.first_key + 2u * slot + 1u], place);
    for (var entry = 0u; entry <= VIEWS; entry++) {
        let counter = counter_of(kind, job.first_block + slot / BLOCK, key, entry % VIEWS, entry / VIEWS);
        if (counter != NONE) {
            atomicAdd(&tallies[counter], 1u);
        }
    }
}

// Writes a record for each instance that some view shows, and counts them.
@compute @workgroup_size(64)
fn cull(@builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u, @builtin(local_invocation_index) own: u32) {
    for (var index = group.x; index < frame.job_count; index += groups.x) {
        let job = jobs[index];
        for (var slot = own; slot < job.count; slot += 64u) {
            var plant: SwardInstance;
            if ((job.identity & IS_PLACED) == 0u) {
                plant = sward_unpack_scattered(job.batch, instances[job.first + slot]);
            } else {
                let at = job.first + 4u * slot;
                plant = sward_unpack_placed(frame.origin, instances[at], instances[at + 1u], instances[at + 2u], instances[at + 3u]);
            }
            consider(job, slot, plant);
        }
    }
}

var<workgroup> sums: array<u32, 64>;

// Turns the counters of one bucket into places in the lists. A workgroup's id is its kind, its level
// and its view.
@compute @workgroup_size(64)
fn allot(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) own: u32) {
    let levels = kinds[id.x].variants * kinds[id.x].levels;
    let blocks = kinds[id.x].block_count;
    if (id.y >= levels) {
        return;
    }
    let first = kinds[id.x].first_counter + (id.z * levels + id.y) * blocks;
    let span = first + min((own + vec2u(0u, 1u)) * ((blocks + 63u) / 64u), vec2u(blocks));
    var sum = 0u;
    for (var counter = span.x; counter < span.y; counter++) {
        sum += atomicLoad(&tallies[counter]);
    }
    sums[own] = sum;
    workgroupBarrier();
    if (own == 0u) {
        var total = 0u;
        for (var other = 0u; other < 64u; other++) {
            total += sums[other];
        }
        for (var draw = 0u; draw < kinds[id.x].draw_count; draw++) {
            let at = kinds[id.x].first_draw + draw * VIEWS + id.z;
            if (draws[at].level == id.y) {
                draws[at].instance_count = total;
            }
        }
        var start = atomicAdd(&tallies[ENTRIES], total);
        atomicStore(&tallies[STARTS + id.z * frame.level_count + kinds[id.x].first_level + id.y], start);
        for (var other = 0u; other < 64u; other++) {
            let count = sums[other];
            sums[other] = start;
            start += count;
        }
    }
    workgroupBarrier();
    var place = sums[own];
    for (var counter = span.x; counter < span.y; counter++) {
        place += atomicExchange(&tallies[counter], place);
    }
}

// One thread lists a block's instances for one view, in their order.
@compute @workgroup_size(64)
fn sort(@builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u, @builtin(local_invocation_index) own: u32) {
    for (var index = group.x; index < frame.job_count; index += groups.x) {
        let count = jobs[index].count;
        let kind = jobs[index].identity & KIND;
        let blocks = (count + BLOCK - 1u) / BLOCK;
        for (var task = own; task < VIEWS * blocks; task += 64u) {
            let block = task % blocks;
            let view = task / blocks;
            let end = min((block + 1u) * BLOCK, count) * ((jobs[index].views >> view) & 1u);
            for (var slot = block * BLOCK; slot < end; slot++) {
                let at = jobs[index].first_key + 2u * slot;
                let key = atomicLoad(&tallies[at]);
                for (var more = 0u; more <= u32(view == 0u); more++) {
                    let counter = counter_of(kind, jobs[index].first_block + block, key, view, more);
                    if (counter != NONE) {
                        lists[atomicAdd(&tallies[counter], 1u)] = atomicLoad(&tallies[at + 1u]) | (more * COARSER);
                    }
                }
            }
        }
    }
}
