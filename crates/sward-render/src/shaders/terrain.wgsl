// The ground, colored by its slope, its height and what grows on it.

struct Vertex {
    // X and Z are in samples from the node's corner.
    @location(0) position: vec3f,
    @location(1) normal_openness: vec4f,
    // From the sample before the camera. Whole numbers add up exactly, so neighbors leave no crack.
    @location(2) corner: vec2f,
}

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) @interpolate(perspective, centroid) normal_openness: vec4f,
}

@vertex
fn vertex(v: Vertex) -> Varyings {
    let across = (v.corner + v.position.xz - frame.past_sample) * frame.spacing;
    let position = vec3f(across.x, v.position.y - frame.place.y, across.y);
    return Varyings(frame.view_projection[frame.view] * vec4f(position, 1.0), position, v.normal_openness);
}

fn detail(point: vec2f) -> vec4f {
    return textureSample(noises, finely, point);
}

fn sideways(place: vec3f, meters: vec2f, along_x: f32) -> vec4f {
    return mix(detail(place.zy / meters), detail(place.xy / meters), smoothstep(0.35, 0.65, along_x));
}

@fragment
fn fragment(in: Varyings) -> Lit {
    let place = frame.place + in.position;
    let meters = length(in.position);
    let smooth_normal = normalize(in.normal_openness.xyz);
    // Each noise bends the next finer one, whose repeats would show.
    let bend = 2.0 * detail(place.xz / 1024.0).xy;
    let broad = detail(place.xz / 128.0 + bend);
    let clods = detail(place.xz / 16.0 + 5.0 * bend.yx + 0.2 * broad.xy);
    let grain = detail(place.xz / 2.0 + 0.4 * clods.xy);
    let grit = detail(place.zx * 2.0 + 1.5 * clods.yx + 0.3 * grain.xy);
    // Cliffs are seen from the side, or their texture would smear.
    let along_x = abs(smooth_normal.z) / (abs(smooth_normal.x) + abs(smooth_normal.z) + 0.0001);
    let strata = sideways(place, vec2f(64.0, 40.0), along_x);
    let chips = sideways(place, vec2f(4.0, 3.0), along_x);
    let gullies = sideways(place, vec2f(256.0, 420.0), along_x);

    let low = cover_at(in.position, 0);
    let crowns = cover_at(in.position, 1).a;
    let alpine = smoothstep(frame.tree_line.x, frame.tree_line.y, place.y + 90.0 * (broad.x - 0.5));
    let stony = 1.0 - smoothstep(0.76, 0.84, smooth_normal.y + 0.3 * (strata.y - 0.5) - 0.07 * alpine);

    let pebbles = smoothstep(0.62, 0.74, grit.x + 0.3 * (grain.y - 0.5));
    var earth = mix(vec3f(0.12, 0.082, 0.046), vec3f(0.22, 0.16, 0.095), smoothstep(0.25, 0.75, 0.6 * clods.x + 0.4 * broad.y));
    earth = mix(earth * (0.45 + 0.5 * grain.y + 0.6 * grit.y), vec3f(0.23, 0.19, 0.14), 0.7 * pebbles);
    earth = mix(earth, mix(vec3f(0.1, 0.11, 0.04), vec3f(0.2, 0.17, 0.08), broad.y) * (0.6 + 0.8 * clods.y), alpine);
    earth = mix(earth, vec3f(0.085, 0.06, 0.032) * (0.5 + grain.y), 0.8 * crowns);
    let crevices = 0.4 + 0.6 * smoothstep(0.0, 0.06, abs(gullies.x + 0.2 * (strata.x - 0.5) - 0.5));
    let stone = mix(vec3f(0.1, 0.09, 0.075), vec3f(0.27, 0.235, 0.185), smoothstep(0.3, 0.7, strata.x)) * crevices * (0.25 + 0.5 * clods.y + chips.y);

    // Close up this is the thatch between the blades, and far away the blades themselves.
    let afar = smoothstep(4.0, 55.0, meters);
    let tussocks = mix(vec3f(0.62, 0.72, 0.7), vec3f(1.12, 1.05, 1.05), smoothstep(0.42, 0.56, detail(place.zx / 32.0 + 4.0 * bend + 0.3 * broad.yx).y));
    let thatch = mix(0.6 * earth, low.rgb * 0.7, smoothstep(0.25, 0.75, 0.5 * (grit.y + grain.x)));
    var grown = mix(thatch, low.rgb * patches(in.position) * (0.1 + 0.9 * clods.x + 0.6 * broad.y) * tussocks, afar);
    let bent = vec2u(vec2i(floor(place.xz * 64.0))) << vec2u(14u);
    let gust = sward_front(frame.fronts.first, bent, 0.5) + sward_front(frame.fronts.second, bent, 0.5);
    grown *= 1.0 + gust * frame.waves * afar * (1.0 - smoothstep(300.0, 900.0, meters));
    let share = smoothstep(0.1, 0.75, low.a + 0.5 * (clods.y + grain.y - 1.0) * min(4.0 * low.a, 1.0));

    let roughness = (grit.wz - 0.5) * (0.8 + pebbles) + (grain.zw - 0.5) * 0.9 + (clods.zw - 0.5) * 0.7 + (broad.zw - 0.5) * (0.25 + 1.4 * stony);
    let ribs = vec3f(along_x, 0.0, 1.0 - along_x) * (3.0 * gullies.z + 1.5 * chips.z - 2.25) + vec3f(0.0, 2.2 * strata.w + 1.5 * chips.w - 1.85, 0.0);
    let bumps = (vec3f(roughness.x, 0.0, roughness.y) + stony * ribs) * (1.0 - 0.6 * share);
    var surface: Surface;
    surface.position = in.position;
    surface.normal = normalize(smooth_normal - bumps);
    surface.albedo = mix(mix(earth, stone, stony), grown, share);
    surface.openness = in.normal_openness.w * (1.0 - 0.55 * crowns);
    surface.translucency = 0.42 * share * afar;
    surface.sunshine = sunshine_at(in.position, smooth_normal, in.clip.xy);
    return Lit(light(surface), 0.0);
}
