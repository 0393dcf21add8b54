extends "res://tests/suite.gd"
## Plants stand on each kind of terrain, and follow it. Terrain3D is used if the project has it.

const StandIn := preload("res://tests/terrain_3d.gd")


func _check_standing(world: SwardWorld, slack: float, what: String, layers := 2) -> void:
	var all := standing(world)
	await frames(2)
	var worst := 0.0
	for own: Dictionary in all:
		worst = maxf(worst, absf(own.position.y - solid_height(own.position, layers)))
	check(all.size() > 100 and worst < slack, "%s: %d, off by %s" % [what, all.size(), worst])


func _shaped(shape: PrimitiveMesh, move: Callable) -> ArrayMesh:
	var arrays := shape.get_mesh_arrays()
	arrays[Mesh.ARRAY_VERTEX] = PackedVector3Array(Array(arrays[Mesh.ARRAY_VERTEX]).map(move))
	var mesh := ArrayMesh.new()
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
	return mesh


func _hilly_mesh(shape: PrimitiveMesh, jitter := 0.0) -> ArrayMesh:
	var move := func(at: Vector3) -> Vector3:
		var x := at.x + jitter * sin(at.x * 7.3 + at.z * 3.1)
		return Vector3(x, height_at(x, at.z), at.z)
	return _shaped(shape, move)


func _terrain_3d() -> Node3D:
	var is_real := ClassDB.class_exists(&"Terrain3D")
	add(Camera3D.new())
	var terrain: Node3D = add(ClassDB.instantiate(&"Terrain3D") if is_real else StandIn.new())
	with(terrain, {"region_size": 64, "vertex_spacing": 2.0})
	for location: Vector2i in [Vector2i(-1, -1), Vector2i(0, -1), Vector2i(0, 0)]:
		terrain.data.add_region_blank(location)
	return terrain


## Calls a function with each sample of a square.
func _sculpt(terrain: Node3D, middle: Vector3, change: Callable) -> void:
	for x: int in range(-8, 9, 2):
		for z: int in range(-8, 9, 2):
			change.call(middle + Vector3(x, 0, z))
	terrain.data.update_maps()


func test_plants_stand_on_a_height_map_shape_as_physics_has_it() -> void:
	var shape := body_of(hills(), {"scale": Vector3.ONE * 1.5, "position": Vector3(3, 7, -2)})
	var world := world_of({"terrain": shape.get_parent(), "position": Vector3(-4, 1, 2)})
	await _check_standing(world, 0.002, "at first")
	var heights: PackedFloat32Array = shape.shape.map_data
	for index: int in range(0, heights.size(), 3):
		heights[index] -= 0.4
	shape.shape.map_data = heights
	await _check_standing(world, 0.002, "after a script's change")
	var before := solid_height(Vector3(6, 0, 1))
	var heard := []
	shape.shape.changed.connect(func() -> void: heard.append(world.get_height(Vector3(6, 0, 1))))
	world.dig(Vector3(6, 0, 1), 9, 2)
	await _check_standing(world, 0.002, "after a dig")
	near(solid_height(Vector3(6, 0, 1)), before - 2, 0.002, "the shape is dug too")
	near(heard[0], before - 2, 0.002, "what the shape's own signal can ask")


func test_several_shapes_are_one_terrain_and_each_is_dug() -> void:
	var top := add(Node3D.new())
	var flat := with(HeightMapShape3D.new(), {"map_width": 33, "map_depth": 65})
	var tiles := [-16, 16].map(
		func(x: float) -> Node: return body_of(flat, {"position": Vector3(x, 1, 0)}, top)
	)
	body_of(hills(), {"disabled": true}, top)
	var world := world_of({"terrain": top})
	check(count_near(world, Vector3(20, 1, 0), 8) > 10, "on the second")
	world.dig(Vector3(3, 0, 0), 9, 2)
	await _check_standing(world, 0.002, "dug across the border")
	near(solid_height(Vector3(-29, 0, 0)), 1, 1e-4, "the same samples of the other tile")
	tiles[0].disabled = true
	world.reload()
	check(count_near(world, Vector3(-20, 1, 0), 8) > 10, "on one that the game has disabled")
	tiles[0].disabled = false
	tiles[1].position.x -= 2
	check("borders" in world_of({"terrain": top}).get_problems()[0], "tiles that overlap")


## A hilly grid, in which a function of a quad's column and row chooses its diagonal.
func _grid(step: float, is_flipped: Callable) -> ArrayMesh:
	var tool := SurfaceTool.new()
	tool.begin(Mesh.PRIMITIVE_TRIANGLES)
	for quad: int in 144:
		var at := Vector2i(quad % 12, floori(quad / 12.0))
		for corner: int in [0, 1, 2, 1, 3, 2] if is_flipped.call(at) else [0, 1, 3, 0, 3, 2]:
			var point := step * Vector2(at.x + (corner & 1) - 6, at.y + (corner >> 1) - 6)
			tool.add_vertex(Vector3(point.x, height_at(point.x, point.y), point.y))
	return tool.commit()


func test_plants_stand_on_a_coarse_grid_however_its_quads_are_split() -> void:
	for pattern: int in 4:
		var is_flipped := func(at: Vector2i) -> bool:
			return [false, true, (at.x + at.y) % 2 == 1, (at.x + at.y) % 2 == 0][pattern]
		var top := add(Node3D.new())
		var shown: MeshInstance3D = add(MeshInstance3D.new(), {"mesh": _grid(4.2, is_flipped)}, top)
		body_of(shown.mesh.create_trimesh_shape(), {}, top)
		var world := world_of({"terrain": shown}, top)
		await _check_standing(world, 0.12 if pattern == 3 else 0.002, "pattern %d" % pattern)
		top.free()


func test_only_the_meshes_that_are_seen_up_close_are_terrain() -> void:
	var top := add(Node3D.new())
	var plane := with(PlaneMesh.new(), {"size": Vector2(40, 40)})
	var shown := add(MeshInstance3D.new(), {"mesh": plane}, top)
	for keys: Dictionary in [
		{"visible": false}, {"visibility_range_begin": 90}, {"cast_shadow": 3}
	]:
		add(MeshInstance3D.new(), keys.merged({"mesh": plane, "position": Vector3.UP}), top)
	var world := world_of({"terrain": top})
	same(world.get_height(Vector3.ZERO), 0.0, "the height")
	shown.visible = false
	world.reload()
	world.settle()
	same(world.get_height(Vector3.ZERO), 0.0, "after the game has hidden it")


func test_a_hole_in_a_shape_hides_plants_until_it_is_filled() -> void:
	var shape := body_of(hills())
	var world := world_of({"terrain": shape})
	var before := world.get_digest(AREA)
	var heights: PackedFloat32Array = shape.shape.map_data
	var holed := heights.duplicate()
	for index: int in range(26 * 65, 39 * 65):
		holed[index] = NAN
	shape.shape.map_data = holed
	same(count_near(world, Vector3.ZERO, 6), 0, "over the hole")
	shape.shape.map_data = heights
	same(world.get_digest(AREA), before, "filled")


func test_a_dig_leaves_the_shape_in_a_scenes_file_as_it_was() -> void:
	var path := folder("shape").path_join("hills.res")
	ResourceSaver.save(hills(), path)
	var cached: HeightMapShape3D = load(path)
	var world := world_of({"terrain": body_of(cached)})
	world.dig(Vector3.ZERO, 9, 2)
	await _check_standing(world, 0.002, "dug")
	same(cached.map_data, hills().map_data, "the cached shape")


func test_plants_stand_on_a_mesh_as_physics_has_it() -> void:
	var keys := {"size": Vector2(70, 64), "subdivide_width": 49, "subdivide_depth": 39}
	var plane: PlaneMesh = with(PlaneMesh.new(), keys)
	var shown: MeshInstance3D = add(
		MeshInstance3D.new(), {"mesh": _hilly_mesh(plane), "position": Vector3.UP}
	)
	var solid := body_of(shown.mesh.create_trimesh_shape(), {"position": Vector3.UP})
	var world := world_of({"terrain": shown})
	await _check_standing(world, 0.002, "a grid")
	shown.mesh = _hilly_mesh(plane, 0.4)
	solid.shape = shown.mesh.create_trimesh_shape()
	await _check_standing(world, 0.12, "no grid")


func test_a_mesh_that_a_script_moves_to_a_dig_stays_the_same_level() -> void:
	var keys := {"size": Vector2(64, 64), "subdivide_width": 63, "subdivide_depth": 63}
	var plane: PlaneMesh = with(PlaneMesh.new(), keys)
	var shown: MeshInstance3D = add(MeshInstance3D.new(), {"mesh": plane})
	var world := world_of({"terrain": shown})
	var untouched := [world.save_to_bytes(), world.get_digest(AREA)]
	var heard := []
	var follow := func(area: Rect2) -> void:
		shown.mesh = _shaped(
			plane, func(at: Vector3) -> Vector3: return Vector3(at.x, world.get_height(at), at.z)
		)
		heard.append(area)
	world.ground_changed.connect(follow)
	world.dig(Vector3.ZERO, 9, 2)
	await frames(5)
	near(shown.get_aabb().position.y, -2, 1e-4, "the mesh is dug")
	world.load_from_bytes(untouched[0])
	await frames(5)
	same([heard.size(), world.get_digest(AREA)], [2, untouched[1]], "loaded")


func test_an_image_is_ground_with_colliders_around_the_viewers() -> void:
	var image := Image.create_from_data(
		65, 65, false, Image.FORMAT_RF, hills().map_data.to_byte_array()
	)
	var keys := {
		"ground_image": image, "ground_origin": Vector2(-32, -32), "ground_height": Vector2(5, 7)
	}
	var world := world_of(keys.merged({"layers": [posts({"collision": false})]}))
	near(world.get_height(Vector3(1, 0, -2)), 5 + 2 * height_at(33, 30), 1e-4, "a sample")
	world.dig(Vector3(4, 0, 4), 6, 1)
	await frames(3)
	for at: Vector3 in [Vector3(4.3, 0, 4.6), Vector3(-17.2, 0, 9.9), Vector3(0.1, 0, -8.05)]:
		near(solid_height(at, 1), world.get_height(at), 0.002, "the collider")
		var hit: Vector3 = world.cast_ray_at_ground(at + Vector3(3, 40, 0), Vector3(-0.1, -1, 0))
		near(hit.y, world.get_height(hit), 0.002, "a ray's hit")


func test_plants_follow_a_terrain_3d_with_its_holes_and_its_missing_regions() -> void:
	var terrain := _terrain_3d()
	var world := world_of({"terrain": terrain})
	var before := world.get_digest(AREA)
	var spot := Vector3(12, 0, 0)
	same(count_near(world, Vector3(-15, 0, 15), 12), 0, "where there is no region")
	_sculpt(terrain, spot, terrain.data.set_height.bind(4.0))
	world.settle()
	near(world.find_nearest(spot + Vector3.UP * 5, 9).position.y, 4, 1e-4, "raised")
	_sculpt(terrain, spot, terrain.data.set_control_hole.bind(true))
	same(count_near(world, spot, 8), 0, "over a hole")
	_sculpt(terrain, spot, terrain.data.set_control_hole.bind(false))
	_sculpt(terrain, spot, terrain.data.set_height.bind(0.0))
	same(world.get_digest(AREA), before, "restored")


func test_a_dig_and_a_load_change_a_terrain_3d_and_outlast_a_new_region() -> void:
	var terrain := _terrain_3d()
	var world := world_of({"terrain": terrain})
	var untouched := world.save_to_bytes()
	world.dig(Vector3(10, 0, 0), 8, 3)
	world.cut_hole(Vector3(20, 0, -20), 3)
	world.settle()
	near(terrain.data.get_height(Vector3(10, 0, -2)), -3, 1e-4, "dug")
	check(is_nan(terrain.data.get_height(Vector3(20, 0, -20))), "cut")
	terrain.data.add_region_blank(Vector2i(-1, 0))
	check(count_near(world, Vector3(-15, 0, 15), 12) > 0, "the new region has plants")
	near(world.get_height(Vector3(10, 0, -2)), -3, 1e-4, "still dug")
	world.load_from_bytes(untouched)
	world.settle()
	for at: Vector3 in [Vector3(10, 0, -2), Vector3(20, 0, -20)]:
		same(terrain.data.get_height(at), 0.0, "loaded")


func test_a_painted_texture_of_a_terrain_3d_is_a_mask() -> void:
	var terrain := _terrain_3d()
	_sculpt(terrain, Vector3(12, 0, 12), terrain.data.set_control_base_id.bind(5))
	var mask := with(SwardMask.new(), {"terrain_texture": 5})
	var world := world_of({"terrain": terrain, "layers": [posts({"masks": [mask]})]})
	var count := standing(world).size()
	check(count > 20 and count == count_near(world, Vector3(12, 0, 12), 14), "only on the texture")
	_sculpt(terrain, Vector3(-14, 0, -14), terrain.data.set_control_base_id.bind(5))
	check(count_near(world, Vector3(-14, 0, -14), 8) > 10, "on fresh paint")


func test_a_texture_is_refused_as_a_mask_if_the_regions_are_too_far_apart() -> void:
	var terrain := with(add(StandIn.new()), {"region_size": 64})
	for location: Vector2i in [Vector2i.ZERO, Vector2i(256, 255)]:
		terrain.data.add_region_blank(location)
	var mask := with(SwardMask.new(), {"terrain_texture": 5})
	var world := world_of({"terrain": terrain, "layers": [posts({"masks": [mask]})]})
	check("268435456 samples" in world.get_problems()[0], str(world.get_problems()))


func test_a_terrain_that_cannot_be_read_is_a_problem_and_a_freed_one_is_no_crash() -> void:
	var turned := body_of(hills(), {"rotation": Vector3(0, 1, 0)})
	check("rotated" in world_of({"terrain": turned}).get_problems()[0], "a turned shape")
	check(
		"no visible mesh" in world_of({"terrain": add(Node3D.new())}).get_problems()[0],
		"an empty node"
	)
	var shape := body_of(hills())
	var world := world_of({"terrain": shape})
	shape.free()
	same(world.dig(Vector3.ZERO, 3, 1), OK, "a dig")
	await frames(2)
