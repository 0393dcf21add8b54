shader_type spatial;

#include "res://addons/sward/sward.gdshaderinc"

uniform vec3 color : source_color = vec3(0.2, 0.6, 0.1);

void vertex() {
	SWARD_VERTEX;
}

void fragment() {
	ALBEDO = color * COLOR.rgb;
}
