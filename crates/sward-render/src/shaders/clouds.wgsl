// The whole sky, which water mirrors too.

fn cloud_at(point: vec2f) -> f32 {
    let fine = noise_at(turned(point) * 3.0);
    return 0.74 * noise_at(point).x + 0.2 * fine.x + 0.06 * fine.y;
}

// Without the sun's disc.
fn cloudy_sky_toward(way: vec3f) -> vec3f {
    let point = way.xz / (max(way.y, 0.0) + 0.14) * vec2f(0.085, 0.1) + 0.37;
    let cloud = cloud_at(point);
    let lit = clamp(0.7 + 9.0 * (cloud - cloud_at(point + frame.sun.xz * 0.01)) - 2.5 * (cloud - 0.54), 0.0, 1.0);
    let bright = frame.sunlight * (0.24 + 0.22 * pow(sunward(way), 8.0)) + 0.26 * daylight();
    let cover = smoothstep(0.52, 0.6, cloud) * smoothstep(0.015, 0.16, way.y);
    return mix(sky_toward(way), mix(vec3f(0.36, 0.42, 0.53) * daylight(), bright, lit), 0.94 * cover);
}
