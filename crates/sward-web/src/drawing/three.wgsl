// Moves one vertex of an instance for three.js. It comes after the shader library, and keeps to the
// same subset of WGSL. The package adds two functions, which each return a row of four words.
//
// sward_shared_row has 0 to 9: SwardFronts; 10 and 11: SwardOrigin; 12: the camera and its focal
// length; 13 to 15: the matrix from the scene to the origin's space; 16: the number of pushes; and
// then the pushes.
//
// sward_own_row has 0 to 11: SwardState; 12 to 14: SwardGive; 15: where the fade starts and ends, where
// shadows end, and whether it grows on surfaces; 16: the least pixels of three levels of detail, and
// the mesh's radius; 17: an impostor's center, and the number of variants; and 18: its half size, and
// how much its color varies from plant to plant.

// In the axes of its part.
struct SwardVertex {
    position: vec3f,
    // For an impostor, this is its mesh's Y axis, and across is its X axis.
    normal: vec3f,
    across: vec3f,
    color: vec3f,
    // Only for an impostor.
    uv: vec2f,
}

fn sward_own(row: u32) -> vec4f {
    return bitcast<vec4f>(sward_own_row(row));
}

fn sward_shared(row: u32) -> vec4f {
    return bitcast<vec4f>(sward_shared_row(row));
}

fn sward_level_at(row: u32) -> SwardLevel {
    let a: vec4f = sward_own(row);
    let b: vec4f = sward_own(row + 1u);
    return SwardLevel(a.xyz, a.w, b.x, b.y, b.z, b.w);
}

fn sward_own_state() -> SwardState {
    let a: vec4f = sward_own(0u);
    let b: vec4f = sward_own(1u);
    let c: vec4f = sward_own(2u);
    let d: vec4f = sward_own(9u);
    let e: vec4f = sward_own(10u);
    return SwardState(a.xyz, a.w, b.xyz, b.w, c.xyz, c.w, sward_level_at(3u), sward_level_at(5u),
        sward_level_at(7u), SwardRipple(d.xyz, d.w, e.x, e.y, e.z, e.w), sward_own(11u).x, 0.0, 0.0, 0.0);
}

fn sward_waves_at(row: u32) -> SwardWaves {
    return SwardWaves(sward_shared_row(row), sward_shared_row(row + 1u), sward_shared_row(row + 2u),
        sward_shared(row + 3u), sward_shared(row + 4u));
}

// Converts a point of the scene, or a direction if w is 0.
fn sward_from_scene(point: vec4f) -> vec3f {
    return vec3f(dot(sward_shared(13u), point), dot(sward_shared(14u), point), dot(sward_shared(15u), point));
}

fn sward_quaternion(x: vec3f, y: vec3f, z: vec3f) -> vec4f {
    let squares: vec4f = 1.0 + vec4f(1.0, -1.0, -1.0, 1.0) * x.x + vec4f(-1.0, 1.0, -1.0, 1.0) * y.y
        + vec4f(-1.0, -1.0, 1.0, 1.0) * z.z;
    let sums: vec3f = vec3f(y.z + z.y, z.x + x.z, x.y + y.x);
    let gaps: vec3f = vec3f(y.z - z.y, z.x - x.z, x.y - y.x);
    // The four add up to 4, so one of them is large enough to divide by.
    var scaled: vec4f = vec4f(sums.y, sums.x, squares.z, gaps.z);
    if (squares.w >= 0.9) {
        scaled = vec4f(gaps, squares.w);
    } else if (squares.y >= 0.9) {
        scaled = vec4f(sums.z, squares.y, sums.x, gaps.y);
    } else if (squares.x >= 0.9) {
        scaled = vec4f(squares.x, sums.z, sums.y, gaps.x);
    }
    return normalize(scaled);
}

// a, b and c are the rows of its matrix, and part is where its part is in the scene.
fn sward_standing(a: vec4f, b: vec4f, c: vec4f, part: vec3f) -> SwardInstance {
    let x: vec3f = vec3f(a.x, b.x, c.x);
    let y: vec3f = vec3f(a.y, b.y, c.y);
    let z: vec3f = vec3f(a.z, b.z, c.z);
    let size: vec3f = vec3f(length(x) * sign(dot(x, cross(y, z))), length(y), length(z));
    let origin: SwardOrigin = SwardOrigin(vec4i(sward_shared_row(10u)), sward_shared(11u));
    return sward_instance(origin, sward_from_scene(vec4f(part, 1.0)) + vec3f(a.w, b.w, c.w),
        sward_quaternion(x / size.x, y / size.y, z / size.z), size);
}

fn sward_air_with_pushes(state: SwardState, plant: SwardInstance) -> SwardAir {
    var air: SwardAir = sward_air(state, SwardFronts(sward_waves_at(0u), sward_waves_at(5u)), plant);
    let end: u32 = 17u + 4u * sward_shared_row(16u).x;
    var row: u32 = 17u;
    while (row < end) {
        let a: vec4f = sward_shared(row);
        let b: vec4f = sward_shared(row + 1u);
        if (distance(a.xz, plant.position.xz) < a.w + b.w) {
            let c: vec4f = sward_shared(row + 2u);
            let d: vec4f = sward_shared(row + 3u);
            air = sward_push(air, SwardPush(a.xyz, a.w, b.xyz, b.w, c.xyz, c.w, d.xy, d.zw), plant);
        }
        row += 4u;
    }
    return air;
}

// pivot is the instance's place in its part, and the tint's alpha is its variation.
// in_shadow is 1 in a light's shadow map, and otherwise 0.
fn sward_vertex(standing: SwardInstance, pivot: vec3f, tint: vec4f, point: vec3f, facing: vec3f,
    weights: SwardWeights, in_shadow: f32) -> SwardVertex {
    let eye: vec4f = sward_shared(12u);
    let ends: vec4f = sward_own(15u);
    let meters: f32 = distance(standing.position, eye.xyz);
    let left: f32 = sward_fade(ends.xy, meters) * step(meters * in_shadow, ends.z);
    var plant: SwardInstance = standing;
    plant.scale = standing.scale * left;

    var own: SwardVertex;
    let varied: vec2f = (fract(255.0 / 256.0 * tint.w * vec2f(1.0, 37.0)) - 0.5) * sward_own(18u).z;
    own.color = sward_linear(tint.xyz) * (1.0 + 0.3 * varied.x) * (1.0 + vec3f(0.35, 0.06, -0.1) * varied.y);
    own.across = sward_rotate(plant.rotation, vec3f(sward_mirror(plant).x, 0.0, 0.0));
    own.uv = vec2f(0.0, 0.0);
    own.position = pivot + sward_rotate(plant.rotation, point * plant.scale);
    own.normal = sward_rotate(plant.rotation, sward_unit(facing / standing.scale));
    // A mesh with no wind has a state of zeros, and so no height.
    if (left == 0.0 || sward_own_row(2u).y == 0u) {
        return own;
    }

    var state: SwardState = sward_own_state();
    if (ends.w > 0.0) {
        state = sward_along_surface(state, plant);
    }
    let give: SwardGive = SwardGive(sward_own(12u).xy, sward_own(12u).zw, sward_own(13u).xy,
        sward_own(13u).zw, sward_own(14u).x, 0.0, 0.0, 0.0);
    let lods: vec4f = sward_own(16u);
    let pixels: f32 = eye.w * lods.w * abs(plant.scale.y) / max(meters, 0.001);
    let sway: SwardSway = sward_sway(state, give, plant, sward_air_with_pushes(state, plant));
    let moved: SwardMoved = sward_move(state, give, plant, sway, point, facing, weights,
        sward_lod_detail(lods.xyz, pixels));
    own.position += moved.displacement;
    own.normal = moved.normal;
    return own;
}

// A distant plant: a quad that faces the viewer, with the picture that was taken from nearest to there.
// corner has its x and y from -1 to 1. viewer is the place in the scene of the camera
// that draws it, or with a w of 0 the direction toward an orthographic one.
fn sward_impostor(plant: SwardInstance, pivot: vec3f, tint: vec4f, corner: vec3f, viewer: vec4f,
    in_shadow: f32) -> SwardVertex {
    let pictures: vec2f = vec2f(8.0, 4.0);
    let row_angle: f32 = 0.4537856;
    let middle: vec4f = sward_own(17u);
    let half_size: vec2f = sward_own(18u).xy;
    let back: vec3f = sward_from_scene(viewer)
        - (plant.position + sward_rotate(plant.rotation, middle.xyz * plant.scale)) * viewer.w;
    let toward: vec3f = normalize(sward_to_mesh(plant, back) / abs(plant.scale));
    let right: vec3f = normalize(vec3f(toward.z + 0.00001, 0.0, -toward.x));
    let above: f32 = clamp(asin(clamp(toward.y, -1.0, 1.0)), 0.0, (pictures.y - 1.0) * row_angle);
    let half_height: f32 = dot(half_size, vec2f(sin(above), cos(above)));
    // Its flat shadow starts behind it, or that would cut across the picture.
    let point: vec3f = middle.xyz + right * (corner.x * half_size.x)
        + cross(toward, right) * (corner.y * half_height) - toward * (in_shadow * half_size.x);

    let still: vec4f = vec4f(0.0, 0.0, 0.0, 0.0);
    var own: SwardVertex = sward_vertex(plant, pivot, tint, point, vec3f(0.0, 1.0, 0.0),
        sward_weights(still, still, still.xyz), in_shadow);
    let column: f32 = fract(round(atan2(-right.z, right.x) * pictures.x / 6.2831853) / pictures.x);
    let variant: f32 = floor(middle.w * fract((round(255.0 * tint.w) + 0.5) / middle.w));
    let row: f32 = round(above / row_angle) + pictures.y * variant;
    own.uv = vec2f(column + (0.5 + 0.5 * corner.x) / pictures.x, (row + 0.5 - 0.5 * corner.y) / (pictures.y * middle.w));
    return own;
}
