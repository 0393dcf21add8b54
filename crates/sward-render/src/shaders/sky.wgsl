// Fills what nothing else has drawn.

struct Ray {
    @builtin(position) clip: vec4f,
    @location(0) way: vec3f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Ray {
    let corner = vec2f(vec2u(index & 1u, index >> 1u)) * 4.0 - 1.0;
    return Ray(vec4f(corner, 0.0, 1.0), frame.forward + frame.right * corner.x + frame.up * corner.y);
}

fn cloud_at(point: vec2f) -> f32 {
    return 0.72 * noise_at(point).x + 0.28 * noise_at(point * 3.7).y;
}

@fragment
fn fragment(ray: Ray) -> Lit {
    let way = normalize(ray.way);
    let toward = dot(way, frame.sun);
    var color = sky_toward(normalize(vec3f(way.x, max(way.y, 0.0001), way.z)));
    color += frame.sunlight * 30.0 * smoothstep(0.99993, 0.99997, toward) * step(0.0, way.y);

    let point = way.xz / (max(way.y, 0.0) + 0.16) * vec2f(0.075, 0.1) + 0.37;
    let cloud = cloud_at(point);
    let lit = clamp(0.55 + 7.0 * (cloud - cloud_at(point + frame.sun.xz * 0.012)), 0.0, 1.0);
    let bright = frame.sunlight * (0.2 + 0.22 * pow(sunward(way), 8.0)) + 0.22 * daylight();
    let cover = smoothstep(0.5, 0.62, cloud) * smoothstep(0.02, 0.2, way.y);
    color = mix(color, mix(vec3f(0.4, 0.45, 0.56) * daylight(), bright, lit), 0.92 * cover);
    return Lit(vec4f(color, 0.0), 0.0);
}
