// The ground that a SwardWorld draws by itself: meadow, with earth and then rock where it is steep.

#include "res://addons/sward/shaders/library.gdshaderinc"
#include "res://addons/sward/shaders/colors.gdshaderinc"

varying float upright;

float patches(vec2 meters, float across) {
	return sward_value_noise(7u, uvec2(0u), meters / across);
}

void vertex() {
	upright = NORMAL.y;
}

void fragment() {
	float broad = 0.6 * patches(UV, 37.0) + 0.4 * patches(UV.yx, 9.0);
	float fine = mix(patches(UV, 0.21), 0.5, min(4.0 * length(fwidth(UV)), 1.0));
	vec3 meadow = mix(vec3(0.07, 0.12, 0.025), vec3(0.12, 0.15, 0.035), broad);
	vec3 bare = mix(vec3(0.17, 0.16, 0.15), vec3(0.13, 0.085, 0.05), smoothstep(0.55, 0.72, upright));
	float is_green = smoothstep(0.76, 0.86, upright + 0.06 * (broad - 0.5));
	ALBEDO = from_linear(mix(bare, meadow, is_green) * (0.8 + 0.4 * fine));
	ROUGHNESS = 1.0;
	SPECULAR = 0.0;
}
