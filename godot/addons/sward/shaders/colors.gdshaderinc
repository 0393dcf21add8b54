// The Compatibility renderer takes a material's colors in sRGB, and the others in linear light.

// Converts a color of linear light to what this renderer takes.
vec3 from_linear(vec3 light_color) {
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	return max(1.055 * pow(light_color, vec3(1.0 / 2.4)) - 0.055, 0.0);
#else
	return light_color;
#endif
}

// Leaves differ a little from plant to plant, in brightness and in hue.
vec3 varied(float leafiness, float variation) {
	vec2 own = (fract(variation * vec2(1.0, 37.0)) - 0.5) * min(3.0 * leafiness, 1.0);
	return (1.0 + 0.3 * own.x) * (1.0 + vec3(0.35, 0.06, -0.1) * own.y);
}
