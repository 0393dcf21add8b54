@tool
extends Node3D
## What the tests share. Each test has a node of its own, which is freed with all that it has added.

const AREA := Rect2(-40, -40, 80, 80)
const EVERYWHERE := AABB(Vector3(-30, -200, -30), Vector3(60, 400, 60))

var command: String
var checks := 0
var failures := 0


func check(is_true: bool, what: String) -> void:
	checks += 1
	if not is_true:
		failures += 1
		printerr("  not so: ", what)


func same(found: Variant, expected: Variant, what: String) -> void:
	check(
		found == expected,
		"%s: %s is not %s" % [what, str(found).left(200), str(expected).left(200)]
	)


func near(found: float, expected: float, slack: float, what: String) -> void:
	check(absf(found - expected) <= slack, "%s: %s is not %s" % [what, found, expected])


func frames(count: int) -> void:
	for frame: int in count:
		if not Engine.is_editor_hint():
			await get_tree().physics_frame
		await get_tree().process_frame


## Waits for up to five minutes.
func until(condition: Callable, what: String) -> void:
	var end := Time.get_ticks_msec() + 300_000
	while not condition.call() and Time.get_ticks_msec() < end:
		await get_tree().process_frame
	check(condition.call(), what)


func add(node: Node, keys: Dictionary = {}, parent: Node = self) -> Node:
	with(node, keys)
	parent.add_child(node)
	return node


func with(object: Object, keys: Dictionary) -> Object:
	for key: String in keys:
		assert(key in object, "%s has no %s" % [object, key])
		object.set(key, keys[key])
	return object


## Posts with colliders, which stand exactly on the ground.
func posts(keys: Dictionary = {}) -> SwardLayer:
	var post := with(SwardMesh.new(), {"name": "post", "size": Vector3(0.5, 3, 0.5), "sink": 0.0})
	var own := {"name": "posts", "meshes": [post], "spacing": 3.0, "collision": true}
	own.merge({"scale": Vector2.ONE, "view_distance": 90.0})
	return with(SwardLayer.new(), own.merged(keys, true))


## A settled world with a viewer at its origin.
func world_of(keys: Dictionary = {}, parent: Node = self) -> SwardWorld:
	var world: SwardWorld = with(SwardWorld.new(), {"layers": [posts()]}.merged(keys, true))
	world.add_child(SwardViewer.new())
	parent.add_child(world)
	world.settle()
	return world


func standing(world: SwardWorld, layers: PackedStringArray = []) -> Array[Dictionary]:
	world.settle()
	return world.find_in_box(AABB(EVERYWHERE.position + world.position, EVERYWHERE.size), layers)


func count_near(world: SwardWorld, at: Vector3, radius: float) -> int:
	var is_near := func(own: Dictionary) -> bool:
		return Vector2(own.position.x - at.x, own.position.z - at.z).length() < radius
	return standing(world).filter(is_near).size()


func curve_of(points: PackedVector2Array) -> Curve3D:
	var curve := Curve3D.new()
	for point: Vector2 in points:
		curve.add_point(Vector3(point.x, 0, point.y))
	return curve


## Rough enough that the wrong diagonal would be off by decimeters.
func height_at(x: float, z: float) -> float:
	return 3.0 * sin(x * 0.11) + 2.0 * cos(z * 0.17) + 0.6 * sin(x * 1.3) * cos(z * 1.7)


func hills(side := 65) -> HeightMapShape3D:
	var heights := PackedFloat32Array()
	for index: int in side * side:
		heights.append(height_at(index % side, floorf(float(index) / side)))
	return with(HeightMapShape3D.new(), {"map_width": side, "map_depth": side, "map_data": heights})


func body_of(shape: Shape3D, keys: Dictionary = {}, parent: Node = self) -> CollisionShape3D:
	var body := add(StaticBody3D.new(), {"collision_layer": 2}, parent)
	return add(CollisionShape3D.new(), {"shape": shape}.merged(keys), body)


func ray(from: Vector3, to: Vector3, layers: int) -> Dictionary:
	var query := PhysicsRayQueryParameters3D.create(from, to, layers)
	return get_world_3d().direct_space_state.intersect_ray(query)


## The height at which Godot's physics has the ground, or NAN.
func solid_height(at: Vector3, layers := 2) -> float:
	var hit := ray(at + Vector3.UP * 100, at + Vector3.DOWN * 100, layers)
	return hit.position.y if hit else NAN


## A new, empty folder.
func folder(called: String) -> String:
	var path := ProjectSettings.globalize_path("res://../target/godot/tmp").simplify_path()
	path = path.path_join("%s-%d" % [called, Time.get_ticks_usec()])
	DirAccess.make_dir_recursive_absolute(path)
	return path


func write(path: String, text: String) -> String:
	FileAccess.open(path, FileAccess.WRITE).store_string(text)
	return path


func sward(arguments: PackedStringArray) -> String:
	var output: Array[String] = []
	same(OS.execute(command, arguments, output), 0, "the status of sward %s" % arguments)
	return output[0]


func baked_digest(path: String, area := AREA) -> String:
	var region := "%s,%s,%s,%s" % [area.position.x, area.position.y, area.end.x, area.end.y]
	return JSON.parse_string(sward(["bake", path, "--region=" + region, "--json"])).digest
