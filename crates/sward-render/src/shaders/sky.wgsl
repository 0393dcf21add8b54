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

@fragment
fn fragment(ray: Ray) -> Lit {
    let way = normalize(ray.way);
    let disc = smoothstep(0.99993, 0.99997, dot(way, frame.sun)) * step(0.0, way.y);
    return Lit(vec4f(cloudy_sky_toward(way) + frame.sunlight * 30.0 * disc, 0.0), 0.0);
}
