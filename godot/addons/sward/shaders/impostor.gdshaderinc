// A distant plant: a quad that faces the viewer, with the picture that was taken from nearest to there.
// Its color's alpha is its variant.

render_mode cull_disabled;

#include "res://addons/sward/sward.gdshaderinc"
#include "res://addons/sward/shaders/colors.gdshaderinc"

// The columns and rows of one variant's pictures, and the angle between the rows.
const vec2 PICTURES = vec2(8.0, 4.0);
const float ROW_ANGLE = 0.4537856;

uniform sampler2D colors : source_color, filter_linear_mipmap, repeat_disable;
uniform sampler2D normals : filter_linear_mipmap, repeat_disable;
uniform float variants;
uniform vec3 middle;
uniform vec2 half_size;
// Its translucency, its roughness, and how metallic it is.
uniform vec3 finish;
// Whether its mesh is shaded as a plant, and not by a material of Godot's.
uniform bool is_shaded;

varying flat vec4 turn;

void vertex() {
	SwardInstance plant = sward_instance_of(MODEL_MATRIX);
	vec3 eye = MAIN_CAM_INV_VIEW_MATRIX[3].xyz;
	vec3 viewer = INV_VIEW_MATRIX[3].xyz;
	vec3 back = PROJECTION_MATRIX[3].w == 1.0 ? INV_VIEW_MATRIX[2].xyz : viewer - (MODEL_MATRIX * vec4(middle, 1.0)).xyz;
	vec3 toward = normalize(sward_to_mesh(plant, back) / abs(plant.scale));
	vec3 right = normalize(vec3(toward.z + 0.00001, 0.0, -toward.x));
	float above = clamp(asin(clamp(toward.y, -1.0, 1.0)), 0.0, (PICTURES.y - 1.0) * ROW_ANGLE);
	float half_height = dot(half_size, vec2(sin(above), cos(above)));
	VERTEX = middle + right * (VERTEX.x * half_size.x) + cross(toward, right) * (VERTEX.y * half_height);
	// Its flat shadow starts behind it, or that would cut across the picture.
	VERTEX -= toward * (eye == viewer ? 0.0 : half_size.x);

	float column = mod(round(atan(-right.z, right.x) * PICTURES.x / TAU), PICTURES.x);
	UV = (vec2(column, round(above / ROW_ANGLE) + PICTURES.y * COLOR.a) + UV) / (PICTURES * vec2(1.0, variants));
	COLOR.rgb *= varied(is_shaded ? finish.x : 0.0, plant.variation);
	turn = plant.rotation;
	sward_vertex(plant, eye, viewer, sward_weights(vec4(0.0), vec4(0.0), vec3(0.0)), VERTEX, NORMAL);
}

void fragment() {
	vec4 texel = texture(colors, UV);
	vec4 facing = texture(normals, UV);
	float openness = is_shaded ? facing.a : 1.0;
	ALBEDO = texel.rgb * from_linear(COLOR.rgb * mix(0.55, 1.0, openness));
	ALPHA = texel.a;
	ALPHA_SCISSOR_THRESHOLD = 0.5;
	NORMAL = mat3(VIEW_MATRIX) * sward_rotate(turn, sward_unit(2.0 * facing.xyz - 1.0));
	ROUGHNESS = finish.y;
	METALLIC = finish.z;
	SPECULAR = finish.x > 0.0 ? 0.15 : 0.5;
	AO = mix(0.5, 1.0, openness);
	BACKLIGHT = vec3(is_shaded ? 0.55 * finish.x * openness : 0.0);
}
