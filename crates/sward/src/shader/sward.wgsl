// Sward's shader library: unpacks instances, fades and tints them, and moves them in the wind.
//
// Include it in your own vertex shader. It declares no bindings and no entry point. Units are meters
// and radians, and axes are right-handed with Y up. Positions are relative to a render origin that
// you choose, at or near the camera. For each vertex:
//
//   1. Get the instance, with sward_unpack_scattered, sward_unpack_placed or sward_instance.
//   2. Get the wind there with sward_air, and then call sward_push for each local source and bender.
//   3. Compute how the instance moves, with sward_sway.
//   4. Transform the vertex, with sward_move.
//
// Steps 1 to 3 are the same for all of an instance's vertices, so a compute pass can do them once.
// If the layer or the row has a tint, multiply the material's color by sward_tint.
// For motion vectors, do steps 2 to 4 again with the previous frame's blocks.

// ---- Instances ----

// The constants for unpacking one batch of scattered instances. Fill its 64 bytes from
// Batch::shader_block.
struct SwardBatch {
    offset: vec3f,
    lowest_scale: f32,
    step_size: vec2f,
    place: vec2u,
    place_step: vec2u,
    place_step_fraction: vec2f,
    fade: vec2f,
    scale_step: f32,
    variation: u32,
}

// The render origin, which all positions are relative to. Fill its 32 bytes from
// shader::OriginBlock.
struct SwardOrigin {
    meters: vec4i,
    fraction: vec4f,
}

// One instance, unpacked. Its position is relative to the origin.
struct SwardInstance {
    position: vec3f,
    rotation: vec4f,
    scale: vec3f,
    // The world X and Z in units of 2^-20 meters, wrapping. It stays the same when the origin
    // moves.
    place: vec2u,
    // A random number from 0 up to 1 that belongs to this instance, for choosing a tint or a
    // variant.
    variation: f32,
}

// A coordinate that is too large for one float. Its value is whole + fraction.
struct SwardMeters {
    whole: i32,
    fraction: f32,
}

fn sward_rotate(rotation: vec4f, v: vec3f) -> vec3f {
    return v + 2.0 * cross(rotation.xyz, cross(rotation.xyz, v) + rotation.w * v);
}

fn sward_signed_bits(word: u32, lowest: u32, count: u32) -> i32 {
    let top: u32 = 1u << (count - 1u);
    return i32(((word >> lowest) & (2u * top - 1u)) ^ top) - i32(top);
}

fn sward_place(whole: i32, fraction: f32) -> u32 {
    let meters: f32 = floor(fraction);
    return (u32(whole + i32(meters)) << 20u) + u32((fraction - meters) * 1048576.0 + 0.5);
}

fn sward_variation(word: u32) -> f32 {
    var x: u32 = (word ^ (word >> 16u)) * 0x21f0aaadu;
    x = (x ^ (x >> 15u)) * 0x735a2d97u;
    return f32((x ^ (x >> 15u)) >> 8u) / 16777216.0;
}

// Unpacks a scattered instance. Pass its 16 bytes as four unsigned words.
fn sward_unpack_scattered(batch: SwardBatch, words: vec4u) -> SwardInstance {
    let steps: vec2i = vec2i(sward_signed_bits(words.x, 0u, 20u), sward_signed_bits(words.y, 0u, 20u));
    let meters: vec2f = vec2f(steps) * batch.step_size;
    let scale: f32 = f32(words.y >> 20u) * batch.scale_step + batch.lowest_scale;

    // Half the yaw is a quarter turn plus the angle a, which is small enough for short polynomials.
    // The built-in sine is too imprecise on some GPUs.
    let a: f32 = (f32(words.x >> 20u) - 2048.0) * 0.00076699039;
    let aa: f32 = a * a;
    let yaw_sin: f32 = 1.0 + aa * (-0.49999931 + aa * (0.04166398 + aa * (aa * 0.00002319 - 0.00138559)));
    let yaw_cos: f32 = -a * (0.99999662 + aa * (-0.16664828 + aa * (0.00830632 - aa * 0.00018364)));
    let tilt_x: f32 = f32(sward_signed_bits(words.w, 10u, 11u)) / 1024.0;
    let tilt_z: f32 = f32(sward_signed_bits(words.w, 21u, 11u)) / 1024.0;
    let tilt_w: f32 = sqrt(max(1.0 - tilt_x * tilt_x - tilt_z * tilt_z, 0.0));

    var plant: SwardInstance;
    plant.position = batch.offset + vec3f(meters.x, bitcast<f32>(words.z), meters.y);
    plant.rotation = vec4f(tilt_x * yaw_cos - tilt_z * yaw_sin, tilt_w * yaw_sin,
        tilt_z * yaw_cos + tilt_x * yaw_sin, tilt_w * yaw_cos);
    plant.scale = vec3f(1.0, 1.0, 1.0) * scale;
    plant.variation = sward_variation(batch.variation + (words.w & 31u) * 0x6e624eb7u + ((words.w >> 5u) & 31u) * 0x7383ed49u);
    plant.place = batch.place + vec2u(steps) * batch.place_step
        + vec2u(vec2i(floor(vec2f(steps) * batch.place_step_fraction + 0.5)));
    return plant;
}

// Decodes a 64-bit float from its two words, in three pieces that each fit a 32-bit float exactly.
fn sward_meters(low: u32, high: u32) -> SwardMeters {
    let exponent: u32 = max((high >> 20u) & 2047u, 980u) - 916u;
    let unit: f32 = bitcast<f32>((high & 0x80000000u) | (exponent << 23u));
    let coarse: f32 = f32((high & 0xfffffu) | 0x100000u) * unit;
    let middle: f32 = f32(low >> 16u) * (unit / 65536.0);
    let fine: f32 = f32(low & 0xffffu) * (unit / 4294967296.0);
    var meters: SwardMeters;
    meters.whole = i32(floor(coarse)) + i32(floor(middle));
    meters.fraction = fract(coarse) + fract(middle) + fine;
    return meters;
}

// Unpacks a placed instance or an actor. Pass the 64 bytes of its Transform as four rows of
// unsigned words.
fn sward_unpack_placed(origin: SwardOrigin, xy: vec4u, z_id: vec4u, rotation: vec4u, scale: vec4u) -> SwardInstance {
    let x: SwardMeters = sward_meters(xy.x, xy.y);
    let y: SwardMeters = sward_meters(xy.z, xy.w);
    let z: SwardMeters = sward_meters(z_id.x, z_id.y);
    var plant: SwardInstance;
    plant.position = vec3f(vec3i(x.whole, y.whole, z.whole) - origin.meters.xyz)
        + (vec3f(x.fraction, y.fraction, z.fraction) - origin.fraction.xyz);
    plant.rotation = normalize(bitcast<vec4f>(rotation));
    plant.scale = bitcast<vec3f>(scale.xyz);
    plant.variation = sward_variation(z_id.z + z_id.w * 0x6e624eb7u + 1u);
    plant.place = vec2u(sward_place(x.whole, x.fraction), sward_place(z.whole, z.fraction));
    return plant;
}

// Makes an instance from your engine's own instance data. The position is relative to the origin.
// The variation is set to 0.5, and you may overwrite it.
fn sward_instance(origin: SwardOrigin, position: vec3f, rotation: vec4f, scale: vec3f) -> SwardInstance {
    var plant: SwardInstance;
    plant.position = position;
    plant.rotation = rotation;
    plant.scale = scale;
    plant.variation = 0.5;
    plant.place = vec2u(sward_place(origin.meters.x, origin.fraction.x) + sward_place(0, position.x),
        sward_place(origin.meters.z, origin.fraction.z) + sward_place(0, position.z));
    return plant;
}

// The fade factor at a distance: 1 up to fade.x meters, and then linearly down to 0 at fade.y.
fn sward_fade(fade: vec2f, meters: f32) -> f32 {
    return clamp((fade.y - meters) / max(fade.y - fade.x, 0.000001), 0.0, 1.0);
}

// Fades an instance by shrinking it toward its pivot. To dither instead, use sward_fade.
fn sward_faded(plant: SwardInstance, fade: vec2f, eye: vec3f) -> SwardInstance {
    var faded: SwardInstance = plant;
    faded.scale = plant.scale * sward_fade(fade, length(plant.position - eye));
    return faded;
}

// ---- Tints ----

// One layer's or row's tint. Fill its 112 bytes from Tinter::shader_block. All zeros give white.
struct SwardTint {
    // 0 for no tint, 1 for random, 2 for noise, 3 for altitude and 4 for a mask.
    by: u32,
    // The index of the last color.
    last: u32,
    seed: u32,
    // How much of a noise's patch, or of the range of altitudes, one meter is.
    per_meter: f32,
    // The noise's cells that the origin is in: two coordinates for each of two octaves.
    cells: vec4u,
    // Where the origin is in those cells. For altitudes, x is its height above the range's start.
    offsets: vec4f,
    // 16 sRGB colors, each with red in its lowest byte.
    colors_a: vec4u,
    colors_b: vec4u,
    colors_c: vec4u,
    colors_d: vec4u,
}

// Value noise from 0 to 1, at a point that is measured from the corner of a cell.
fn sward_value_noise(seed: u32, cell: vec2u, at: vec2f) -> f32 {
    let whole: vec2f = floor(at);
    let rest: vec2f = at - whole;
    let ease: vec2f = rest * rest * (3.0 - 2.0 * rest);
    let own: vec2u = cell + vec2u(vec2i(whole));
    let word: u32 = seed + own.x * 0x6e624eb7u + own.y * 0x7383ed49u;
    let corners: vec4f = vec4f(sward_variation(word), sward_variation(word + 0x6e624eb7u),
        sward_variation(word + 0x7383ed49u), sward_variation(word + 0xe1e63c00u));
    let rows: vec2f = corners.xz + (corners.yw - corners.xz) * ease.x;
    return rows.x + (rows.y - rows.x) * ease.y;
}

// An instance's place along a tint's gradient, from 0 to 1.
fn sward_tint_share(tint: SwardTint, plant: SwardInstance, mask: f32) -> f32 {
    var share: f32 = mask;
    if (tint.by == 1u) {
        share = sward_variation(tint.seed + u32(65536.0 * plant.variation));
    } else if (tint.by == 2u) {
        let at: vec4f = tint.offsets + (vec4f(1.2, -0.9, 1.1, 2.9) * plant.position.x
            + vec4f(0.9, 1.2, -2.9, 1.1) * plant.position.z) * tint.per_meter;
        let sum: f32 = 0.7 * sward_value_noise(tint.seed, tint.cells.xy, at.xy)
            + 0.3 * sward_value_noise(~tint.seed, tint.cells.zw, at.zw);
        let spread: f32 = clamp(1.5 * sum - 0.25, 0.0, 1.0);
        share = spread * spread * (3.0 - 2.0 * spread);
    } else if (tint.by == 3u) {
        share = (plant.position.y + tint.offsets.x) * tint.per_meter;
    }
    return clamp(share, 0.0, 1.0);
}

// The place along its tint's gradient that an instance on a surface stores. Pass the last row of its
// Transform, and give the result to sward_tint as the mask.
fn sward_surface_share(scale: vec4u) -> f32 {
    return f32((scale.w >> 16u) & 255u) / 255.0;
}

// Unpacks a color that has red in its lowest byte, to numbers from 0 to 1. They are still sRGB.
fn sward_unpack_color(word: u32) -> vec3f {
    return vec3f(f32(word & 255u), f32((word >> 8u) & 255u), f32((word >> 16u) & 255u)) / 255.0;
}

fn sward_tint_stop(tint: SwardTint, index: u32) -> vec3f {
    var four: vec4u = tint.colors_a;
    if (index >= 12u) {
        four = tint.colors_d;
    } else if (index >= 8u) {
        four = tint.colors_c;
    } else if (index >= 4u) {
        four = tint.colors_b;
    }
    var two: vec2u = four.xy;
    if ((index & 2u) != 0u) {
        two = four.zw;
    }
    return sward_unpack_color(two.x + (two.y - two.x) * (index & 1u));
}

// An instance's color in sRGB. mask is the value of the tint's mask at the instance's pivot. It is
// ignored unless the tint is by a mask.
fn sward_tint_srgb(tint: SwardTint, plant: SwardInstance, mask: f32) -> vec3f {
    if (tint.by == 0u) {
        return vec3f(1.0, 1.0, 1.0);
    }
    let place: f32 = sward_tint_share(tint, plant, mask) * f32(tint.last);
    let before: vec3f = sward_tint_stop(tint, u32(place));
    let after: vec3f = sward_tint_stop(tint, u32(min(place + 1.0, f32(tint.last))));
    return before + (after - before) * fract(place);
}

// Converts an sRGB color to linear light.
fn sward_linear(srgb: vec3f) -> vec3f {
    let curve: vec3f = pow((abs(srgb) + 0.055) / 1.055, vec3f(2.4, 2.4, 2.4));
    let is_bright: vec3f = step(vec3f(0.04045, 0.04045, 0.04045), srgb);
    return curve * is_bright + srgb * (1.0 - is_bright) / 12.92;
}

// An instance's color in linear light. Multiply the material's base color by it.
fn sward_tint(tint: SwardTint, plant: SwardInstance, mask: f32) -> vec3f {
    return sward_linear(sward_tint_srgb(tint, plant, mask));
}

// ---- The wind's blocks ----

struct SwardLevel {
    noise_position: vec3f,
    independence: f32,
    bend: f32,
    oscillation: f32,
    turbulence: f32,
    flexibility: f32,
}

struct SwardRipple {
    noise_position: vec3f,
    independence: f32,
    planar: f32,
    directional: f32,
    flexibility: f32,
    shimmer: f32,
}

// One mesh's wind profile, evaluated at one instant. Fill its 192 bytes from WindFrame::state.
struct SwardState {
    direction: vec3f,
    strength: f32,
    bounds_min: vec3f,
    height_start: f32,
    bounds_max: vec3f,
    branch1_stretch_limit: f32,
    shared_level: SwardLevel,
    branch1: SwardLevel,
    branch2: SwardLevel,
    ripple: SwardRipple,
    branch2_stretch_limit: f32,
    padding_x: f32,
    padding_y: f32,
    padding_z: f32,
}

// How far one mesh yields to local sources and benders. Fill its 48 bytes from WindFrame::give.
struct SwardGive {
    // Each of the three levels has its bend and its oscillation at full strength.
    shared_level: vec2f,
    branch1: vec2f,
    branch2: vec2f,
    // The planar and the directional amplitude at full strength.
    ripple: vec2f,
    trample: f32,
    padding_x: f32,
    padding_y: f32,
    padding_z: f32,
}

// Four plane waves. Their phases are wrapping integers, so they are exact anywhere in the world.
struct SwardWaves {
    along_x: vec4u,
    along_z: vec4u,
    phase: vec4u,
    amplitude: vec4f,
    per_meter: vec4f,
}

// The gust fronts. Fill its 160 bytes from WindFrame::fronts.
struct SwardFronts {
    first: SwardWaves,
    second: SwardWaves,
}

// A local source, or a piece of a bender's trail. Fill its 64 bytes from WindFrame::pushes. It acts
// within its radius of the line segment that starts at its position and runs along its axis.
struct SwardPush {
    position: vec3f,
    radius: f32,
    axis: vec3f,
    span: f32,
    // The flow along the axis, away from the axis, and around the axis.
    flow: vec3f,
    // 0 for a source. For a bender, this piece's weight in the direction that plants fall.
    share: f32,
    // The strength at the start of the line, and at its end.
    weights: vec2f,
    // Only for a blast: the age of its pulse at the center, and the pulse's delay at the rim.
    pulse: vec2f,
}

// ---- For each instance ----

// The wind at one instance.
struct SwardAir {
    // The factor by which the fronts multiply the mesh's wind.
    load: f32,
    height: f32,
    // The velocity from local sources, in meters a second.
    velocity: vec3f,
    // xyz is the weighted sum of the directions in which benders push, and w is the sum of the
    // weights.
    aside: vec4f,
    // How far benders press the plant down, and how far it has swung back past upright.
    press: vec2f,
}

// How one instance moves, in the local space of its mesh.
struct SwardSway {
    wind: vec3f,
    nearby: vec3f,
    phase: vec3f,
    // How the trunk curves at its base, and at its tip.
    base_lean: vec3f,
    tip_lean: vec3f,
}

// A fast approximation of minus the sine of four angles in turns. It never exceeds 1 in size.
fn sward_waves(turns: vec4f) -> vec4f {
    let t: vec4f = fract(turns) - 0.5;
    let tt: vec4f = t * t;
    return t * (1.0 - 4.0 * tt) * (5.96 - 10.217 * tt);
}

// Oscillation along the wind, across it and upward, each from -1 to 1. It is periodic in each
// phase.
fn sward_noise(phase: vec3f) -> vec3f {
    let waves: vec4f = sward_waves(phase.x + vec4f(0.0, phase.y, -phase.z, phase.z - phase.y));
    return vec3f(dot(waves, vec4f(0.62, 0.22, 0.16, 0.0)), dot(waves, vec4f(0.0, -0.15, 0.25, 0.6)),
        dot(waves, vec4f(0.0, 0.6, -0.4, 0.0)));
}

fn sward_stir(along: vec3f, off: vec3f, noise: vec3f) -> vec3f {
    return along * noise.x + vec3f(-off.z * noise.y, length(off) * noise.z, off.x * noise.y);
}

fn sward_at_most(v: vec3f, most: f32) -> vec3f {
    return v * (most / max(length(v), most));
}

// What four waves add to the wind. Waves that are short compared to the plant's height have less
// effect.
fn sward_front(waves: SwardWaves, place: vec2u, height: f32) -> f32 {
    let phase: vec4u = waves.along_x * place.x + waves.along_z * place.y + waves.phase;
    let size: vec4f = waves.per_meter * (3.0 * height);
    return dot(sward_waves(vec4f(phase) / 4294967296.0), waves.amplitude / (1.0 + size * size));
}

// Turns the wind for an instance on a surface, so that it blows across the instance's own axis: around a
// planet, and along a wall. Use the result in place of the state. The wind dies down only where it
// meets the surface head on.
fn sward_along_surface(state: SwardState, plant: SwardInstance) -> SwardState {
    var turned: SwardState = state;
    let up: vec3f = sward_rotate(plant.rotation, vec3f(0.0, 1.0, 0.0));
    let across: vec3f = state.direction - up * dot(up, state.direction);
    turned.direction = across / max(length(across), 0.25);
    return turned;
}

// The wind at an instance, with the gust fronts. Add sources and benders to it with sward_push.
fn sward_air(state: SwardState, fronts: SwardFronts, plant: SwardInstance) -> SwardAir {
    var air: SwardAir;
    air.height = max(state.bounds_max.y, 0.0) * abs(plant.scale.y);
    air.load = 1.0 + sward_front(fronts.first, plant.place, air.height)
        + sward_front(fronts.second, plant.place, air.height);
    air.velocity = vec3f(0.0, 0.0, 0.0);
    air.aside = vec4f(0.0, 0.0, 0.0, 0.0);
    air.press = vec2f(0.0, 0.0);
    return air;
}

// Adds one local source, or one piece of a bender's trail, to the wind at an instance.
fn sward_push(before: SwardAir, push: SwardPush, plant: SwardInstance) -> SwardAir {
    var air: SwardAir = before;
    // Use the point on the plant's vertical axis that is nearest in height to the push.
    var offset: vec3f = plant.position - push.position;
    offset.y += clamp(-offset.y, 0.0, air.height);
    let along: f32 = clamp(dot(offset, push.axis), 0.0, push.span);
    let away: vec3f = (offset - push.axis * along) / push.radius;
    let squared: f32 = dot(away, away);
    if (squared >= 1.0) {
        return air;
    }
    let outward: vec3f = away / sqrt(squared + 0.01);
    let flow: vec3f = push.axis * push.flow.x + outward * push.flow.y + cross(push.axis, outward) * push.flow.z;
    let progress: f32 = along / (push.span + 0.01 * push.radius);
    var weight: f32 = push.weights.x + (push.weights.y - push.weights.x) * progress;
    weight *= (1.0 - squared) * (1.0 - squared);
    if (push.share > 0.0) {
        air.aside += vec4f(flow, 1.0) * (weight * weight * push.share);
        air.press = vec2f(max(air.press.x, weight), max(air.press.y, -weight));
        return air;
    }
    if (push.pulse.y > 0.0) {
        // A blast throws the plant outward, then back, and then a little outward again.
        let age: f32 = clamp(push.pulse.x - push.pulse.y * sqrt(squared), 0.0, 1.0);
        let envelope: f32 = min(8.0 * age, 1.0) * (1.0 - age) * (1.0 - age);
        weight *= -1.37 * sward_waves(vec4f(1.5 * age, 0.0, 0.0, 0.0)).x * envelope;
    }
    air.velocity += flow * weight;
    return air;
}

// -1 along each axis on which an instance is mirrored, and otherwise 1.
fn sward_mirror(plant: SwardInstance) -> vec3f {
    return 2.0 * step(vec3f(0.0, 0.0, 0.0), plant.scale) - 1.0;
}

fn sward_to_mesh(plant: SwardInstance, v: vec3f) -> vec3f {
    return sward_rotate(vec4f(plant.rotation.xyz, -plant.rotation.w), v) * sward_mirror(plant);
}

// Three random phases for an instance, each from 0 to 3 turns. They are value noise on a half-meter
// grid, so that a rounding difference in the instance's place is not visible.
fn sward_own_phase(place: vec2u) -> vec3f {
    let cell: vec2u = place / 524288u;
    let next: vec2u = (place + 524288u) / 524288u;
    var hash: vec4u = vec4u(cell.x, next.x, cell.x, next.x) * 0x9e3779b1u
        + vec4u(cell.y, cell.y, next.y, next.y) * 0x85ebca77u;
    hash = (hash ^ (hash / 65536u)) * 0x7feb352du;
    hash = (hash ^ (hash / 32768u)) * 0x846ca68bu;
    let upper: vec2f = vec2f(place - cell * 524288u) / 524288.0;
    let lower: vec2f = 1.0 - upper;
    let share: vec4f = vec4f(lower.x * lower.y, upper.x * lower.y, lower.x * upper.y, upper.x * upper.y);
    return vec3f(dot(share, vec4f(hash)), dot(share, vec4f(hash * 1024u)), dot(share, vec4f(hash * 1048576u)))
        * (3.0 / 4294967296.0);
}

// Computes how an instance moves in this frame. Pass the result to sward_move for each vertex.
fn sward_sway(state: SwardState, give: SwardGive, plant: SwardInstance, air: SwardAir) -> SwardSway {
    var sway: SwardSway;
    sway.phase = sward_own_phase(plant.place);
    sway.wind = sward_to_mesh(plant, state.direction * air.load);
    sway.nearby = sward_to_mesh(plant, sward_at_most(air.velocity / 25.0, 1.5));

    // Where benders push in different directions, the plant falls less.
    // Tiny numbers are products here, since Godot rounds a literal to 14 decimals.
    let doubt: f32 = sqrt(dot(air.aside.xyz, air.aside.xyz) + 0.04 * air.aside.w * air.aside.w + 1e-10 * 1e-10);
    let trampled: vec3f = sward_to_mesh(plant, air.aside.xyz) * (3.5 * give.trample * (air.press.x - air.press.y) / doubt);
    let loose: f32 = 1.0 - give.trample * air.press.x;
    let level: SwardLevel = state.shared_level;
    let lean: vec3f = (sway.wind * level.bend + sway.nearby * give.shared_level.x) * loose + trampled;
    let swing: vec3f = (sway.wind * level.oscillation + sway.nearby * give.shared_level.y) * loose;
    let mirror: vec3f = sward_mirror(plant);
    let across: vec3f = swing * (level.turbulence * mirror.x * mirror.z);
    let phase: vec3f = level.noise_position + sway.phase * level.independence;
    let late: vec3f = phase - vec3f(0.5 * level.flexibility, 0.0, 0.0);
    // The lean is clamped to 4 radians, at which the tip is still above the roots.
    let level_plane: vec3f = vec3f(1.0, 0.0, 1.0);
    sway.base_lean = sward_at_most((lean + sward_stir(swing, across, sward_noise(phase))) * level_plane, 4.0);
    sway.tip_lean = sward_at_most((lean + sward_stir(swing, across, sward_noise(late))) * level_plane, 4.0);
    return sway;
}

// ---- For each vertex ----

// The wind attributes of one vertex. With all zeros, the vertex only sways with the whole plant.
struct SwardWeights {
    // xyz is the direction from the base of the branch to the vertex. w is that distance, divided
    // by the stretch limit.
    branch1: vec4f,
    branch2: vec4f,
    branch1_phase: f32,
    branch2_phase: f32,
    ripple: f32,
}

// A vertex after the wind has moved it. It has the world's axes, and its position is relative to
// the origin.
struct SwardMoved {
    position: vec3f,
    normal: vec3f,
    // How far the wind has moved the vertex.
    displacement: vec3f,
}

// Builds the weights from the mesh's three wind attributes.
fn sward_weights(branch1: vec4f, branch2: vec4f, phases_ripple: vec3f) -> SwardWeights {
    var weights: SwardWeights;
    weights.branch1 = branch1;
    weights.branch2 = branch2;
    weights.branch1_phase = phases_ripple.x;
    weights.branch2_phase = phases_ripple.y;
    weights.ripple = phases_ripple.z;
    return weights;
}

// Chooses the detail for sward_move from the distance to the camera. 2 has all motion, 1 has no
// ripple, and 0 has only the shared sway.
fn sward_detail(ripple_fade: vec2f, branch_fade: vec2f, meters: f32) -> f32 {
    return sward_fade(ripple_fade, meters) + sward_fade(branch_fade, meters);
}

// The LOD for a radius on the screen, where 0 is the finest. least_pixels has the smallest radius of
// each LOD but the last, and then zeros. The draw layer makes the same choice on the CPU.
fn sward_lod(least_pixels: vec3f, pixels: f32) -> u32 {
    return u32(pixels < least_pixels.x) + u32(pixels < least_pixels.y) + u32(pixels < least_pixels.z);
}

// The detail for sward_move that goes with sward_lod. The ripple has faded out where LOD 0 ends, and
// the branches where LOD 1 ends, so that no motion stops with a jump.
fn sward_lod_detail(least_pixels: vec3f, pixels: f32) -> f32 {
    let ripple: f32 = clamp(2.0 * pixels / max(least_pixels.x, 0.001) - 2.0, 0.0, 1.0);
    return ripple + clamp(2.0 * pixels / max(least_pixels.y, 0.001) - 2.0, 0.0, 1.0);
}

// How far a rotation moves a vector. The turn is the rotation's axis times the tangent of half its
// angle.
fn sward_turning(v: vec3f, turn: vec3f) -> vec3f {
    let side: vec3f = cross(turn, v);
    return (side + cross(turn, side)) * (2.0 / (1.0 + dot(turn, turn)));
}

// The rotation of the line from a branch's base to a vertex. The branch is curved, so this is half
// of the branch's own angle at that vertex.
fn sward_branch_turn(level: SwardLevel, give: vec2f, sway: SwardSway, branch: vec4f, phase: f32) -> vec3f {
    let swing: vec3f = sway.wind * level.oscillation + sway.nearby * give.y;
    let own: vec3f = vec3f(1.0, 2.0, 3.0) * (phase * level.independence);
    let lag: vec3f = vec3f(0.5 * level.flexibility * branch.w, 0.0, 0.0);
    let noise: vec3f = sward_noise(level.noise_position + sway.phase + own - lag);
    let lean: vec3f = sway.wind * level.bend + sway.nearby * give.x;
    return cross(branch.xyz, lean + sward_stir(swing, swing * level.turbulence, noise)) * (0.25 * branch.w);
}

// The flutter of a leaf. It does not use the normal, so both sides of a seam move together.
fn sward_flutter(ripple: SwardRipple, give: vec2f, sway: SwardSway, position: vec3f, weight: f32) -> vec3f {
    let own: vec3f = vec3f(dot(position, vec3f(0.6, 0.64, 0.48)), position.z, position.x) * ripple.independence;
    let lag: vec3f = vec3f(0.5 * ripple.flexibility * weight, 0.0, 0.0);
    let noise: vec3f = sward_noise(ripple.noise_position + sway.phase + own - lag);
    let planar: vec3f = sway.wind * ripple.planar + sway.nearby * give.x;
    return sward_stir(sway.wind * ripple.directional + sway.nearby * give.y, planar, noise) * weight;
}

// Half the trunk's angle at a height. up runs from 0 where the trunk starts to bend, to 1 at its
// tip.
fn sward_half_lean(sway: SwardSway, up: f32) -> vec3f {
    return (sway.base_lean + (sway.tip_lean - sway.base_lean) * (0.5 * up)) * (0.5 * up);
}

// The displacement that leaning adds along one meter of trunk. The trunk keeps its length.
fn sward_trunk_shift(half_lean: vec3f) -> vec3f {
    let squared: f32 = dot(half_lean, half_lean);
    return vec3f(half_lean.x, -squared, half_lean.z) / (0.5 + 0.5 * squared);
}

fn sward_unit(v: vec3f) -> vec3f {
    return v / sqrt(max(dot(v, v), 1e-10 * 1e-10 * 1e-10));
}

// Transforms one vertex of a mesh and applies the wind. If detail is a constant, the compiler
// removes the code for the motion that it leaves out.
fn sward_move(state: SwardState, give: SwardGive, plant: SwardInstance, sway: SwardSway,
    position: vec3f, normal: vec3f, weights: SwardWeights, detail: f32) -> SwardMoved {
    let size: vec3f = abs(plant.scale);
    let largest: f32 = max(size.x, max(size.y, size.z));
    var facing: vec3f = sward_unit(normal * size.yzx * size.zxy);
    var shift: vec3f = vec3f(0.0, 0.0, 0.0);
    if (detail > 1.0) {
        let flutter: vec3f = sward_flutter(state.ripple, give.ripple, sway, position, weights.ripple)
            * min(detail - 1.0, 1.0);
        shift = flutter * largest;
        facing = sward_unit(facing + sward_at_most(flutter * state.ripple.shimmer, 0.7));
    }

    // Each branch rotates about its base, so it keeps its length.
    var arm1: vec3f = vec3f(0.0, 0.0, 0.0);
    var arm2: vec3f = vec3f(0.0, 0.0, 0.0);
    var turns: vec3f = vec3f(0.0, 0.0, 0.0);
    if (detail > 0.0) {
        let share: f32 = min(detail, 1.0);
        arm2 = weights.branch2.xyz * size * (weights.branch2.w * state.branch2_stretch_limit * share);
        arm1 = weights.branch1.xyz * size * (weights.branch1.w * state.branch1_stretch_limit * share);
        let turn2: vec3f = sward_branch_turn(state.branch2, give.branch2, sway, weights.branch2, weights.branch2_phase);
        let turn1: vec3f = sward_branch_turn(state.branch1, give.branch1, sway, weights.branch1, weights.branch1_phase);
        shift += sward_turning(arm2, turn2) + sward_turning(arm1, turn1);
        turns = (turn1 + turn2) * share;
    }

    // The trunk carries the branch's base along its curve, and rotates the whole branch with it.
    let start: f32 = (state.bounds_min.y + (state.bounds_max.y - state.bounds_min.y) * state.height_start) * size.y;
    let trunk: f32 = max(state.bounds_max.y * size.y - start, 1e-9);
    let foot: f32 = position.y * size.y - arm1.y - arm2.y - start;
    let half_lean: vec3f = sward_half_lean(sway, clamp((foot + 0.5 * arm1.y) / trunk, 0.0, 1.0));
    let trunk_turn: vec3f = vec3f(half_lean.z, 0.0, -half_lean.x);
    if (detail > 0.0) {
        shift += sward_turning(arm1 + arm2 + shift, trunk_turn);
    }
    // Integrate the trunk's curve up to the branch's base, with two-point Gauss quadrature.
    let up: f32 = clamp(foot / trunk, 0.0, 1.0);
    shift += (sward_trunk_shift(sward_half_lean(sway, 0.2113249 * up))
        + sward_trunk_shift(sward_half_lean(sway, 0.7886751 * up))) * (0.5 * up * trunk);

    let mirror: vec3f = sward_mirror(plant);
    var moved: SwardMoved;
    moved.displacement = sward_rotate(plant.rotation, shift * mirror);
    moved.position = plant.position + sward_rotate(plant.rotation, position * plant.scale + shift * mirror);
    moved.normal = sward_rotate(plant.rotation, (facing + sward_turning(facing, turns + trunk_turn)) * mirror);
    return moved;
}

// ---- For culling ----

// How far a rotation moves the end of an arm that is a meter long. turn is the tangent of half the
// angle.
fn sward_chord(turn: f32) -> f32 {
    return 2.0 * turn / sqrt(1.0 + turn * turn);
}

fn sward_branch_chord(level: SwardLevel, give: vec2f, wind: f32, nearby: f32) -> f32 {
    let swing: f32 = (wind * level.oscillation + nearby * give.y) * (1.0 + 1.4143 * level.turbulence);
    return sward_chord(0.25 * (wind * level.bend + nearby * give.x + swing));
}

// The farthest in meters that the wind moves any vertex inside the mesh's bounds, at any detail.
fn sward_bound(state: SwardState, give: SwardGive, plant: SwardInstance, sway: SwardSway) -> f32 {
    let wind: f32 = length(sway.wind);
    let nearby: f32 = length(sway.nearby);
    let half_lean: f32 = 0.5 * max(length(sway.base_lean), length(sway.tip_lean));
    let trunk: f32 = (state.bounds_max.y - state.bounds_min.y) * (1.0 - state.height_start);
    let carried: f32 = sward_chord(half_lean);
    let flutter: f32 = wind * state.ripple.directional + nearby * give.ripple.y
        + 1.4143 * (wind * state.ripple.planar + nearby * give.ripple.x);
    let meters: f32 = trunk * sward_chord(0.5 * half_lean) + flutter
        + state.branch1_stretch_limit * (carried + sward_branch_chord(state.branch1, give.branch1, wind, nearby))
        + state.branch2_stretch_limit * (carried + sward_branch_chord(state.branch2, give.branch2, wind, nearby));
    // The 2% margin allows for directions that were rounded to 8 bits.
    let size: vec3f = abs(plant.scale);
    return 1.02 * meters * max(size.x, max(size.y, size.z));
}
