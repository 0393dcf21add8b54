// The ground, colored by its slope, its height and what grows on it.

// Whether the ground is too far for its finest noises, which then compile away.
override is_far = false;

// The normal, and in alpha how much of a hollow it is, at more detail than the vertices have.
@group(2) @binding(0) var relief: texture_2d<f32>;

struct Vertex {
    // X and Z are in samples from the node's corner.
    @location(0) position: vec3f,
    // The node's corner, from the sample before the camera, and its side. Whole numbers add up
    // exactly, so neighbors leave no crack.
    @location(2) node: vec3f,
}

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    // From 0 to 1 across the node.
    @location(1) uv: vec2f,
    @location(2) @interpolate(flat) side: f32,
}

@vertex
fn vertex(v: Vertex) -> Varyings {
    let across = (v.node.xy + v.position.xz - frame.past_sample) * frame.spacing;
    let position = vec3f(across.x, v.position.y - frame.place.y, across.y);
    return Varyings(frame.view_projection[frame.view] * vec4f(position, 1.0), position, v.position.xz / v.node.z, v.node.z);
}

// What is known of the ground under a pixel.
struct Spot {
    position: vec3f,
    place: vec3f,
    normal: vec3f,
    // How many meters of ground the pixel is wide.
    footprint: f32,
    degrees: f32,
    hollow: f32,
    alpine: f32,
    // The noises that repeat after 256, 32, 4 and 1 meters.
    broad: vec4f,
    clods: vec4f,
    grit: vec4f,
    dust: vec4f,
    // From about -0.3 to 0.3, with features of a few pixels at any distance.
    grain: f32,
    // The meters by which it is beyond the ground's edge.
    beyond: f32,
}

// One kind of ground.
struct Coat {
    albedo: vec3f,
    // Its slopes, which bend the normal.
    bumps: vec3f,
}

fn blended(under: Coat, over: Coat, share: f32) -> Coat {
    return Coat(mix(under.albedo, over.albedo, share), mix(under.bumps, over.bumps, share));
}

fn fine_noise(place: vec2f, meters: f32, footprint: f32) -> vec4f {
    return select(noise_over(place, meters, footprint), vec4f(0.5), is_far);
}

fn level_bumps(slopes: vec2f) -> vec3f {
    return vec3f(slopes.x, 0.0, slopes.y);
}

// Woods and meadows for land that the cover's maps do not reach, made up from their means.
fn made_up_cover(spot: Spot) -> array<vec4f, 3> {
    let mean = frame.mean_cover;
    let woods = noise_over(turned(spot.place.xz), 8192.0, 0.0).x + 0.3 * spot.broad.x + 0.006 * min(spot.degrees, 20.0);
    let is_wooded = smoothstep(0.83, 0.9, woods + 0.3 * sqrt(mean[CROWNS].a)) * min(20.0 * mean[CROWNS].a, 1.0);
    let crowns = 0.9 * is_wooded * (1.0 - smoothstep(32.0, 38.0, spot.degrees)) * (1.0 - smoothstep(0.2, 0.6, spot.alpine));
    let low = min(1.4 * mean[LOW].a, 1.0) * (1.0 - 0.6 * spot.alpine) / max(mean[LOW].a, 0.0001);
    return array(mean[LOW] * low, mean[CROWNS] * crowns / max(mean[CROWNS].a, 0.0001), vec4f(mean[LIMITS].xy * low, 0.4 * crowns, 0.0));
}

// The cover's three layers. Beyond the ground's edge, it starts as a mirror image, as the land does.
fn cover_at(spot: Spot) -> array<vec4f, 3> {
    let edges = frame.ground_rect;
    var at = spot.position;
    if (spot.beyond > 0.0) {
        let mirrored = 2.0 * clamp(at.xz, edges.xy, edges.zw) - at.xz;
        at = vec3f(mirrored.x, at.y, mirrored.y);
    }
    let level = max(cover_level(at), cover_level(spot.position));
    // The texels along the edge are half empty.
    let inside = clamp(at.xz, edges.xy + exp2(level), edges.zw - exp2(level));
    at = vec3f(inside.x, at.y, inside.y);

    let finer = min(floor(level), LAST_COVER);
    let coarser = smoothstep(0.6, 1.0, level - finer);
    let width = min(edges.z - edges.x, edges.w - edges.y);
    let unknown = max(smoothstep(0.02, 0.12, spot.beyond / width), smoothstep(0.6, 1.0, level - LAST_COVER));
    var layers: array<vec4f, 3>;
    if (unknown > 0.0) {
        layers = made_up_cover(spot);
    }
    for (var layer = 0; layer < 3 && unknown < 1.0; layer++) {
        var value = cover_of(at, finer, layer);
        if (coarser > 0.0 && finer < LAST_COVER) {
            value = mix(value, cover_of(at, finer + 1.0, layer), coarser);
        }
        layers[layer] = mix(value, layers[layer], unknown);
    }
    // No tree is drawn out there.
    layers[LIMITS].z = mix(layers[LIMITS].z, 0.4 * layers[CROWNS].a, min(spot.beyond / 20.0, 1.0));
    return layers;
}

fn cover_color(layer: vec4f) -> vec3f {
    let root = layer.rgb / max(layer.a, 0.004);
    return root * root;
}

fn earth(spot: Spot, crowns: f32, trodden: f32) -> Coat {
    let pebbles = smoothstep(0.68, 0.72, 0.6 * spot.dust.y + 0.4 * spot.grit.y + 0.3 * (spot.clods.y - 0.5));
    let mottle = smoothstep(0.25, 0.75, 0.6 * spot.clods.x + 0.4 * spot.broad.y);
    var color = mix(vec3f(0.13, 0.088, 0.05), vec3f(0.22, 0.16, 0.095), mottle);
    color = mix(color, mix(vec3f(0.11, 0.115, 0.055), vec3f(0.19, 0.17, 0.09), mottle), spot.alpine) * (1.0 + spot.grain);
    color = mix(color, mix(vec3f(0.24, 0.185, 0.115), vec3f(0.35, 0.285, 0.19), mottle), trodden);
    color = mix(color * (0.5 + 0.3 * spot.grit.x + 0.3 * spot.grit.y + 0.4 * spot.dust.y), vec3f(0.33, 0.29, 0.23), 0.6 * pebbles);
    // Fallen leaves and needles, with moss between them.
    var litter = mix(vec3f(0.08, 0.05, 0.025), vec3f(0.34, 0.2, 0.085), smoothstep(0.4, 0.62, 0.65 * spot.dust.y + 0.35 * spot.grit.y));
    litter = mix(litter, vec3f(0.09, 0.14, 0.03) * (0.2 + 0.8 * spot.grit.y + 0.8 * spot.dust.y), smoothstep(0.52, 0.62, 0.7 * spot.clods.x + 0.3 * spot.grit.x));
    let slopes = (spot.dust.zw - 0.5) * (0.6 + pebbles) + (spot.grit.wz - 0.5) * 0.6 + (spot.clods.zw - 0.5) * 0.5;
    return Coat(mix(color, litter, smoothstep(0.1, 0.6, crowns) * (1.0 - trodden)), level_bumps(slopes));
}

// The noise as seen from the two sides, so that it does not smear on a cliff.
fn broad_rock(spot: Spot, meters: f32, stretch: f32) -> Coat {
    let place = spot.place * vec3f(1.0, stretch, 1.0);
    let x = noise_over(place.zy, meters, spot.footprint) - 0.5;
    let z = noise_over(place.xy, meters, spot.footprint) - 0.5;
    let squares = spot.normal.xz * spot.normal.xz + 1e-6;
    let along_z = smoothstep(0.2, 0.8, squares.y / (squares.x + squares.y));
    return Coat(vec3f(mix(x.xy, z.xy, along_z), 0.0), mix(vec3f(0.0, x.w, x.z), vec3f(z.z, z.w, 0.0), along_z));
}

// The noise as seen along the axis that the ground faces most. It is too fine for the seams to show.
fn fine_rock(spot: Spot, meters: f32) -> Coat {
    let facing = abs(spot.normal) + (spot.clods.xyx - 0.5) * vec3f(0.3, 0.3, -0.3);
    let is_x = facing.x > max(facing.y, facing.z);
    let is_y = !is_x && facing.y > facing.z;
    let noise = noise_over(select(select(spot.place.xy, spot.place.xz, is_y), spot.place.zy, is_x), meters, spot.footprint) - 0.5;
    let bumps = select(select(vec3f(noise.z, noise.w, 0.0), level_bumps(noise.zw), is_y), vec3f(0.0, noise.w, noise.z), is_x);
    return Coat(vec3f(noise.xy, 0.0), bumps);
}

fn rock(spot: Spot) -> Coat {
    let gullies = broad_rock(spot, 512.0, 0.4);
    let strata = broad_rock(spot, 128.0, 1.8);
    let chips = fine_rock(spot, 16.0);
    var fine = fine_rock(spot, 2.0);
    if (is_far) {
        // Where the finest noise is too small to see, it serves for whole mountainsides.
        let noise = (noise_over(spot.place.xz, 4096.0, spot.footprint) - 0.5) * smoothstep(0.7, 4.0, spot.footprint);
        fine = Coat(vec3f(noise.xy, 0.0), 2.0 * level_bumps(noise.zw));
    }
    let color = mix(vec3f(0.075, 0.074, 0.07), vec3f(0.235, 0.215, 0.18), smoothstep(-0.15, 0.15, 0.6 * strata.albedo.x + 0.6 * gullies.albedo.x));
    let crack = 1.0 - smoothstep(0.0, 0.025, abs(strata.albedo.x + 0.25 * chips.albedo.x - 0.06));
    let grain = 1.0 + 0.7 * chips.albedo.y + 0.7 * strata.albedo.y + 0.7 * gullies.albedo.y + 0.8 * fine.albedo.y;
    return Coat(color * (1.0 - 0.4 * crack) * grain, 2.8 * gullies.bumps + 2.0 * strata.bumps + 1.2 * chips.bumps + 0.6 * fine.bumps);
}

// Close up this is the thatch between the blades, and far away the blades themselves.
fn meadow(spot: Spot, color: vec3f, crowns: f32, remote: f32) -> Coat {
    let gust = gust_at(spot.place.xz) * (1.0 - smoothstep(200.0, 700.0, length(spot.position)));
    let shade = meadow_shade(spot.position, max(spot.footprint, 0.5), crowns, gust);
    // Beyond the blades, hollows are lusher than ridges.
    let moisture = clamp(4.0 * spot.hollow, -1.0, 1.0) * smoothstep(80.0, 300.0, length(spot.position));
    let blades = 1.0 + 0.6 * (spot.clods.y - 0.5) + spot.grain + 0.12 * (spot.broad.y - 0.5);
    let albedo = color * shade * blades * (1.0 - moisture * vec3f(0.25, 0.08, 0.12));
    let thatch = mix(vec3f(0.09, 0.065, 0.03), 0.75 * albedo, smoothstep(0.35, 0.55, 0.5 * (spot.grit.y + spot.dust.y)));
    return Coat(mix(thatch, albedo, remote), level_bumps(0.12 * (spot.broad.zw - 0.5)));
}

// The crowns of a wood whose trees are too far away to be drawn, and the share of the pixel that they cover.
fn canopy(spot: Spot, crowns: vec4f) -> vec4f {
    let trees = noise_over(turned(spot.place.zx), 1024.0, spot.footprint).y + 0.6 * spot.grain;
    let share = smoothstep(0.12, 0.5, crowns.a + 1.1 * (trees - 0.5) * min(5.0 * crowns.a, 1.0));
    return vec4f(cover_color(crowns) * max(0.7 + 2.0 * (trees - 0.5), 0.15), share);
}

// Two noises that are fixed to the ground, of the sizes that suit the distance.
fn grain_at(place: vec2f, footprint: f32) -> f32 {
    let size = clamp(log2(footprint * 200.0), 0.0, 11.99);
    let at = turned(place) / exp2(floor(size) + 1.0);
    let both = vec2f(noise_at(2.0 * at).y, noise_at(at).y) - 0.5;
    return dot(both, sqrt(vec2f(1.0 - fract(size), fract(size))));
}

fn spot_of(in: Varyings, steps: mat2x3f) -> Spot {
    let texels = f32(textureDimensions(relief).x);
    let shape = 2.0 * textureSample(relief, clamped, (in.uv * (texels - 1.0) + 0.5) / texels) - 1.0;
    let lengths = vec2f(length(steps[0]), length(steps[1]));
    var spot: Spot;
    spot.position = in.position;
    spot.place = frame.place + in.position;
    spot.normal = normalize(shape.xyz);
    spot.hollow = shape.w;
    // Sharper than a mipmap would be at a slant, where grass stands up and does not smear.
    spot.footprint = pow(min(lengths.x, lengths.y), 0.8) * pow(max(lengths.x, lengths.y), 0.2);
    spot.broad = noise_over(spot.place.xz, 256.0, spot.footprint);
    spot.clods = noise_over(turned(spot.place.xz), 32.0, spot.footprint);
    spot.grit = fine_noise(turned(spot.place.zx), 4.0, spot.footprint);
    spot.dust = fine_noise(spot.place.xz, 1.0, spot.footprint);
    spot.grain = grain_at(spot.place.xz, spot.footprint);
    spot.beyond = length(in.position.xz - clamp(in.position.xz, frame.ground_rect.xy, frame.ground_rect.zw));
    // The backdrop's hills rise with distance, and so does their tree line.
    let height = frame.haze_floor + (spot.place.y - frame.haze_floor) / (1.0 + min(spot.beyond / 1200.0, 2.0));
    spot.alpine = smoothstep(frame.tree_line.x, frame.tree_line.y, height + 90.0 * (spot.broad.x - 0.5));
    // A coarse triangle may stretch a cliff over the gentle ground beside it. It is still a cliff.
    let face = abs(normalize(cross(steps[0] / lengths.x, steps[1] / lengths.y)).y);
    spot.degrees = max(degrees(acos(min(spot.normal.y, 1.0))), degrees(acos(min(face, 1.0))) - 10.0);
    return spot;
}

@fragment
fn fragment(in: Varyings) -> Lit {
    let steps = mat2x3f(dpdx(in.position), dpdy(in.position));
    let spot = spot_of(in, steps);
    let cover = cover_at(spot);
    let meters = length(in.position);
    let ragged = spot.clods.y + spot.grit.x - 1.0;
    let road = road_at(in.uv, in.side * frame.spacing, mat2x2f(steps[0].xz, steps[1].xz), 2.5 * ragged);

    let steepness = spot.degrees + 9.0 * (spot.clods.x + spot.broad.y - 1.0);
    var coat = earth(spot, cover[CROWNS].a, road.y);
    let low = cover[LOW];
    let steepest = 90.0 * cover[LIMITS].x / max(low.a, 0.004);
    // Rock begins about where the low plants end, so that no seam of earth shows between them.
    let rocky = mix(35.0, clamp(steepest - 1.0, 26.0, 35.0), smoothstep(0.1, 0.4, low.a)) - 9.0 * spot.alpine;
    let stony = smoothstep(-3.0, 1.0, steepness - rocky) * (1.0 - road.y);
    if (stony > 0.0) {
        coat = blended(coat, rock(spot), stony);
    }
    let grown = smoothstep(0.05, 0.85, low.a + 0.8 * ragged * min(4.0 * low.a, 1.0)) * (1.0 - smoothstep(-3.0, 2.0, steepness - steepest)) * (1.0 - road.x);
    let remote = remoteness(meters, reach_of(cover[LIMITS].y, low.a));
    coat = blended(coat, meadow(spot, cover_color(low), cover[CROWNS].a, remote), grown);

    let own = own_color(in.position, steps, spot.normal);
    coat = Coat(coat.albedo * (1.0 - own.a) + own.rgb, coat.bumps * (1.0 - own.a));
    let leafy = grown * remote * (1.0 - own.a);
    var surface = Surface(in.position, normalize(spot.normal - coat.bumps), coat.albedo, 0.0, MEADOW_TRANSLUCENCY * leafy, 0.9, 0.0, MEADOW_GLOSS, 0.0);
    surface.openness = clamp(1.0 - 0.45 * spot.hollow, 0.4, 1.0) * (1.0 - 0.25 * cover[CROWNS].a) * mix(1.0, MEADOW_OPENNESS, leafy);
    surface.sunshine = sunshine_at(in.position, spot.normal, in.clip.xy);

    let unseen = smoothstep(0.9, 1.05, meters / reach_of(cover[LIMITS].z, cover[CROWNS].a));
    if (unseen > 0.0) {
        let crowns = canopy(spot, cover[CROWNS]);
        surface.albedo = mix(surface.albedo, crowns.rgb, crowns.a * unseen * (1.0 - road.x) * (1.0 - own.a) * (1.0 - smoothstep(45.0, 55.0, spot.degrees)));
    }
    return Lit(light(surface), 0.0);
}
