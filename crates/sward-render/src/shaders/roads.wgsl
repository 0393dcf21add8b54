// The keep-outs that are lines, drawn exactly at any distance.

// A word for each cell of a grid over the node: where its segments start, and in the low 8 bits how
// many there are. `terrain/roads.rs` writes it.
@group(2) @binding(1) var<storage> roads: array<u32>;

const ROAD_CELLS = 16.0;

fn road_pair(at: u32) -> vec2f {
    return bitcast<vec2f>(vec2u(roads[at], roads[at + 1u]));
}

// The share of a pixel that a strip covers, if the pixel is `width` wide and `off` from its middle.
fn strip_share(half_width: f32, off: f32, width: f32) -> f32 {
    let ends = clamp((vec2f(half_width, -half_width) - off) / width + 0.5, vec2f(0.0), vec2f(1.0));
    return ends.x - ends.y;
}

// The share of a pixel that is bare, and the share that is a road's own surface. `uv` runs from 0 to 1
// across a node of `size` meters, `steps` are the meters to the next pixels, and `fray` moves the edge.
fn road_at(uv: vec2f, size: vec2f, steps: mat2x2f, fray: f32) -> vec2f {
    let cell = vec2u(clamp(uv * ROAD_CELLS, vec2f(0.0), vec2f(ROAD_CELLS - 1.0)));
    let list = roads[cell.y * u32(ROAD_CELLS) + cell.x];
    var shares = vec2f(0.0);
    for (var index = 0u; index < (list & 255u); index++) {
        let at = (list >> 8u) + 6u * index;
        let along = road_pair(at + 2u);
        let half_width_feather = road_pair(at + 4u);
        var offset = uv * size - road_pair(at);
        offset -= along * clamp(dot(offset, along) / max(dot(along, along), 1e-9), 0.0, 1.0);
        let across = normalize(offset + vec2f(along.y, -along.x) * 1e-4 + 1e-9);
        let pixel = min(length(across * steps), size.x / ROAD_CELLS);
        let off = length(offset) + fray * (0.15 + 0.4 * min(half_width_feather.y, 2.0));
        let bare = strip_share(dot(half_width_feather, vec2f(1.0, 0.3)), off, max(pixel, 0.6 * half_width_feather.y + 0.1));
        let trodden = strip_share(half_width_feather.x, off, max(pixel, 0.7)) * f32(any(along != vec2f(0.0)));
        shares = max(shares, vec2f(bare, trodden));
    }
    return shares;
}
