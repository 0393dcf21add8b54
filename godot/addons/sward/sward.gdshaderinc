// Makes a shader of your own sway and fade with Sward. Include it right after `shader_type`:
//
//     #include "res://addons/sward/sward.gdshaderinc"
//
//     void vertex() {
//         SWARD_VERTEX;
//     }
//
// SWARD_VERTEX changes VERTEX and NORMAL, which stay in the mesh's space. CUSTOM0 to CUSTOM2 hold the
// wind data, and COLOR has the layer's tint. Outside a SwardWorld, the mesh stands still.

#include "res://addons/sward/shaders/library.gdshaderinc"

// A SwardWorld sets these.
group_uniforms Sward;
// The blocks SwardState, SwardGive, SwardFronts and SwardOrigin, and then the camera's focal length
// and the number of pushes.
uniform ivec4 sward_wind[28];
uniform ivec4 sward_pushes[192];
// Where the fade starts and ends, where shadows end, and whether it grows on surfaces.
uniform vec4 sward_range = vec4(1e18, 2e18, 1e18, 0.0);
// The least pixels of three levels of detail, and the mesh's radius.
uniform vec4 sward_lods;
// For a node from `make_node`, the variation of its one instance.
uniform float sward_only_variation = -1.0;
group_uniforms;

vec4 sward_floats(int sward_row) {
	return intBitsToFloat(sward_wind[sward_row]);
}

SwardLevel sward_level_at(int sward_row) {
	vec4 a = sward_floats(sward_row);
	vec4 b = sward_floats(sward_row + 1);
	return SwardLevel(a.xyz, a.w, b.x, b.y, b.z, b.w);
}

SwardState sward_state() {
	vec4 a = sward_floats(0);
	vec4 b = sward_floats(1);
	vec4 c = sward_floats(2);
	vec4 d = sward_floats(9);
	vec4 e = sward_floats(10);
	return SwardState(a.xyz, a.w, b.xyz, b.w, c.xyz, c.w, sward_level_at(3), sward_level_at(5),
		sward_level_at(7), SwardRipple(d.xyz, d.w, e.x, e.y, e.z, e.w), sward_floats(11).x, 0.0, 0.0, 0.0);
}

SwardWaves sward_waves_at(int sward_row) {
	return SwardWaves(uvec4(sward_wind[sward_row]), uvec4(sward_wind[sward_row + 1]),
		uvec4(sward_wind[sward_row + 2]), sward_floats(sward_row + 3), sward_floats(sward_row + 4));
}

vec4 sward_quaternion(mat3 m) {
	vec4 squares = 1.0 + vec4(1.0, -1.0, -1.0, 1.0) * m[0].x + vec4(-1.0, 1.0, -1.0, 1.0) * m[1].y
		+ vec4(-1.0, -1.0, 1.0, 1.0) * m[2].z;
	vec3 sums = vec3(m[1].z + m[2].y, m[2].x + m[0].z, m[0].y + m[1].x);
	vec3 gaps = vec3(m[1].z - m[2].y, m[2].x - m[0].z, m[0].y - m[1].x);
	// The four add up to 4, so one of them is large enough to divide by.
	vec4 scaled = vec4(sums.y, sums.x, squares.z, gaps.z);
	if (squares.w >= 0.9) {
		scaled = vec4(gaps, squares.w);
	} else if (squares.y >= 0.9) {
		scaled = vec4(sums.z, squares.y, sums.x, gaps.y);
	} else if (squares.x >= 0.9) {
		scaled = vec4(squares.x, sums.z, sums.y, gaps.x);
	}
	return normalize(scaled);
}

SwardInstance sward_instance_of(mat4 model) {
	vec3 size = vec3(length(model[0].xyz), length(model[1].xyz), length(model[2].xyz));
	size.x *= sign(dot(model[0].xyz, cross(model[1].xyz, model[2].xyz)));
	vec4 turn = sward_quaternion(mat3(model[0].xyz / size.x, model[1].xyz / size.y, model[2].xyz / size.z));
	SwardInstance plant = sward_instance(SwardOrigin(sward_wind[25], sward_floats(26)), model[3].xyz, turn, size);
	// A SwardWorld stores it in the lowest ten bits of the matrix's first number.
	float stored = float(floatBitsToUint(model[0].x) & 1023u);
	plant.variation = (sward_only_variation < 0.0 ? stored : floor(1024.0 * sward_only_variation)) / 1024.0;
	return plant;
}

// `eye` is the camera's position, and `viewer` is a light's in its shadow pass.
void sward_vertex(SwardInstance standing, vec3 eye, vec3 viewer, SwardWeights weights,
		inout vec3 point, inout vec3 facing) {
	float meters = distance(standing.position, eye);
	float left = sward_fade(sward_range.xy, meters) * step(meters, eye == viewer ? 1e30 : sward_range.z);
	if (left == 0.0 || sward_wind[2].y == 0) {
		point *= left;
		return;
	}
	SwardInstance plant = standing;
	plant.scale *= left;
	SwardState state = sward_state();
	if (sward_range.w > 0.0) {
		state = sward_along_surface(state, plant);
	}
	SwardAir air = sward_air(state, SwardFronts(sward_waves_at(15), sward_waves_at(20)), plant);
	for (int index = 0; index < 4 * sward_wind[27].y; index += 4) {
		vec4 a = intBitsToFloat(sward_pushes[index]);
		vec4 b = intBitsToFloat(sward_pushes[index + 1]);
		if (distance(a.xz, plant.position.xz) < a.w + b.w) {
			vec4 c = intBitsToFloat(sward_pushes[index + 2]);
			vec4 d = intBitsToFloat(sward_pushes[index + 3]);
			air = sward_push(air, SwardPush(a.xyz, a.w, b.xyz, b.w, c.xyz, c.w, d.xy, d.zw), plant);
		}
	}
	SwardGive give = SwardGive(sward_floats(12).xy, sward_floats(12).zw, sward_floats(13).xy,
		sward_floats(13).zw, sward_floats(14).x, 0.0, 0.0, 0.0);
	float pixels = sward_floats(27).x * sward_lods.w * abs(plant.scale.y) / max(meters, 0.001);
	SwardMoved moved = sward_move(state, give, plant, sward_sway(state, give, plant, air), point, facing,
		weights, sward_lod_detail(sward_lods.xyz, pixels));
	vec3 size = abs(standing.scale);
	point = point * left + sward_to_mesh(plant, moved.displacement) / size;
	facing = sward_unit(sward_to_mesh(plant, moved.normal) * size);
}

#define SWARD_VERTEX sward_vertex(sward_instance_of(MODEL_MATRIX), MAIN_CAM_INV_VIEW_MATRIX[3].xyz, \
	INV_VIEW_MATRIX[3].xyz, sward_weights(CUSTOM0, CUSTOM1, CUSTOM2.xyz), VERTEX, NORMAL)
