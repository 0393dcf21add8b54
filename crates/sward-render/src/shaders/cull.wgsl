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
    // Among the tallies. Each instance has three words there: its key, its ranks, and the place of its record.
    first_key: u32,
    // Among the blocks of its kind, and among those of all the jobs.
    first_block: u32,
    first_group: u32,
}

// One part of one level, for one view.
struct Draw {
    index_count: u32,
    instance_count: u32,
    firsts: array<u32, 3>,
    // Among the levels of its kind.
    level: u32,
}

// The same words that drawing reads as one array, so an index into `words` is less by `STARTS`.
struct Tallies {
    records: atomic<u32>,
    entries: atomic<u32>,
    words: array<u32>,
}

@group(1) @binding(0) var<storage> instances: array<vec4u>;
@group(1) @binding(1) var<storage> jobs: array<Job>;
@group(1) @binding(2) var<storage> pushes: array<SwardPush>;
@group(1) @binding(3) var<storage> kinds: array<Kind>;
@group(1) @binding(4) var<storage, read_write> records: array<Record>;
@group(1) @binding(5) var<storage, read_write> tallies: Tallies;
@group(1) @binding(6) var<storage, read_write> lists: array<u32>;
@group(1) @binding(7) var<storage, read_write> draws: array<Draw>;

const NONE = 0xffffffffu;
// The instances that share a workgroup, and a counter in each bucket.
const BLOCK = 64u;

fn is_in_view(view: u32, center: vec3f, radius: f32) -> bool {
    var nearest = 0.0;
    for (var side = 0u; side < 5u; side++) {
        nearest = min(nearest, dot(frame.planes[5u * view + side], vec4f(center, 1.0)));
    }
    return nearest >= -radius;
}

// A key has a record's levels in 15 bits, then whether the camera draws a coarser one too, and then
// its variant in 4 bits. Where it is stored, the next 6 bits have the coarser entry's rank.
const HAS_COARSER = 0x8000u;

// An instance has up to one entry in each view's lists, and one more for the camera's coarser level.
// Returns the level of an entry plus one, or 0 if there is none.
fn level_of(key: u32, entry: u32) -> u32 {
    let level = (key >> (3u * (entry % VIEWS))) & 7u;
    return select(select(0u, level + 1u, (key & HAS_COARSER) != 0u), level, entry < VIEWS);
}

// Where a block counts the entries that go to the same list as this one.
fn counter_of(kind: u32, block: u32, key: u32, entry: u32) -> u32 {
    let bucket = (entry % VIEWS * kinds[kind].variants + ((key >> 16u) & 15u)) * kinds[kind].levels + level_of(key, entry) - 1u;
    return kinds[kind].first_counter + bucket * kinds[kind].block_count + block - STARTS;
}

// The job that a workgroup belongs to, and its block in that job. It may be past the last job's end.
fn block_of(id: vec3u, groups: vec3u) -> vec2u {
    let group = id.y * groups.x + id.x;
    var job = 0u;
    for (var step = 1u << firstLeadingBit(frame.job_count); step > 0u; step >>= 1u) {
        let later = min(job + step, frame.job_count - 1u);
        job = select(job, later, jobs[later].first_group <= group);
    }
    return vec2u(job, group - jobs[job].first_group);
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

fn instance_of(job: Job, slot: u32) -> SwardInstance {
    if ((job.identity & IS_PLACED) == 0u) {
        return sward_unpack_scattered(job.batch, instances[job.first + slot]);
    }
    let at = job.first + 4u * slot;
    return sward_unpack_placed(frame.origin, instances[at], instances[at + 1u], instances[at + 2u], instances[at + 3u]);
}

struct Sight {
    // As in a record. It is 0 if no view shows the instance.
    shown: u32,
    pixels: f32,
}

fn sight_of(job: Job, plant: SwardInstance) -> Sight {
    let kind = job.identity & KIND;
    let size = max(abs(plant.scale.x), max(abs(plant.scale.y), abs(plant.scale.z)));
    let center = plant.position + sward_rotate(plant.rotation, kinds[kind].center * plant.scale);
    let left = u32(255.0 * sward_fade(job.fade, length(plant.position)) + 0.5);
    let pixels = (frame.lens.x / max(length(center), 0.001) + frame.lens.y) * kinds[kind].radius * size;
    if (left == 0u || pixels < 0.25) {
        return Sight();
    }
    let levels = levels_of(job, plant, center, size, pixels);
    return Sight(select(levels | (left << 23u), 0u, levels == 0u), pixels);
}

// Returns its key.
fn write_record(job: Job, slot: u32, plant: SwardInstance, sight: Sight, place: u32) -> u32 {
    let kind = job.identity & KIND;
    let detail = 127.0 * sward_lod_detail(kinds[kind].least_pixels[0].xyz * (1.0 + LEVEL_BLEND), sight.pixels);
    let variation = u32(256.0 * plant.variation);
    let identity = job.identity | (variation << 16u) | (u32(detail) << 24u);
    let sway = sway_of(job, plant, 0u);
    let gust = select(0.0, length(sway.wind) - 1.0, kinds[kind].states[0].strength > 0.0);
    records[place] = pack(plant, sway, identity, sight.shown, shade_of(job, slot, plant, gust));
    if (frame.record_stride > 1u) {
        var before = plant;
        before.position += frame.camera_step;
        records[place + 1u] = pack(before, sway_of(job, before, 1u), identity, 0u, vec4f(0.0));
    }
    let has_coarser = ((sight.shown >> 15u) & 255u) != 0u;
    return (sight.shown & 0x7fffu) | select(0u, HAS_COARSER, has_coarser) | ((variation % kinds[kind].variants) << 16u);
}

var<workgroup> shown_count: atomic<u32>;
var<workgroup> first_record: u32;
// Sets of a block's instances, each in two words: those of each variant, and then those of each view
// and level. A list gets the instances that are in one set of each sort.
var<workgroup> sets: array<atomic<u32>, 2u * (16u + 8u * VIEWS)>;

fn level_set(key: u32, entry: u32) -> u32 {
    return 2u * (15u + 8u * (entry % VIEWS) + level_of(key, entry));
}

fn members_of(first: u32) -> vec2u {
    return vec2u(atomicLoad(&sets[first]), atomicLoad(&sets[first + 1u]));
}

// Writes a record for each instance that some view shows, and ranks it among its block's in each list.
// It takes its records with one atomic for the block, since those on a buffer wait for each other.
@compute @workgroup_size(BLOCK)
fn cull(@builtin(workgroup_id) id: vec3u, @builtin(num_workgroups) groups: vec3u, @builtin(local_invocation_index) own: u32) {
    let block = block_of(id, groups);
    let job = jobs[block.x];
    let slot = BLOCK * block.y + own;
    var plant: SwardInstance;
    var sight: Sight;
    if (slot < job.count) {
        plant = instance_of(job, slot);
        sight = sight_of(job, plant);
    }
    var number = 0u;
    if (sight.shown != 0u) {
        number = atomicAdd(&shown_count, 1u);
    }
    workgroupBarrier();
    if (sight.shown != 0u && number == 0u) {
        first_record = atomicAdd(&tallies.records, atomicLoad(&shown_count));
    }
    workgroupBarrier();

    number += first_record;
    let bit = select(vec2u(1u << (own % 32u), 0u), vec2u(0u, 1u << (own % 32u)), own >= 32u);
    var key = 0u;
    if (sight.shown != 0u && number < frame.record_room) {
        key = write_record(job, slot, plant, sight, number * frame.record_stride);
        atomicOr(&sets[2u * (key >> 16u) + own / 32u], bit.x | bit.y);
        for (var entry = 0u; entry <= VIEWS; entry++) {
            if (level_of(key, entry) != 0u) {
                atomicOr(&sets[level_set(key, entry) + own / 32u], bit.x | bit.y);
            }
        }
    }
    workgroupBarrier();
    if (key == 0u) {
        return;
    }

    // Six bits for each view. The rank of the coarser entry goes into the key.
    var ranks = vec2u(0u);
    let earlier = bit - vec2u(1u, u32(own >= 32u));
    let alike = members_of(2u * (key >> 16u));
    for (var entry = 0u; entry <= VIEWS; entry++) {
        if (level_of(key, entry) != 0u) {
            let listed = alike & members_of(level_set(key, entry));
            let rank = dot(countOneBits(listed & earlier), vec2u(1u));
            ranks |= select(vec2u(0u, rank << 20u), vec2u(rank << (6u * entry), 0u), entry < VIEWS);
            if (rank == 0u) {
                tallies.words[counter_of(job.identity & KIND, job.first_block + block.y, key, entry)] = dot(countOneBits(listed), vec2u(1u));
            }
        }
    }
    let at = job.first_key + 3u * slot - STARTS;
    tallies.words[at] = key | ranks.y;
    tallies.words[at + 1u] = ranks.x;
    tallies.words[at + 2u] = number * frame.record_stride;
}

const ALLOTTERS = 256u;
var<workgroup> sums: array<u32, ALLOTTERS>;
var<workgroup> list_start: u32;

// Turns the counters of one bucket into places in the lists. A workgroup's id is its kind, its level
// and its view.
@compute @workgroup_size(ALLOTTERS)
fn allot(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) own: u32) {
    let levels = kinds[id.x].variants * kinds[id.x].levels;
    let blocks = kinds[id.x].block_count;
    if (id.y >= levels) {
        return;
    }
    let first = kinds[id.x].first_counter + (id.z * levels + id.y) * blocks - STARTS;
    let span = first + min((own + vec2u(0u, 1u)) * ((blocks + ALLOTTERS - 1u) / ALLOTTERS), vec2u(blocks));
    var sum = 0u;
    for (var counter = span.x; counter < span.y; counter++) {
        sum += tallies.words[counter];
    }
    sums[own] = sum;
    workgroupBarrier();
    if (own == 0u) {
        var total = 0u;
        for (var other = 0u; other < min(blocks, ALLOTTERS); other++) {
            let count = sums[other];
            sums[other] = total;
            total += count;
        }
        for (var draw = 0u; draw < kinds[id.x].draw_count; draw++) {
            let at = kinds[id.x].first_draw + draw * VIEWS + id.z;
            if (draws[at].level == id.y) {
                draws[at].instance_count = total;
            }
        }
        list_start = atomicAdd(&tallies.entries, total);
        tallies.words[id.z * frame.level_count + kinds[id.x].first_level + id.y] = list_start;
    }
    workgroupBarrier();
    // No entry will look up a counter of 0.
    var place = list_start + sums[own];
    for (var counter = span.x; counter < span.y && sum > 0u; counter++) {
        let count = tallies.words[counter];
        tallies.words[counter] = place;
        place += count;
    }
}

// Puts each instance into its lists.
@compute @workgroup_size(BLOCK)
fn sort(@builtin(workgroup_id) id: vec3u, @builtin(num_workgroups) groups: vec3u, @builtin(local_invocation_index) own: u32) {
    let block = block_of(id, groups);
    let slot = BLOCK * block.y + own;
    if (slot >= jobs[block.x].count) {
        return;
    }
    let at = jobs[block.x].first_key + 3u * slot - STARTS;
    let key = tallies.words[at];
    let ranks = tallies.words[at + 1u];
    let place = tallies.words[at + 2u];
    for (var entry = 0u; entry <= VIEWS; entry++) {
        if (level_of(key, entry) != 0u) {
            let counter = counter_of(jobs[block.x].identity & KIND, jobs[block.x].first_block + block.y, key, entry);
            let rank = select(key >> 20u, ranks >> (6u * entry), entry < VIEWS) & 63u;
            lists[tallies.words[counter] + rank] = place | (entry / VIEWS * COARSER);
        }
    }
}
