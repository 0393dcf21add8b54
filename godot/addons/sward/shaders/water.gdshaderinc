// The water that a SwardWorld draws by itself: clear in the shallows, and dark blue where it is deep.

render_mode cull_disabled;

#include "res://addons/sward/shaders/colors.gdshaderinc"

void fragment() {
	float depth = max(UV2.x, 0.0);
	vec2 ripple = sin(UV * 2.1 + TIME * 1.3 + 2.0 * sin(UV.yx * 0.7)) + sin(UV.yx * 4.7 - TIME * 1.9);
	ripple *= 0.02 / (1.0 + 20.0 * length(fwidth(UV)));
	ALBEDO = from_linear(mix(vec3(0.012, 0.045, 0.09), vec3(0.05, 0.13, 0.14), exp(-0.5 * depth)));
	ALPHA = min(8.0 * depth, 1.0 - 0.6 * exp(-1.2 * depth));
	NORMAL = mat3(VIEW_MATRIX) * normalize(vec3(ripple.x, 1.0, ripple.y));
	ROUGHNESS = 0.12;
}
