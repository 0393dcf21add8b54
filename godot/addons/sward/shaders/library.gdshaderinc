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

#ifndef SWARD_LIBRARY
#define SWARD_LIBRARY

#ifdef GL_ES
precision highp float;
precision highp int;
#endif

// ---- Instances ----

// The constants for unpacking one batch of scattered instances. Fill its 64 bytes from
// Batch::shader_block.
struct SwardBatch {
    vec3 offset;
    float lowest_scale;
    vec2 step_size;
    uvec2 place;
    uvec2 place_step;
    vec2 place_step_fraction;
    vec2 fade;
    float scale_step;
    uint variation;
};

// The render origin, which all positions are relative to. Fill its 32 bytes from
// shader::OriginBlock.
struct SwardOrigin {
    ivec4 meters;
    vec4 fraction;
};

// One instance, unpacked. Its position is relative to the origin.
struct SwardInstance {
    vec3 position;
    vec4 rotation;
    vec3 scale;
    // The world X and Z in units of 2^-20 meters, wrapping. It stays the same when the origin
    // moves.
    uvec2 place;
    // A random number from 0 up to 1 that belongs to this instance, for choosing a tint or a
    // variant.
    float variation;
};

// A coordinate that is too large for one float. Its value is whole + fraction.
struct SwardMeters {
    int whole;
    float fraction;
};

vec3 sward_rotate(vec4 rotation, vec3 v) {
    return v + 2.0 * cross(rotation.xyz, cross(rotation.xyz, v) + rotation.w * v);
}

int sward_signed_bits(uint word, uint lowest, uint count) {
    uint top = 1u << (count - 1u);
    return int(((word >> lowest) & (2u * top - 1u)) ^ top) - int(top);
}

uint sward_place(int whole, float fraction) {
    float meters = floor(fraction);
    return (uint(whole + int(meters)) << 20u) + uint((fraction - meters) * 1048576.0 + 0.5);
}

float sward_variation(uint word) {
    uint x = (word ^ (word >> 16u)) * 0x21f0aaadu;
    x = (x ^ (x >> 15u)) * 0x735a2d97u;
    return float((x ^ (x >> 15u)) >> 8u) / 16777216.0;
}

// Unpacks a scattered instance. Pass its 16 bytes as four unsigned words.
SwardInstance sward_unpack_scattered(SwardBatch batch, uvec4 words) {
    ivec2 steps = ivec2(sward_signed_bits(words.x, 0u, 20u), sward_signed_bits(words.y, 0u, 20u));
    vec2 meters = vec2(steps) * batch.step_size;
    float scale = float(words.y >> 20u) * batch.scale_step + batch.lowest_scale;

    // Half the yaw is a quarter turn plus the angle a, which is small enough for short polynomials.
    // The built-in sine is too imprecise on some GPUs.
    float a = (float(words.x >> 20u) - 2048.0) * 0.00076699039;
    float aa = a * a;
    float yaw_sin = 1.0 + aa * (-0.49999931 + aa * (0.04166398 + aa * (aa * 0.00002319 - 0.00138559)));
    float yaw_cos = -a * (0.99999662 + aa * (-0.16664828 + aa * (0.00830632 - aa * 0.00018364)));
    float tilt_x = float(sward_signed_bits(words.w, 10u, 11u)) / 1024.0;
    float tilt_z = float(sward_signed_bits(words.w, 21u, 11u)) / 1024.0;
    float tilt_w = sqrt(max(1.0 - tilt_x * tilt_x - tilt_z * tilt_z, 0.0));

    SwardInstance plant;
    plant.position = batch.offset + vec3(meters.x, uintBitsToFloat(words.z), meters.y);
    plant.rotation = vec4(tilt_x * yaw_cos - tilt_z * yaw_sin, tilt_w * yaw_sin,
        tilt_z * yaw_cos + tilt_x * yaw_sin, tilt_w * yaw_cos);
    plant.scale = vec3(1.0, 1.0, 1.0) * scale;
    plant.variation = sward_variation(batch.variation + (words.w & 31u) * 0x6e624eb7u + ((words.w >> 5u) & 31u) * 0x7383ed49u);
    plant.place = batch.place + uvec2(steps) * batch.place_step
        + uvec2(ivec2(floor(vec2(steps) * batch.place_step_fraction + 0.5)));
    return plant;
}

// Decodes a 64-bit float from its two words, in three pieces that each fit a 32-bit float exactly.
SwardMeters sward_meters(uint low, uint high) {
    uint exponent = max((high >> 20u) & 2047u, 980u) - 916u;
    float unit = uintBitsToFloat((high & 0x80000000u) | (exponent << 23u));
    float coarse = float((high & 0xfffffu) | 0x100000u) * unit;
    float middle = float(low >> 16u) * (unit / 65536.0);
    float fine = float(low & 0xffffu) * (unit / 4294967296.0);
    SwardMeters meters;
    meters.whole = int(floor(coarse)) + int(floor(middle));
    meters.fraction = fract(coarse) + fract(middle) + fine;
    return meters;
}

// Unpacks a placed instance or an actor. Pass the 64 bytes of its Transform as four rows of
// unsigned words.
SwardInstance sward_unpack_placed(SwardOrigin origin, uvec4 xy, uvec4 z_id, uvec4 rotation, uvec4 scale) {
    SwardMeters x = sward_meters(xy.x, xy.y);
    SwardMeters y = sward_meters(xy.z, xy.w);
    SwardMeters z = sward_meters(z_id.x, z_id.y);
    SwardInstance plant;
    plant.position = vec3(ivec3(x.whole, y.whole, z.whole) - origin.meters.xyz)
        + (vec3(x.fraction, y.fraction, z.fraction) - origin.fraction.xyz);
    plant.rotation = normalize(uintBitsToFloat(rotation));
    plant.scale = uintBitsToFloat(scale.xyz);
    plant.variation = sward_variation(z_id.z + z_id.w * 0x6e624eb7u + 1u);
    plant.place = uvec2(sward_place(x.whole, x.fraction), sward_place(z.whole, z.fraction));
    return plant;
}

// Makes an instance from your engine's own instance data. The position is relative to the origin.
// The variation is set to 0.5, and you may overwrite it.
SwardInstance sward_instance(SwardOrigin origin, vec3 position, vec4 rotation, vec3 scale) {
    SwardInstance plant;
    plant.position = position;
    plant.rotation = rotation;
    plant.scale = scale;
    plant.variation = 0.5;
    plant.place = uvec2(sward_place(origin.meters.x, origin.fraction.x) + sward_place(0, position.x),
        sward_place(origin.meters.z, origin.fraction.z) + sward_place(0, position.z));
    return plant;
}

// The fade factor at a distance: 1 up to fade.x meters, and then linearly down to 0 at fade.y.
float sward_fade(vec2 fade, float meters) {
    return clamp((fade.y - meters) / max(fade.y - fade.x, 0.000001), 0.0, 1.0);
}

// Fades an instance by shrinking it toward its pivot. To dither instead, use sward_fade.
SwardInstance sward_faded(SwardInstance plant, vec2 fade, vec3 eye) {
    SwardInstance faded = plant;
    faded.scale = plant.scale * sward_fade(fade, length(plant.position - eye));
    return faded;
}

// ---- Tints ----

// One layer's or row's tint. Fill its 112 bytes from Tinter::shader_block. All zeros give white.
struct SwardTint {
    // 0 for no tint, 1 for random, 2 for noise, 3 for altitude and 4 for a mask.
    uint by;
    // The index of the last color.
    uint last;
    uint seed;
    // How much of a noise's patch, or of the range of altitudes, one meter is.
    float per_meter;
    // The noise's cells that the origin is in: two coordinates for each of two octaves.
    uvec4 cells;
    // Where the origin is in those cells. For altitudes, x is its height above the range's start.
    vec4 offsets;
    // 16 sRGB colors, each with red in its lowest byte.
    uvec4 colors_a;
    uvec4 colors_b;
    uvec4 colors_c;
    uvec4 colors_d;
};

// Value noise from 0 to 1, at a point that is measured from the corner of a cell.
float sward_value_noise(uint seed, uvec2 cell, vec2 at) {
    vec2 whole = floor(at);
    vec2 rest = at - whole;
    vec2 ease = rest * rest * (3.0 - 2.0 * rest);
    uvec2 own = cell + uvec2(ivec2(whole));
    uint word = seed + own.x * 0x6e624eb7u + own.y * 0x7383ed49u;
    vec4 corners = vec4(sward_variation(word), sward_variation(word + 0x6e624eb7u),
        sward_variation(word + 0x7383ed49u), sward_variation(word + 0xe1e63c00u));
    vec2 rows = corners.xz + (corners.yw - corners.xz) * ease.x;
    return rows.x + (rows.y - rows.x) * ease.y;
}

// An instance's place along a tint's gradient, from 0 to 1.
float sward_tint_share(SwardTint tint, SwardInstance plant, float mask) {
    float share = mask;
    if (tint.by == 1u) {
        share = sward_variation(tint.seed + uint(65536.0 * plant.variation));
    } else if (tint.by == 2u) {
        vec4 at = tint.offsets + (vec4(1.2, -0.9, 1.1, 2.9) * plant.position.x
            + vec4(0.9, 1.2, -2.9, 1.1) * plant.position.z) * tint.per_meter;
        float sum = 0.7 * sward_value_noise(tint.seed, tint.cells.xy, at.xy)
            + 0.3 * sward_value_noise(~tint.seed, tint.cells.zw, at.zw);
        float spread = clamp(1.5 * sum - 0.25, 0.0, 1.0);
        share = spread * spread * (3.0 - 2.0 * spread);
    } else if (tint.by == 3u) {
        share = (plant.position.y + tint.offsets.x) * tint.per_meter;
    }
    return clamp(share, 0.0, 1.0);
}

// The place along its tint's gradient that an instance on a surface stores. Pass the last row of its
// Transform, and give the result to sward_tint as the mask.
float sward_surface_share(uvec4 scale) {
    return float((scale.w >> 16u) & 255u) / 255.0;
}

// Unpacks a color that has red in its lowest byte, to numbers from 0 to 1. They are still sRGB.
vec3 sward_unpack_color(uint word) {
    return vec3(float(word & 255u), float((word >> 8u) & 255u), float((word >> 16u) & 255u)) / 255.0;
}

vec3 sward_tint_stop(SwardTint tint, uint index) {
    uvec4 four = tint.colors_a;
    if (index >= 12u) {
        four = tint.colors_d;
    } else if (index >= 8u) {
        four = tint.colors_c;
    } else if (index >= 4u) {
        four = tint.colors_b;
    }
    uvec2 two = four.xy;
    if ((index & 2u) != 0u) {
        two = four.zw;
    }
    return sward_unpack_color(two.x + (two.y - two.x) * (index & 1u));
}

// An instance's color in sRGB. mask is the value of the tint's mask at the instance's pivot. It is
// ignored unless the tint is by a mask.
vec3 sward_tint_srgb(SwardTint tint, SwardInstance plant, float mask) {
    if (tint.by == 0u) {
        return vec3(1.0, 1.0, 1.0);
    }
    float place = sward_tint_share(tint, plant, mask) * float(tint.last);
    vec3 before = sward_tint_stop(tint, uint(place));
    vec3 after = sward_tint_stop(tint, uint(min(place + 1.0, float(tint.last))));
    return before + (after - before) * fract(place);
}

// Converts an sRGB color to linear light.
vec3 sward_linear(vec3 srgb) {
    vec3 curve = pow((abs(srgb) + 0.055) / 1.055, vec3(2.4, 2.4, 2.4));
    vec3 is_bright = step(vec3(0.04045, 0.04045, 0.04045), srgb);
    return curve * is_bright + srgb * (1.0 - is_bright) / 12.92;
}

// An instance's color in linear light. Multiply the material's base color by it.
vec3 sward_tint(SwardTint tint, SwardInstance plant, float mask) {
    return sward_linear(sward_tint_srgb(tint, plant, mask));
}

// ---- The wind's blocks ----

struct SwardLevel {
    vec3 noise_position;
    float independence;
    float bend;
    float oscillation;
    float turbulence;
    float flexibility;
};

struct SwardRipple {
    vec3 noise_position;
    float independence;
    float planar;
    float directional;
    float flexibility;
    float shimmer;
};

// One mesh's wind profile, evaluated at one instant. Fill its 192 bytes from WindFrame::state.
struct SwardState {
    vec3 direction;
    float strength;
    vec3 bounds_min;
    float height_start;
    vec3 bounds_max;
    float branch1_stretch_limit;
    SwardLevel shared_level;
    SwardLevel branch1;
    SwardLevel branch2;
    SwardRipple ripple;
    float branch2_stretch_limit;
    float padding_x;
    float padding_y;
    float padding_z;
};

// How far one mesh yields to local sources and benders. Fill its 48 bytes from WindFrame::give.
struct SwardGive {
    // Each of the three levels has its bend and its oscillation at full strength.
    vec2 shared_level;
    vec2 branch1;
    vec2 branch2;
    // The planar and the directional amplitude at full strength.
    vec2 ripple;
    float trample;
    float padding_x;
    float padding_y;
    float padding_z;
};

// Four plane waves. Their phases are wrapping integers, so they are exact anywhere in the world.
struct SwardWaves {
    uvec4 along_x;
    uvec4 along_z;
    uvec4 phase;
    vec4 amplitude;
    vec4 per_meter;
};

// The gust fronts. Fill its 160 bytes from WindFrame::fronts.
struct SwardFronts {
    SwardWaves first;
    SwardWaves second;
};

// A local source, or a piece of a bender's trail. Fill its 64 bytes from WindFrame::pushes. It acts
// within its radius of the line segment that starts at its position and runs along its axis.
struct SwardPush {
    vec3 position;
    float radius;
    vec3 axis;
    float span;
    // The flow along the axis, away from the axis, and around the axis.
    vec3 flow;
    // 0 for a source. For a bender, this piece's weight in the direction that plants fall.
    float share;
    // The strength at the start of the line, and at its end.
    vec2 weights;
    // Only for a blast: the age of its pulse at the center, and the pulse's delay at the rim.
    vec2 pulse;
};

// ---- For each instance ----

// The wind at one instance.
struct SwardAir {
    // The factor by which the fronts multiply the mesh's wind.
    float load;
    float height;
    // The velocity from local sources, in meters a second.
    vec3 velocity;
    // xyz is the weighted sum of the directions in which benders push, and w is the sum of the
    // weights.
    vec4 aside;
    // How far benders press the plant down, and how far it has swung back past upright.
    vec2 press;
};

// How one instance moves, in the local space of its mesh.
struct SwardSway {
    vec3 wind;
    vec3 nearby;
    vec3 phase;
    // How the trunk curves at its base, and at its tip.
    vec3 base_lean;
    vec3 tip_lean;
};

// A fast approximation of minus the sine of four angles in turns. It never exceeds 1 in size.
vec4 sward_waves(vec4 turns) {
    vec4 t = fract(turns) - 0.5;
    vec4 tt = t * t;
    return t * (1.0 - 4.0 * tt) * (5.96 - 10.217 * tt);
}

// Oscillation along the wind, across it and upward, each from -1 to 1. It is periodic in each
// phase.
vec3 sward_noise(vec3 phase) {
    vec4 waves = sward_waves(phase.x + vec4(0.0, phase.y, -phase.z, phase.z - phase.y));
    return vec3(dot(waves, vec4(0.62, 0.22, 0.16, 0.0)), dot(waves, vec4(0.0, -0.15, 0.25, 0.6)),
        dot(waves, vec4(0.0, 0.6, -0.4, 0.0)));
}

vec3 sward_stir(vec3 along, vec3 off, vec3 noise) {
    return along * noise.x + vec3(-off.z * noise.y, length(off) * noise.z, off.x * noise.y);
}

vec3 sward_at_most(vec3 v, float most) {
    return v * (most / max(length(v), most));
}

// What four waves add to the wind. Waves that are short compared to the plant's height have less
// effect.
float sward_front(SwardWaves waves, uvec2 place, float height) {
    uvec4 phase = waves.along_x * place.x + waves.along_z * place.y + waves.phase;
    vec4 size = waves.per_meter * (3.0 * height);
    return dot(sward_waves(vec4(phase) / 4294967296.0), waves.amplitude / (1.0 + size * size));
}

// Turns the wind for an instance on a surface, so that it blows across the instance's own axis: around a
// planet, and along a wall. Use the result in place of the state. The wind dies down only where it
// meets the surface head on.
SwardState sward_along_surface(SwardState state, SwardInstance plant) {
    SwardState turned = state;
    vec3 up = sward_rotate(plant.rotation, vec3(0.0, 1.0, 0.0));
    vec3 across = state.direction - up * dot(up, state.direction);
    turned.direction = across / max(length(across), 0.25);
    return turned;
}

// The wind at an instance, with the gust fronts. Add sources and benders to it with sward_push.
SwardAir sward_air(SwardState state, SwardFronts fronts, SwardInstance plant) {
    SwardAir air;
    air.height = max(state.bounds_max.y, 0.0) * abs(plant.scale.y);
    air.load = 1.0 + sward_front(fronts.first, plant.place, air.height)
        + sward_front(fronts.second, plant.place, air.height);
    air.velocity = vec3(0.0, 0.0, 0.0);
    air.aside = vec4(0.0, 0.0, 0.0, 0.0);
    air.press = vec2(0.0, 0.0);
    return air;
}

// Adds one local source, or one piece of a bender's trail, to the wind at an instance.
SwardAir sward_push(SwardAir before, SwardPush push, SwardInstance plant) {
    SwardAir air = before;
    // Use the point on the plant's vertical axis that is nearest in height to the push.
    vec3 offset = plant.position - push.position;
    offset.y += clamp(-offset.y, 0.0, air.height);
    float along = clamp(dot(offset, push.axis), 0.0, push.span);
    vec3 away = (offset - push.axis * along) / push.radius;
    float squared = dot(away, away);
    if (squared >= 1.0) {
        return air;
    }
    vec3 outward = away / sqrt(squared + 0.01);
    vec3 flow = push.axis * push.flow.x + outward * push.flow.y + cross(push.axis, outward) * push.flow.z;
    float progress = along / (push.span + 0.01 * push.radius);
    float weight = push.weights.x + (push.weights.y - push.weights.x) * progress;
    weight *= (1.0 - squared) * (1.0 - squared);
    if (push.share > 0.0) {
        air.aside += vec4(flow, 1.0) * (weight * weight * push.share);
        air.press = vec2(max(air.press.x, weight), max(air.press.y, -weight));
        return air;
    }
    if (push.pulse.y > 0.0) {
        // A blast throws the plant outward, then back, and then a little outward again.
        float age = clamp(push.pulse.x - push.pulse.y * sqrt(squared), 0.0, 1.0);
        float envelope = min(8.0 * age, 1.0) * (1.0 - age) * (1.0 - age);
        weight *= -1.37 * sward_waves(vec4(1.5 * age, 0.0, 0.0, 0.0)).x * envelope;
    }
    air.velocity += flow * weight;
    return air;
}

// -1 along each axis on which an instance is mirrored, and otherwise 1.
vec3 sward_mirror(SwardInstance plant) {
    return 2.0 * step(vec3(0.0, 0.0, 0.0), plant.scale) - 1.0;
}

vec3 sward_to_mesh(SwardInstance plant, vec3 v) {
    return sward_rotate(vec4(plant.rotation.xyz, -plant.rotation.w), v) * sward_mirror(plant);
}

// Three random phases for an instance, each from 0 to 3 turns. They are value noise on a half-meter
// grid, so that a rounding difference in the instance's place is not visible.
vec3 sward_own_phase(uvec2 place) {
    uvec2 cell = place / 524288u;
    uvec2 next = (place + 524288u) / 524288u;
    uvec4 hash = uvec4(cell.x, next.x, cell.x, next.x) * 0x9e3779b1u
        + uvec4(cell.y, cell.y, next.y, next.y) * 0x85ebca77u;
    hash = (hash ^ (hash / 65536u)) * 0x7feb352du;
    hash = (hash ^ (hash / 32768u)) * 0x846ca68bu;
    vec2 upper = vec2(place - cell * 524288u) / 524288.0;
    vec2 lower = 1.0 - upper;
    vec4 share = vec4(lower.x * lower.y, upper.x * lower.y, lower.x * upper.y, upper.x * upper.y);
    return vec3(dot(share, vec4(hash)), dot(share, vec4(hash * 1024u)), dot(share, vec4(hash * 1048576u)))
        * (3.0 / 4294967296.0);
}

// Computes how an instance moves in this frame. Pass the result to sward_move for each vertex.
SwardSway sward_sway(SwardState state, SwardGive give, SwardInstance plant, SwardAir air) {
    SwardSway sway;
    sway.phase = sward_own_phase(plant.place);
    sway.wind = sward_to_mesh(plant, state.direction * air.load);
    sway.nearby = sward_to_mesh(plant, sward_at_most(air.velocity / 25.0, 1.5));

    // Where benders push in different directions, the plant falls less.
    // Tiny numbers are products here, since Godot rounds a literal to 14 decimals.
    float doubt = sqrt(dot(air.aside.xyz, air.aside.xyz) + 0.04 * air.aside.w * air.aside.w + 1e-10 * 1e-10);
    vec3 trampled = sward_to_mesh(plant, air.aside.xyz) * (3.5 * give.trample * (air.press.x - air.press.y) / doubt);
    float loose = 1.0 - give.trample * air.press.x;
    SwardLevel level = state.shared_level;
    vec3 lean = (sway.wind * level.bend + sway.nearby * give.shared_level.x) * loose + trampled;
    vec3 swing = (sway.wind * level.oscillation + sway.nearby * give.shared_level.y) * loose;
    vec3 mirror = sward_mirror(plant);
    vec3 across = swing * (level.turbulence * mirror.x * mirror.z);
    vec3 phase = level.noise_position + sway.phase * level.independence;
    vec3 late = phase - vec3(0.5 * level.flexibility, 0.0, 0.0);
    // The lean is clamped to 4 radians, at which the tip is still above the roots.
    vec3 level_plane = vec3(1.0, 0.0, 1.0);
    sway.base_lean = sward_at_most((lean + sward_stir(swing, across, sward_noise(phase))) * level_plane, 4.0);
    sway.tip_lean = sward_at_most((lean + sward_stir(swing, across, sward_noise(late))) * level_plane, 4.0);
    return sway;
}

// ---- For each vertex ----

// The wind attributes of one vertex. With all zeros, the vertex only sways with the whole plant.
struct SwardWeights {
    // xyz is the direction from the base of the branch to the vertex. w is that distance, divided
    // by the stretch limit.
    vec4 branch1;
    vec4 branch2;
    float branch1_phase;
    float branch2_phase;
    float ripple;
};

// A vertex after the wind has moved it. It has the world's axes, and its position is relative to
// the origin.
struct SwardMoved {
    vec3 position;
    vec3 normal;
    // How far the wind has moved the vertex.
    vec3 displacement;
};

// Builds the weights from the mesh's three wind attributes.
SwardWeights sward_weights(vec4 branch1, vec4 branch2, vec3 phases_ripple) {
    SwardWeights weights;
    weights.branch1 = branch1;
    weights.branch2 = branch2;
    weights.branch1_phase = phases_ripple.x;
    weights.branch2_phase = phases_ripple.y;
    weights.ripple = phases_ripple.z;
    return weights;
}

// Chooses the detail for sward_move from the distance to the camera. 2 has all motion, 1 has no
// ripple, and 0 has only the shared sway.
float sward_detail(vec2 ripple_fade, vec2 branch_fade, float meters) {
    return sward_fade(ripple_fade, meters) + sward_fade(branch_fade, meters);
}

// The LOD for a radius on the screen, where 0 is the finest. least_pixels has the smallest radius of
// each LOD but the last, and then zeros. The draw layer makes the same choice on the CPU.
uint sward_lod(vec3 least_pixels, float pixels) {
    return uint(pixels < least_pixels.x) + uint(pixels < least_pixels.y) + uint(pixels < least_pixels.z);
}

// The detail for sward_move that goes with sward_lod. The ripple has faded out where LOD 0 ends, and
// the branches where LOD 1 ends, so that no motion stops with a jump.
float sward_lod_detail(vec3 least_pixels, float pixels) {
    float ripple = clamp(2.0 * pixels / max(least_pixels.x, 0.001) - 2.0, 0.0, 1.0);
    return ripple + clamp(2.0 * pixels / max(least_pixels.y, 0.001) - 2.0, 0.0, 1.0);
}

// How far a rotation moves a vector. The turn is the rotation's axis times the tangent of half its
// angle.
vec3 sward_turning(vec3 v, vec3 turn) {
    vec3 side = cross(turn, v);
    return (side + cross(turn, side)) * (2.0 / (1.0 + dot(turn, turn)));
}

// The rotation of the line from a branch's base to a vertex. The branch is curved, so this is half
// of the branch's own angle at that vertex.
vec3 sward_branch_turn(SwardLevel level, vec2 give, SwardSway sway, vec4 branch, float phase) {
    vec3 swing = sway.wind * level.oscillation + sway.nearby * give.y;
    vec3 own = vec3(1.0, 2.0, 3.0) * (phase * level.independence);
    vec3 lag = vec3(0.5 * level.flexibility * branch.w, 0.0, 0.0);
    vec3 noise = sward_noise(level.noise_position + sway.phase + own - lag);
    vec3 lean = sway.wind * level.bend + sway.nearby * give.x;
    return cross(branch.xyz, lean + sward_stir(swing, swing * level.turbulence, noise)) * (0.25 * branch.w);
}

// The flutter of a leaf. It does not use the normal, so both sides of a seam move together.
vec3 sward_flutter(SwardRipple ripple, vec2 give, SwardSway sway, vec3 position, float weight) {
    vec3 own = vec3(dot(position, vec3(0.6, 0.64, 0.48)), position.z, position.x) * ripple.independence;
    vec3 lag = vec3(0.5 * ripple.flexibility * weight, 0.0, 0.0);
    vec3 noise = sward_noise(ripple.noise_position + sway.phase + own - lag);
    vec3 planar = sway.wind * ripple.planar + sway.nearby * give.x;
    return sward_stir(sway.wind * ripple.directional + sway.nearby * give.y, planar, noise) * weight;
}

// Half the trunk's angle at a height. up runs from 0 where the trunk starts to bend, to 1 at its
// tip.
vec3 sward_half_lean(SwardSway sway, float up) {
    return (sway.base_lean + (sway.tip_lean - sway.base_lean) * (0.5 * up)) * (0.5 * up);
}

// The displacement that leaning adds along one meter of trunk. The trunk keeps its length.
vec3 sward_trunk_shift(vec3 half_lean) {
    float squared = dot(half_lean, half_lean);
    return vec3(half_lean.x, -squared, half_lean.z) / (0.5 + 0.5 * squared);
}

vec3 sward_unit(vec3 v) {
    return v / sqrt(max(dot(v, v), 1e-10 * 1e-10 * 1e-10));
}

// Transforms one vertex of a mesh and applies the wind. If detail is a constant, the compiler
// removes the code for the motion that it leaves out.
SwardMoved sward_move(SwardState state, SwardGive give, SwardInstance plant, SwardSway sway,
    vec3 position, vec3 normal, SwardWeights weights, float detail) {
    vec3 size = abs(plant.scale);
    float largest = max(size.x, max(size.y, size.z));
    vec3 facing = sward_unit(normal * size.yzx * size.zxy);
    vec3 shift = vec3(0.0, 0.0, 0.0);
    if (detail > 1.0) {
        vec3 flutter = sward_flutter(state.ripple, give.ripple, sway, position, weights.ripple)
            * min(detail - 1.0, 1.0);
        shift = flutter * largest;
        facing = sward_unit(facing + sward_at_most(flutter * state.ripple.shimmer, 0.7));
    }

    // Each branch rotates about its base, so it keeps its length.
    vec3 arm1 = vec3(0.0, 0.0, 0.0);
    vec3 arm2 = vec3(0.0, 0.0, 0.0);
    vec3 turns = vec3(0.0, 0.0, 0.0);
    if (detail > 0.0) {
        float share = min(detail, 1.0);
        arm2 = weights.branch2.xyz * size * (weights.branch2.w * state.branch2_stretch_limit * share);
        arm1 = weights.branch1.xyz * size * (weights.branch1.w * state.branch1_stretch_limit * share);
        vec3 turn2 = sward_branch_turn(state.branch2, give.branch2, sway, weights.branch2, weights.branch2_phase);
        vec3 turn1 = sward_branch_turn(state.branch1, give.branch1, sway, weights.branch1, weights.branch1_phase);
        shift += sward_turning(arm2, turn2) + sward_turning(arm1, turn1);
        turns = (turn1 + turn2) * share;
    }

    // The trunk carries the branch's base along its curve, and rotates the whole branch with it.
    float start = (state.bounds_min.y + (state.bounds_max.y - state.bounds_min.y) * state.height_start) * size.y;
    float trunk = max(state.bounds_max.y * size.y - start, 1e-9);
    float foot = position.y * size.y - arm1.y - arm2.y - start;
    vec3 half_lean = sward_half_lean(sway, clamp((foot + 0.5 * arm1.y) / trunk, 0.0, 1.0));
    vec3 trunk_turn = vec3(half_lean.z, 0.0, -half_lean.x);
    if (detail > 0.0) {
        shift += sward_turning(arm1 + arm2 + shift, trunk_turn);
    }
    // Integrate the trunk's curve up to the branch's base, with two-point Gauss quadrature.
    float up = clamp(foot / trunk, 0.0, 1.0);
    shift += (sward_trunk_shift(sward_half_lean(sway, 0.2113249 * up))
        + sward_trunk_shift(sward_half_lean(sway, 0.7886751 * up))) * (0.5 * up * trunk);

    vec3 mirror = sward_mirror(plant);
    SwardMoved moved;
    moved.displacement = sward_rotate(plant.rotation, shift * mirror);
    moved.position = plant.position + sward_rotate(plant.rotation, position * plant.scale + shift * mirror);
    moved.normal = sward_rotate(plant.rotation, (facing + sward_turning(facing, turns + trunk_turn)) * mirror);
    return moved;
}

// ---- For culling ----

// How far a rotation moves the end of an arm that is a meter long. turn is the tangent of half the
// angle.
float sward_chord(float turn) {
    return 2.0 * turn / sqrt(1.0 + turn * turn);
}

float sward_branch_chord(SwardLevel level, vec2 give, float wind, float nearby) {
    float swing = (wind * level.oscillation + nearby * give.y) * (1.0 + 1.4143 * level.turbulence);
    return sward_chord(0.25 * (wind * level.bend + nearby * give.x + swing));
}

// The farthest in meters that the wind moves any vertex inside the mesh's bounds, at any detail.
float sward_bound(SwardState state, SwardGive give, SwardInstance plant, SwardSway sway) {
    float wind = length(sway.wind);
    float nearby = length(sway.nearby);
    float half_lean = 0.5 * max(length(sway.base_lean), length(sway.tip_lean));
    float trunk = (state.bounds_max.y - state.bounds_min.y) * (1.0 - state.height_start);
    float carried = sward_chord(half_lean);
    float flutter = wind * state.ripple.directional + nearby * give.ripple.y
        + 1.4143 * (wind * state.ripple.planar + nearby * give.ripple.x);
    float meters = trunk * sward_chord(0.5 * half_lean) + flutter
        + state.branch1_stretch_limit * (carried + sward_branch_chord(state.branch1, give.branch1, wind, nearby))
        + state.branch2_stretch_limit * (carried + sward_branch_chord(state.branch2, give.branch2, wind, nearby));
    // The 2% margin allows for directions that were rounded to 8 bits.
    vec3 size = abs(plant.scale);
    return 1.02 * meters * max(size.x, max(size.y, size.z));
}

#endif
