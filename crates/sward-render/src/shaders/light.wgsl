// The sun, the sky, shadows and the air.

// Whether it is drawn into a host's frame, which has a fog of its own and no sky of ours.
override is_hosted = false;

@group(0) @binding(2) var finely: sampler;
@group(0) @binding(3) var comparing: sampler_comparison;
@group(0) @binding(4) var shadow_maps: texture_depth_2d_array;

// The air is thinner by a factor of e at this height.
const AIR_HEIGHT = 1000.0;

struct Lit {
    // In alpha, the share of the light that comes straight from the sun.
    @location(0) color: vec4f,
    // Whether it casts contact shadows.
    @location(1) contact: f32,
}

struct Surface {
    position: vec3f,
    normal: vec3f,
    albedo: vec3f,
    openness: f32,
    translucency: f32,
    roughness: f32,
    metallic: f32,
    // A factor on the highlight, for what shades itself at a finer scale than is drawn.
    gloss: f32,
    sunshine: f32,
}

fn sunshine_at(position: vec3f, normal: vec3f, pixel: vec2f) -> f32 {
    let depth = dot(position, frame.forward) * (1.0 + 0.08 * dither(pixel));
    let cascade = u32(dot(step(frame.cascade_ends.xyz, vec3f(depth)), vec3f(1.0)));
    let lifted = position + (1.6 * normal + frame.sun) * frame.cascade_texels[cascade];
    let at = (frame.view_projection[cascade + 1u] * vec4f(lifted, 1.0)).xyz * vec3f(0.5, -0.5, 1.0) + vec3f(0.5, 0.5, 0.0);
    let texel = 1.0 / f32(textureDimensions(shadow_maps).x);
    var sum = 0.0;
    var offset = vec2f(0.9, 0.4) * texel;
    for (var tap = 0; tap < 4; tap++) {
        sum += textureSampleCompareLevel(shadow_maps, comparing, at.xy + offset, cascade, at.z);
        offset = vec2f(-offset.y, offset.x);
    }
    return mix(0.25 * sum, 1.0, smoothstep(0.85, 1.0, depth / frame.cascade_ends.w));
}

fn daylight() -> f32 {
    return smoothstep(-0.15, 0.2, frame.sun.y);
}

// From 0 opposite the sun to 1 at it. Rounding must not take it out of what `pow` is defined for.
fn sunward(way: vec3f) -> f32 {
    return clamp(0.5 + 0.5 * dot(way, frame.sun), 0.001, 1.0);
}

// The sky's color at the horizon, which is also that of the haze.
fn horizon_toward(way: vec3f) -> vec3f {
    let toward = sunward(way);
    let glow = frame.sunlight * vec3f(0.36, 0.33, 0.24) + vec3f(0.08, 0.11, 0.16) * daylight();
    return mix(vec3f(0.43, 0.55, 0.7) * daylight(), glow, pow(toward, 7.0));
}

// Without clouds or the sun's disc.
fn sky_toward(way: vec3f) -> vec3f {
    let toward = sunward(way);
    let height = max(way.y, 0.0);
    let sky = mix(vec3f(0.06, 0.17, 0.46) * daylight(), horizon_toward(way), exp((2.2 * pow(toward, 12.0) - 5.0) * height));
    return sky + frame.sunlight * (0.08 * pow(toward, 60.0) + 0.3 * pow(toward, 700.0) + 1.5 * pow(toward, 6000.0)) * min(20.0 * height, 1.0);
}

// The share of each color that gets from a point to the camera. Blue is scattered the most.
fn clearness(position: vec3f) -> vec3f {
    let depth = frame.haze * length(position);
    if (is_hosted) {
        return vec3f(exp(-depth));
    }
    let heights = max(frame.place.y - frame.haze_floor + vec3f(0.11, 0.5, 0.89) * position.y, vec3f(0.0));
    // It sets in slowly, so that what is near keeps its contrast.
    let eased = 1.2 * depth * (depth + 0.03) / (depth + 0.2);
    return exp(-eased * dot(exp(-heights / AIR_HEIGHT), vec3f(0.28, 0.44, 0.28)) * vec3f(0.7, 0.95, 1.45));
}

// glTF's microfacet model, times π and the cosine of the light's angle.
fn highlight(surface: Surface, way: vec3f) -> vec3f {
    let halfway = sward_unit(frame.sun - way);
    let cosines = vec3f(max(dot(surface.normal, frame.sun), 0.0), abs(dot(surface.normal, way)), dot(surface.normal, halfway));
    let spread = pow(max(surface.roughness, 0.08), 4.0);
    let peak = cosines.z * cosines.z * (spread - 1.0) + 1.0;
    let masking = dot(cosines.yx, sqrt(cosines.xy * cosines.xy * (1.0 - spread) + spread));
    let head_on = mix(vec3f(0.04), surface.albedo, surface.metallic);
    let fresnel = mix(head_on, vec3f(1.0), pow(clamp(1.0 + dot(way, halfway), 0.0001, 1.0), 5.0));
    return fresnel * (surface.gloss * 0.5 * cosines.x * spread / (peak * peak * max(masking, 0.0001)));
}

fn light(surface: Surface) -> vec4f {
    let way = way_to(surface.position);
    let facing = dot(surface.normal, frame.sun);
    // Light wraps around thin leaves, and shines through them, most of all toward the eye.
    let wrap = 0.4 * surface.translucency;
    let front = clamp((facing + wrap) / (1.0 + wrap), 0.0, 1.0);
    let through = surface.translucency * (0.04 + 0.35 * max(-facing, 0.0) + 0.8 * pow(sunward(way), 5.0));
    let diffuse = surface.albedo * (1.0 - surface.metallic) * (front + through * vec3f(1.1, 1.15, 0.5));
    let direct = (diffuse + highlight(surface, way)) * frame.sunlight * surface.sunshine;

    let upward = 0.5 + 0.5 * surface.normal.y;
    let behind = mix(frame.sky_light, frame.ground_light, upward) * 0.4 * surface.translucency;
    let around = (mix(frame.ground_light, frame.sky_light, upward) + behind) * surface.albedo;
    // What hides the sky is mostly other leaves, which pass on some light of their own color.
    let bounce = (1.0 - surface.openness) * min(2.0 * surface.albedo + 0.1, vec3f(0.7));
    let color = direct + around * (surface.openness + bounce);

    let clear = clearness(surface.position);
    let hazy = mix(select(horizon_toward(way), frame.fog_color, is_hosted), color, clear);
    return vec4f(hazy, direct.g * clear.g / max(hazy.g, 0.00001));
}
