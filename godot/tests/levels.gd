extends "res://tests/suite.gd"
## A scene as a level: its keys, its shapes, its paint, and its world files.

const VILLAGE := Rect2(1000, 1100, 200.5, 180)
const FROZEN := Rect2(-10, -10, 120, 120)


func _valley() -> String:
	var path := folder("valley").path_join("valley")
	sward(["init", path])
	return path.path_join("world.toml")


func _reopened(world: SwardWorld) -> SwardWorld:
	var path := folder("scene").path_join("scene.tscn")
	var scene := PackedScene.new()
	for node: Node in world.find_children("*", "", true, false):
		node.owner = world
	scene.pack(world)
	ResourceSaver.save(scene, path)
	check(FileAccess.get_file_as_bytes(path).size() < 100_000, "nothing generated is saved")
	return add((ResourceLoader.load(path, "", 0) as PackedScene).instantiate())


func _check_export(world: SwardWorld, area := AREA) -> void:
	var path := folder("export").path_join("out.toml")
	same(world.export_world_file(path), OK, "the export")
	same(baked_digest(path, area), world.get_digest(area), "the exported world's digest")


func test_a_world_file_has_the_digest_that_bake_prints() -> void:
	var path := _valley()
	var world: SwardWorld = with(SwardWorld.new(), {"world_file": path})
	same(world.get_digest(VILLAGE), baked_digest(path, VILLAGE), "outside the tree")
	write(path, FileAccess.get_file_as_string(path).replace("seed = 1 ", "quality = 0.5\nseed = 2"))
	world.reload()
	same(world.get_digest(VILLAGE), baked_digest(path, VILLAGE), "after a reload")
	check(world.get_digest(VILLAGE) != world.get_digest(VILLAGE, true), "the quality counts")
	world.free()


func test_an_imported_world_grows_the_same_plants_after_a_save_and_an_export() -> void:
	var cave := ProjectSettings.globalize_path("res://../examples/cave/world.toml")
	var areas := {_valley(): [VILLAGE, Rect2(400, 1700, 250, 200)], cave: [AREA]}
	for path: String in areas:
		var world: SwardWorld = add(SwardWorld.new())
		same(world.import_world_file(path), OK, "the import")
		var reopened := _reopened(world)
		for area: Rect2 in areas[path]:
			same(world.get_digest(area), baked_digest(path, area), path)
			same(reopened.get_digest(area), world.get_digest(area), "reopened")
			_check_export(reopened, area)


func test_world_files_with_every_key_import_and_export_with_the_same_plants() -> void:
	var frozen := ProjectSettings.globalize_path("res://../crates/sward-io/tests/io/frozen-")
	var own := folder("frozen")
	for file: String in DirAccess.get_files_at(frozen + "1"):
		DirAccess.copy_absolute(frozen + "1/" + file, own.path_join(file))
	var grounds := FileAccess.get_file_as_string(frozen + "1/grounds.toml").split("[ground]").slice(
		1
	)
	var endings := Array(grounds)
	for number: int in range(2, 6):
		endings.append(
			grounds[0] + FileAccess.get_file_as_string("%s%d/additions.toml" % [frozen, number])
		)
	for ending: String in endings:
		var text := FileAccess.get_file_as_string(frozen + "1/world.toml") + "\n[ground]" + ending
		var path := write(own.path_join("world.toml"), text)
		var world := SwardWorld.new()
		same(world.import_world_file(path), OK, "the import")
		same(world.get_digest(FROZEN), baked_digest(path, FROZEN), ending)
		_check_export(world, FROZEN)
		world.free()


func test_a_scene_with_everything_of_godots_exports_to_the_same_plants() -> void:
	var picture := Image.create(16, 16, false, Image.FORMAT_L8)
	picture.fill_rect(Rect2i(0, 0, 12, 16), Color(0.8, 0.8, 0.8))
	var own := with(CylinderMesh.new(), {"top_radius": 0.1, "bottom_radius": 0.3, "height": 4.0})
	var layers := [
		posts({"masks": [with(SwardMask.new(), {"image": picture})], "density": 0.6}),
		posts({"name": "own", "meshes": [own], "avoid": {"posts": 1.5}}),
		posts({"name": "moss", "on": ["rock"], "spacing": 0.7}),
	]
	var world := world_of(
		{"terrain": body_of(hills(), {"scale": Vector3.ONE * 1.5}), "layers": layers, "seed": -3}
	)
	var rock := add(SwardSurface.new(), {"name": "rock", "position": Vector3(5, 9, 0)}, world)
	add(MeshInstance3D.new(), {"mesh": SphereMesh.new(), "scale": Vector3.ONE * 9}, rock)
	add(SwardKeepOut.new(), {"curve": curve_of([Vector2(-30, 5), Vector2(30, 9)])}, world)
	world.paint_layer("posts", "in", Vector3(20, 0, 0), Vector3(30, 0, 20), 9)
	world.paint_layer("own", "out", Vector3(-20, 0, 0), Vector3(-9, 0, -20), 6)
	world.place_by_hand("post", Vector3(1, 0, 2), 33.3, 1.7)
	for layer: String in ["posts", "posts-painted", "own", "moss", "placed-post"]:
		check(not standing(world, [layer]).is_empty(), "%s grows" % layer)
	world.remove_by_hand(standing(world, ["posts"])[0])
	same(world.get_problems(), PackedStringArray(), "the problems")
	_check_export(world)


func test_paint_clears_and_fills_a_layer_and_is_saved_with_the_scene() -> void:
	var world := world_of({"layers": [posts({"density": 0.2})]})
	var before := world.get_digest(AREA)
	var sparse := count_near(world, Vector3(15, 0, 0), 7)
	var unpainted := world.edits.duplicate(true)
	world.paint_layer("posts", "out", Vector3(-15, 0, -20), Vector3(-15, 0, 20), 14)
	world.paint_layer("posts", "in", Vector3(15, 0, 0), Vector3(15, 0, 0), 14)
	same(count_near(world, Vector3(-15, 0, 10), 7), 0, "painted out")
	check(count_near(world, Vector3(15, 0, 0), 7) > 2 * sparse, "painted in")
	same(_reopened(world).get_digest(AREA), world.get_digest(AREA), "reopened")
	var painted := [world.edits.duplicate(true), world.get_digest(AREA)]
	world.edits = unpainted
	same(world.get_digest(AREA), before, "undone")
	world.edits = painted[0]
	same(world.get_digest(AREA), painted[1], "redone")
	world.layers = [world.layers[0].duplicate()]
	same(world.get_digest(AREA), painted[1], "on a layer that has been made unique")
	for layer: String in world.get_layer_names():
		world.paint_layer(layer, "erase", Vector3.ZERO, Vector3.ZERO, 100)
	same(world.get_digest(AREA), before, "erased")
	world.edits = painted[0]
	same(world.get_digest(AREA), painted[1], "redone after a later stroke")


func test_the_files_of_a_world_on_a_terrain_are_listed_for_an_export() -> void:
	var mask := with(SwardMask.new(), {"file": "res://demo/hills.png"})
	var world := world_of({"terrain": body_of(hills()), "layers": [posts({"masks": [mask]})]})
	same(world.get_source_files(), PackedStringArray([mask.file]), "the files")
	mask.file = "res://none.png"
	check(world.get_source_files().is_empty() and "none.png" in world.get_last_error(), "a fault")


func test_removing_by_hand_takes_one_instance_and_nothing_fills_its_place() -> void:
	var world := world_of()
	world.paint_layer("posts", "in", Vector3.ZERO, Vector3.ZERO, 50)
	world.place_by_hand("post", Vector3(1, 0, 1))
	for layer: String in ["posts", "placed-post", "posts"]:
		var count := standing(world).size()
		var victim := world.find_nearest(Vector3.ZERO, 20, [layer])
		same(world.remove_by_hand(victim), OK, "the removal")
		same(standing(world).size(), count - 1, layer)


func test_each_shape_clears_or_fills_its_own_outline() -> void:
	var world := world_of({"layers": [posts({"spacing": 1.0})]})
	var shape: SwardKeepOut = add(SwardKeepOut.new(), {"position": Vector3(10, 3, 0)}, world)
	shape.curve = curve_of([Vector2(-9, -9), Vector2(9, -9), Vector2(0, 9)])
	shape.size = Vector2(30, 4)
	shape.rotate_y(PI / 2)
	var inside := {
		"circle": Vector3(16, 0, 4),
		"rect": Vector3(10, 0, 12),
		"polygon": Vector3(9, 0, 0),
		"path": Vector3(1, 0, 0)
	}
	for kind: String in inside:
		shape.shape = kind
		same(count_near(world, inside[kind], 1.9), 0, kind)
		check(count_near(world, Vector3(22, 0, 9), 1.9) > 0, "beside the %s" % kind)
	shape.free()
	check(count_near(world, inside.path, 1.9) > 0, "the plants are back")
	add(SwardWater.new(), {"position": Vector3(-15, 1, 0)}, world)
	same(count_near(world, Vector3(-15, 0, 0), 9), 0, "in a lake")
	add(SwardZone.new(), {"position": Vector3(15, 0, 0), "size": Vector2(8, 8)}, world)
	world.layers[0].zone_kind = "room"
	same(count_near(world, Vector3(15, 0, 0), 6), standing(world).size(), "in a room")


func test_a_row_and_a_road_follow_one_curve_as_it_is_changed() -> void:
	var world := world_of({"layers": [posts({"spacing": 1.0})]})
	var path: Path3D = add(Path3D.new(), {"curve": curve_of([Vector2(-20, 0), Vector2(20, 0)])})
	add(SwardKeepOut.new(), {"along": path}, world)
	var keys := {"name": "Fence", "along": path, "meshes": world.layers[0].meshes, "spacing": 4.0}
	add(SwardRow.new(), keys, world)
	same(standing(world, ["Fence"]).size(), 11, "posts in the row")
	path.curve.set_point_position(1, Vector3(-20, 0, 20))
	same(standing(world, ["Fence"]).size(), 6, "posts in the shorter row")
	same(count_near(world, Vector3(-20, 0, 10), 2), 0, "on the road")
	check(count_near(world, Vector3(10, 0, 0), 2) > 0, "where the road was")


func test_a_plant_is_what_its_scene_shows_from_up_close() -> void:
	var top := Node3D.new()
	for keys: Dictionary in [
		{}, {"visible": false}, {"visibility_range_begin": 90}, {"cast_shadow": 3}
	]:
		var box := with(BoxMesh.new(), {"size": Vector3(1, 20 if keys else 4, 1)})
		add(MeshInstance3D.new(), keys.merged({"mesh": box}), top).owner = top
	var scene := PackedScene.new()
	scene.pack(top)
	top.free()
	var mesh := with(SwardMesh.new(), {"name": "own", "source": scene, "sink": 0.0})
	near(
		standing(world_of({"layers": [posts({"meshes": [mesh]})]}))[0].position.y,
		2,
		0.01,
		"its middle"
	)


func test_a_new_world_has_a_preset_only_once() -> void:
	var world: SwardWorld = add(SwardWorld.new())
	check("grass" in world.get_layer_names() and world.get_problems().is_empty(), "a good preset")
	world.layers = []
	same(_reopened(world).layers, [], "emptied layers")


func test_a_list_that_a_script_changes_in_place_is_noticed() -> void:
	var world := world_of()
	var count: int = world.get_stats().instances
	world.layers.append(posts({"name": "more"}))
	await until(func() -> bool: return world.get_stats().instances > count, "more grow")


func test_a_mistake_is_a_warning_on_its_node_and_the_last_good_level_stays() -> void:
	var world := world_of()
	var before := world.get_digest(AREA)
	var crossed := curve_of([Vector2(0, 0), Vector2(9, 9), Vector2(9, 0), Vector2(0, 9)])
	var yard: SwardKeepOut = add(
		SwardKeepOut.new(), {"name": "Yard", "shape": "polygon", "curve": crossed}, world
	)
	world.layers[0].avoid = {"psots": 2.0}
	same(world.get_digest(AREA), before, "the digest")
	var problems := "\n".join(world.get_problems())
	check('layer "posts"' in problems and 'did you mean "posts"' in problems, problems)
	check("cross" in yard._get_warnings()[0], "the yard's own warning")
	world.layers[0].avoid = {}
	yard.shape = "circle"
	check(world.get_digest(AREA) != before and world.get_problems().is_empty(), "mended")
	same(yard._get_warnings(), PackedStringArray(), "the yard's warnings")
	world.layers.append(SwardLayer.new())
	world.layers[0].density = 0.0
	check(standing(world).is_empty() and "no mesh yet" in world.get_problems()[0], "half a layer")


func test_bad_input_is_an_error_with_its_cause() -> void:
	var world := world_of()
	var bad := write(folder("bad").path_join("bad.toml"), "format = 1\n[ground]\nflat = 'low'\n")
	var calls := {
		"radius": world.dig.bind(Vector3.ZERO, -1.0, 1.0),
		"NaN": world.find_in_sphere.bind(Vector3(NAN, 0, 0), 1.0),
		"`layer`": world.fell.bind({}),
		"oaks": world.fell.bind({"layer": "oaks", "id": 1}),
		"oak": world.plant.bind("oak", Vector3.ZERO),
		"save": world.load_from_bytes.bind(PackedByteArray([1, 2, 3])),
		"no such file": world.load_from_file.bind("user://none.save"),
		"resident": world.find_nearest.bind(Vector3(9000, 0, 0), 5.0),
		"erase": world.paint_layer.bind("posts", "red", Vector3.ZERO, Vector3.ZERO, 1.0),
		"brush": world.paint_layer.bind("posts", "in", Vector3.ZERO, Vector3.ZERO, 1e9),
		"bad.toml:3:8": world.import_world_file.bind(bad),
	}
	var before := world.get_digest(AREA)
	for cause: String in calls:
		calls[cause].call()
		check(cause in world.get_last_error(), "%s is in %s" % [cause, world.get_last_error()])
	world.layers[0].set("spacing", "wide")
	world.layers.append_array([null, 3, Resource.new()])
	same(world.get_digest(AREA), before, "the digest")
	var broken := world_of({"world_file": bad})
	check("bad.toml:3:8" in broken.get_problems()[0], "the file's place")
	check(broken.dig(Vector3.ZERO, 1, 1) != OK and "`flat`" in broken.get_last_error(), "the cause")


func test_paint_past_a_limit_is_refused_and_changes_nothing() -> void:
	var world := world_of()
	var paint := func(from: float, to: float, radius: float) -> String:
		var line := [Vector3(from, 0, 0), Vector3(to, 0, 0)]
		var is_done := world.paint_layer("posts", "out", line[0], line[1], radius) == OK
		return "" if is_done else world.get_last_error()
	same(paint.call(9, 9, 5) + paint.call(16370, 16370, 5), "", "within 8,192 texels of 2 m")
	var before := var_to_str(world.edits.values())
	check("16384 m at most" in paint.call(16390, 16390, 5), "the box around the paint")
	check("2048 m" in paint.call(9, 9, 2049), "the radius")
	check("2048 m" in paint.call(9, 2058, 5), "the stroke")
	check(var_to_str(world.edits.values()) == before, "the paint is as it was")


func test_a_brush_refuses_paint_that_a_damaged_scene_has_stored() -> void:
	var world := world_of()
	world.edits = {world.layers[0]: {"spacing": 1e-9, "tiles": {}}}
	check(world.paint_layer("posts", "in", Vector3.ZERO, Vector3.ZERO, 3) != OK, "it is refused")
	check("`edits` is damaged" in world.get_last_error(), world.get_last_error())


func test_every_key_of_a_layer_is_a_property_with_its_default() -> void:
	var keys: Dictionary = JSON.parse_string(sward(["schema"])).properties.layers.items.properties
	var layer := SwardLayer.new()
	var names := layer.get_property_list().map(func(own: Dictionary) -> String: return own.name)
	for key: String in keys:
		check(names.any(func(own: String) -> bool: return own.begins_with(key)), key)
		if typeof(keys[key].get("default")) in [TYPE_BOOL, TYPE_FLOAT, TYPE_STRING]:
			same(layer.get(key), keys[key].default, key)


func test_every_class_has_an_icon_and_help_for_each_method_and_signal() -> void:
	var help := FileAccess.get_file_as_string("res://../crates/sward-godot/src/help.txt")
	help = help.replace("\r", "")
	var extension := ConfigFile.new()
	extension.load("res://addons/sward/sward.gdextension")
	for own: String in ClassDB.get_class_list():
		if not own.begins_with("Sward") or own == "SwardEditorPlugin":
			continue
		check("# %s\n" % own in help, "%s has a page" % own)
		check(
			FileAccess.file_exists("res://addons/sward/%s" % extension.get_value("icons", own)), own
		)
		for entry: Dictionary in (
			ClassDB.class_get_method_list(own, true) + ClassDB.class_get_signal_list(own, true)
		):
			check(entry.name.begins_with("_") or " %s\n" % entry.name in help, entry.name)


func test_the_addons_shader_library_is_the_one_that_the_command_writes() -> void:
	var path := folder("shaders").path_join("library.glsl")
	sward(["shaders", "--lang", "glsl", "-o", path])
	var own := FileAccess.get_file_as_string("res://addons/sward/shaders/library.gdshaderinc")
	own = own.replace("\r", "")
	check(
		own == FileAccess.get_file_as_string(path), "`sward shaders --lang glsl` wrote the library"
	)
