// Still water: clear at the shore, dark where it is deep, and a mirror of the sky at a slant.

struct Vertex {
    // X and Z are in samples from the node's corner.
    @location(0) position: vec3f,
    @location(1) depth: f32,
    // From the sample before the camera.
    @location(2) corner: vec2f,
}

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) @interpolate(perspective, centroid) depth: f32,
}

@vertex
fn vertex(v: Vertex) -> Varyings {
    let across = (v.corner + v.position.xz - frame.past_sample) * frame.spacing;
    let position = vec3f(across.x, v.position.y - frame.place.y, across.y);
    return Varyings(frame.view_projection[frame.view] * vec4f(position, 1.0), position, v.depth);
}

// The color that it returns is already multiplied by the opacity in its alpha.
@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let place = frame.place.xz + in.position.xz;
    let way = normalize(in.position);
    let ripples = textureSample(noises, finely, place / vec2f(16.0, 8.0)).zw + textureSample(noises, finely, place.yx / 64.0).wz - 1.0;
    let normal = normalize(vec3f(0.1 * ripples.x, 1.0, 0.1 * ripples.y));

    let depth = max(in.depth, 0.0);
    var surface: Surface;
    surface.position = in.position;
    surface.normal = normal;
    surface.albedo = mix(vec3f(0.014, 0.05, 0.075), vec3f(0.05, 0.115, 0.11), exp(-0.5 * depth));
    surface.openness = 1.0;
    surface.sunshine = sunshine_at(in.position, vec3f(0.0, 1.0, 0.0), in.clip.xy);
    let murk = 1.0 - exp(-0.2 - depth * (0.7 + 0.5 / max(abs(way.y), 0.2)));

    // It mirrors no land, so it takes the sky from above the hills, and less of it than water would.
    let mirrored = reflect(way, normal);
    let sky = sky_toward(normalize(vec3f(mirrored.x, abs(mirrored.y) + 0.2, mirrored.z)));
    let mirror = 0.04 + 0.5 * pow(1.0 - min(abs(dot(way, normal)), 0.999), 4.0);
    let color = mix(vec4f(light(surface).rgb, 1.0) * murk, vec4f(min(sky, vec3f(1.2)), 1.0), mirror);
    return color * smoothstep(0.0, 0.05, depth);
}
