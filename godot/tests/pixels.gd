extends "res://tests/suite.gd"
## What is drawn, in whichever renderer Godot was started with. The background is magenta.

const SIDE := 256

var _view: SubViewport
var _camera: Camera3D
var _sun: DirectionalLight3D


func _ready() -> void:
	_view = add(SubViewport.new(), {"size": Vector2i(SIDE, SIDE), "own_world_3d": true})
	_view.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	var air := with(
		Environment.new(),
		{"background_mode": Environment.BG_COLOR, "background_color": Color.MAGENTA}
	)
	with(
		air,
		{
			"ambient_light_source": Environment.AMBIENT_SOURCE_COLOR,
			"ambient_light_color": Color.GRAY
		}
	)
	with(air, {"reflected_light_source": Environment.REFLECTION_SOURCE_DISABLED})
	_camera = add(
		Camera3D.new(), {"position": Vector3(0, 2, 6), "environment": air, "fov": 50.0}, _view
	)
	_sun = add(DirectionalLight3D.new(), {"rotation": Vector3(-0.7, 0.6, 0)}, _view)


func _shoot(called := "") -> Image:
	for world: Node in _view.get_children():
		if world is SwardWorld:
			(world as SwardWorld).settle()
	for frame: int in 2:
		await RenderingServer.frame_post_draw
	var image := _view.get_texture().get_image()
	if called:
		var renderer := RenderingServer.get_current_rendering_method()
		image.save_png("res://../target/godot/%s-%s.png" % [called, renderer])
	return image


func _covered(image: Image) -> Array[Vector2i]:
	var all: Array[Vector2i] = []
	for y: int in SIDE:
		for x: int in SIDE:
			var color := image.get_pixel(x, y)
			if color.g > 0.03 or color.b < 0.9:
				all.append(Vector2i(x, y))
	return all


func _mean(image: Image) -> Vector3:
	var sum := Vector3.ZERO
	var all := _covered(image)
	for at: Vector2i in all:
		sum += Vector3(image.get_pixelv(at).r, image.get_pixelv(at).g, image.get_pixelv(at).b)
	return sum / maxi(all.size(), 1)


func _triangles() -> int:
	return _view.get_render_info(
		Viewport.RENDER_INFO_TYPE_VISIBLE, Viewport.RENDER_INFO_PRIMITIVES_IN_FRAME
	)


## A world with one instance at its origin, in still air.
func _one(mesh: Dictionary, layer: Dictionary = {}, keys: Dictionary = {}) -> SwardWorld:
	var own := with(SwardMesh.new(), {"sink": 0.0}.merged(mesh))
	var grid := {
		"meshes": [own],
		"spacing": 900.0,
		"view_distance": 900.0,
		"jitter": Vector2.ZERO,
		"rotate": false
	}
	var still := {
		"layers": [posts(grid.merged(layer, true))], "draw_ground": "never", "wind_enabled": false
	}
	_camera.far = 400
	return world_of(still.merged(keys, true), _view)


## A thin post, four meters tall.
func _post(material: Material) -> ArrayMesh:
	var tool := SurfaceTool.new()
	var box: BoxMesh = with(BoxMesh.new(), {"size": Vector3(0.06, 4, 0.06), "subdivide_height": 8})
	tool.append_from(box, 0, Transform3D(Basis(), Vector3.UP * 2))
	tool.set_material(material)
	return tool.commit()


func _checkers(first: Color, second: Color) -> ImageTexture:
	var image := Image.create(32, 32, false, Image.FORMAT_RGBA8)
	image.fill(first)
	image.fill_rect(Rect2i(0, 0, 16, 16), second)
	image.fill_rect(Rect2i(16, 16, 16, 16), second)
	image.generate_mipmaps()
	return ImageTexture.create_from_image(image)


func test_a_standard_material_looks_as_it_does_on_a_mesh_instance() -> void:
	var leaves := _checkers(Color(0.3, 0.6, 0.1), Color(0.5, 0.4, 0.2, 0))
	var bumps := _checkers(Color(0.8, 0.5, 0.9), Color(0.5, 0.15, 0.85))
	var looks: Array[Dictionary] = [
		{"albedo_color": Color(0.4, 0.5, 0.2), "roughness": 0.4},
		{
			"albedo_texture": leaves,
			"transparency": 2,
			"cull_mode": 2,
			"uv1_scale": Vector3(4, 2, 1)
		},
		{"normal_enabled": true, "normal_texture": bumps, "uv1_scale": Vector3(4, 2, 1)},
		{
			"roughness_texture": bumps,
			"roughness_texture_channel": 1,
			"metallic": 0.5,
			"ao_enabled": true,
			"ao_texture": bumps
		},
		{"albedo_texture": bumps, "uv1_triplanar": true, "rim_enabled": true, "diffuse_mode": 3},
		{
			"albedo_color": Color.DIM_GRAY,
			"emission_enabled": true,
			"emission": Color.DARK_GREEN,
			"backlight_enabled": true,
			"backlight": Color.GRAY
		},
	]
	for index: int in looks.size():
		var material := with(StandardMaterial3D.new(), looks[index])
		var ball := with(SphereMesh.new(), {"radius": 2.0, "height": 4.0, "material": material})
		var plain := add(MeshInstance3D.new(), {"mesh": ball}, _view)
		var world := _one({"source": ball, "pivot": "file"})
		plain.position = world.find_nearest(Vector3.ZERO, 9).position
		world.visible = false
		var expected := await _shoot("material-%d-godot" % index)
		plain.free()
		world.visible = true
		var found := await _shoot("material-%d" % index)
		var error: float = found.compute_image_metrics(expected, false).root_mean_squared
		check(
			error < 1.5 and _covered(found).size() > 9000, "look %d is off by %s" % [index, error]
		)
		world.free()


func test_the_sway_agrees_with_the_cpu_in_a_standard_material_and_in_ones_own_shader() -> void:
	var own := ShaderMaterial.new()
	own.shader = load("res://tests/own.gdshader")
	own.set_shader_parameter("color", Color.GREEN)
	var trunk_only := {
		"base": "grass", "branch1_enabled": false, "branch2_enabled": false, "ripple_enabled": false
	}
	var origins := {StandardMaterial3D.new(): Vector3.ZERO, own: Vector3(-90_000, 0, 180_000)}
	for material: Material in origins:
		var mesh := {
			"source": _post(material), "wind_profile": with(SwardWindProfile.new(), trunk_only)
		}
		var keys := {
			"wind_enabled": true,
			"wind_strength": 0.45,
			"wind_direction": Vector2(1, 0.3),
			"position": origins[material]
		}
		var world := _one(mesh, {"rotate": true, "pattern": "square"}, keys)
		world.get_child(0).global_position = Vector3.ZERO
		var tips: Array[Vector2] = []
		for moment: int in 4:
			get_tree().paused = false
			await frames(9)
			get_tree().paused = true
			var covered := _covered(await _shoot("sway"))
			var tip := _camera.unproject_position(
				world.get_swayed_point(world.find_nearest(Vector3.ZERO, 9), Vector3.UP * 4)
			)
			covered.sort_custom(
				func(a: Vector2i, b: Vector2i) -> bool:
					return a.distance_to(Vector2i(128, 220)) > b.distance_to(Vector2i(128, 220))
			)
			near(
				tip.distance_to(Vector2(covered[0]) + Vector2(0.5, 0.5)),
				0,
				2.5,
				"pixels from the tip"
			)
			tips.append(tip)
		check(tips[0].x > 140 and tips[0].distance_to(tips[-1]) > 0.2, "it sways: %s" % [tips])
		same(world.get_problems(), PackedStringArray(), "the problems")
		world.free()


func test_a_material_that_cannot_keep_its_look_or_sway_is_named() -> void:
	var still := with(
		ShaderMaterial.new(), {"shader": with(Shader.new(), {"code": "shader_type spatial;"})}
	)
	var causes := {
		still: "sward.gdshaderinc",
		with(StandardMaterial3D.new(), {"detail_enabled": true}): "detail"
	}
	for material: Material in causes:
		var world := _one({"source": _post(material)})
		check(_covered(await _shoot()).size() > 200, "it is drawn")
		check(causes[material] in world.get_problems()[0], world.get_problems()[0])
		world.free()


func test_a_tint_colors_a_plant_near_and_far_and_the_node_that_is_made_of_it() -> void:
	var world := _one({"plant": "rock"}, {"scale": Vector2(3, 3)})
	for meters: float in [9.0, 150.0]:
		_camera.position.z = meters
		world.layers[0].tint_colors = []
		var plain := _mean(await _shoot())
		world.layers[0].tint_colors = [Color(1, 0.5, 1)]
		var tinted := _mean(await _shoot("tint"))
		near(tinted.x / plain.x, 1, 0.05, "red")
		near(tinted.y / plain.y, 0.5, 0.1, "green")
	_camera.position.z = 9
	var standing_one := await _shoot()
	var instance := world.find_nearest(Vector3.ZERO, 9)
	world.fell(instance)
	same(_covered(await _shoot()).size(), 0, "felled")
	add(world.make_node(instance), {}, _view)
	near(
		(await _shoot()).compute_image_metrics(standing_one, false).root_mean_squared,
		0,
		0.5,
		"the node"
	)


func test_leaves_keep_their_shade_on_a_surface_that_turns_and_as_a_node() -> void:
	var mask := with(SwardMask.new(), {"name": "vertex_red"})
	var layer := {"on": ["Raft"], "spacing": 3.0, "view_distance": 60.0, "rotate": true}
	layer.merge({"tint_colors": [Color.BLUE, Color.YELLOW], "tint_by_mask": mask})
	var world := _one({"plant": "bush"}, layer, {"lod_bias": 100.0})
	var raft: Node3D = add(SwardSurface.new(), {"name": "Raft", "visible": false}, world)
	add(MeshInstance3D.new(), {"mesh": with(PlaneMesh.new(), {"size": Vector2(4, 4)})}, raft)
	var first := _mean(await _shoot("shade"))
	check(first.y > 2 * first.z, "it is yellow, since the mask is white")
	for step: int in 3:
		raft.rotate_y(0.0001)
		near(_mean(await _shoot()).distance_to(first), 0, 0.002, "the change of its color")
	for instance: Dictionary in standing(world):
		world.fell(instance)
		add(world.make_node(instance), {}, _view)
	near(_mean(await _shoot("shade-nodes")).distance_to(first), 0, 0.002, "that of its nodes")


func test_each_level_and_the_impostor_cover_and_look_about_the_same() -> void:
	# On endless ground, oaks that are out of sight would share its part, and count too.
	var patch := {
		"ground_image": Image.create(3, 3, false, Image.FORMAT_RF),
		"ground_spacing": Vector2(9, 9),
		"ground_origin": Vector2(-9, -9)
	}
	var world := _one({"plant": "oak"}, {}, patch)
	_camera.position = Vector3(0, 7, 26)
	var finest := await _shoot("level-0")
	var triangles: Array[int] = []
	for bias: float in [9.0, 1.6, 0.8, 0.3]:
		world.lod_bias = bias
		var image := await _shoot("level-%d" % triangles.size())
		finest = finest if triangles else image
		triangles.append(_triangles())
		near(
			float(_covered(image).size()) / _covered(finest).size(),
			1,
			0.25,
			"the cover at %s" % bias
		)
		near(_mean(image).distance_to(_mean(finest)), 0, 0.08, "the color at %s" % bias)
	check(
		(
			triangles[0] > triangles[1]
			and triangles[1] > triangles[2]
			and triangles[3] * 50 < triangles[0]
		),
		str(triangles)
	)
	world.layers[0].meshes[0].impostor = false
	await _shoot()
	check(_triangles() > 50 * triangles[3], "with no impostor, it stays a mesh")


func test_a_plant_shrinks_over_its_fade() -> void:
	var world := _one({"size": Vector3(3, 3, 0.1)})
	_camera.position = Vector3(0, 0, 10)
	var whole := _covered(await _shoot()).size()
	for fade: Vector2 in [Vector2(11, 20), Vector2(5, 15), Vector2(5, 9)]:
		world.layers[0].fade = fade
		var left := clampf(inverse_lerp(fade.y, fade.x, 10), 0, 1)
		near(float(_covered(await _shoot()).size()) / whole, left * left, 0.03, str(fade))


func test_a_layer_casts_shadows_within_their_distance() -> void:
	var world := _one({"size": Vector3(2, 3, 2)}, {}, {"draw_ground": "always"})
	_sun.shadow_enabled = true
	_camera.look_at_from_position(Vector3(0, 12, 0.1), Vector3.ZERO)
	var spot := _camera.unproject_position(Vector3(-1.7, 0, -2.2))
	var lights: Array[float] = []
	for keys: Dictionary in [
		{}, {"shadow_distance": 5.0}, {"shadow_distance": null, "shadow_cast": false}
	]:
		with(world.layers[0], keys)
		lights.append((await _shoot("shadow-%d" % lights.size())).get_pixelv(spot).get_luminance())
	check(lights[0] < 0.8 * lights[2] and absf(lights[1] - lights[2]) < 0.01, str(lights))


func test_a_bender_presses_a_plant_down() -> void:
	_one({"source": _post(null), "wind": "grass"}, {}, {"wind_enabled": true, "wind_strength": 0.0})
	var top := _covered(await _shoot())[0].y
	add(SwardBender.new(), {"position": Vector3(-0.3, 0, 0), "radius": 2.0}, _view)
	await get_tree().create_timer(0.5).timeout
	check(_covered(await _shoot("bent"))[0].y > top + 30, "its top is lower")


func test_a_shift_of_the_origin_changes_no_pixel_and_a_freed_world_leaves_none() -> void:
	var world: SwardWorld = add(SwardWorld.new(), {"seed": 3}, _view)
	add(SwardWater.new(), {"position": Vector3(0, 0.5, -9), "radius": 6.0, "name": "Lake"}, world)
	# Each frame that draws it takes a software renderer a second.
	_camera.cull_mask = 0
	await until(world.is_settled, "it settles by itself")
	_camera.cull_mask = 1
	get_tree().paused = true
	check(_covered(await _shoot("preset")).size() > SIDE * SIDE / 2.0, "the preset shows")
	world.draw_water = false
	var before := await _shoot()
	for node: Node3D in [world, _camera]:
		node.position += Vector3(64, 0, -32)
	near((await _shoot()).compute_image_metrics(before, false).root_mean_squared, 0, 2, "shifted")
	world.free()
	same(_covered(await _shoot()).size(), 0, "freed")
