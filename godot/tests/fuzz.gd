extends "res://tests/suite.gd"
## Random calls and properties, some with odd values. A panic prints an error, which fails the run.
## `SWARD_FUZZ_SECONDS` runs further seeds for that long.

const ODD := [NAN, INF, -INF, 0.0, -1.0, 1e-30, 2147483648.0, -2147483648.0, 1e30]
const WORDS := ["posts", "moss", "post", "rock", "in", "out", "erase", "", 'é\n"', "res://none"]
const NODES := ["SwardKeepOut", "SwardZone", "SwardWater", "SwardRow", "SwardPath", "SwardViewer"]
## These write files, or need objects of other kinds.
const LEFT_OUT := ["save_to_file", "export_world_file", "add_to_navigation", "get_instance_of_body"]

var _random := RandomNumberGenerator.new()
var _instance := {}
var _save := PackedByteArray()


func _pick(all: Array) -> Variant:
	return all[_random.randi() % all.size()]


func _number(low := 1.0) -> float:
	return _pick(ODD) if _random.randf() < 0.1 else _random.randf_range(low, 12.0)


func _numbers(count: int) -> Array:
	return range(count).map(func(_index: int) -> float: return _number(-12.0))


## Null for a type that it does not make.
func _value(type: int) -> Variant:
	var some := _numbers(6)
	var key: String = _pick(_instance.keys() + ["posts", "posts", "posts"])
	var values := {
		TYPE_BOOL: some[0] > 0,
		TYPE_INT: _pick([0, 1, 3, 9, -1, 1 << 31, 1 << 62]),
		TYPE_FLOAT: _number(),
		TYPE_STRING: _pick(WORDS),
		TYPE_VECTOR2: Vector2(some[0], some[1]),
		TYPE_VECTOR3: Vector3(some[0], some[1], some[2]),
		TYPE_RECT2: Rect2(some[0], some[1], _number(), _number()),
		TYPE_AABB: AABB(Vector3(some[0], some[1], some[2]), Vector3.ONE * _number()),
		TYPE_DICTIONARY: _instance.merged({key: _pick([null, some[0], _pick(WORDS)])}, true),
		TYPE_PACKED_BYTE_ARRAY: _save.slice(0, _pick([_save.size(), _save.size(), 0, 30])),
		TYPE_PACKED_STRING_ARRAY: PackedStringArray([_pick(WORDS)]),
		TYPE_PACKED_FLOAT64_ARRAY: PackedFloat64Array(some.slice(_random.randi() % 7)),
	}
	return values.get(type)


func _call_something(world: SwardWorld) -> void:
	var method: Dictionary = _pick(ClassDB.class_get_method_list("SwardWorld", true))
	if method.name.begins_with("_") or method.name in LEFT_OUT:
		return
	var values: Array = method.args.map(func(own: Dictionary) -> Variant: return _value(own.type))
	var result: Variant = world.callv(method.name, values)
	if result is Node:
		result.free()


## Most changes are taken back, since a level with one mistake hides every later one.
func _set_something(world: SwardWorld, object: Object) -> void:
	var all := object.get_property_list().filter(
		func(own: Dictionary) -> bool:
			return own.usage & PROPERTY_USAGE_STORAGE and _is_swards(object, own.name)
	)
	var key: Dictionary = _pick(all) if all else {"type": TYPE_NIL}
	var value: Variant = _value(key.type)
	if value != null:
		var old: Variant = object.get(key.name)
		object.set(key.name, value)
		world.settle()
		if world.get_problems() or _random.randf() < 0.7:
			object.set(key.name, old)


func _is_swards(object: Object, key: String) -> bool:
	var above := ClassDB.class_get_property_list(ClassDB.get_parent_class(object.get_class()))
	return key != "script" and above.all(func(own: Dictionary) -> bool: return own.name != key)


## What a damaged scene file could have in place of what the brushes have stored.
func _damage_edits(world: SwardWorld) -> void:
	var tile := Vector2i(_pick([0, -1, 9, 2147483647, -2147483648]), 0)
	var texels := PackedByteArray(range(_pick([1024, 1024, 5])))
	var own := {"spacing": _number(), "tiles": {tile: texels}}
	own.merge(
		{"removed": PackedFloat64Array(_numbers(3)), "placed": PackedFloat64Array(_numbers(6))}
	)
	var old: Variant = world.edits
	world.edits = {world.layers[0]: own, world.layers[0].meshes[0]: own, _pick(WORDS): 3}
	world.settle()
	world.paint_layer("posts", "in", Vector3.ZERO, Vector3.ZERO, 3.0)
	world.edits = old


func _play(top: Node) -> void:
	var first := posts({"view_distance": 40.0})
	var world := world_of({"terrain": body_of(hills(), {}, top), "layers": [first]}, top)
	_instance = standing(world)[0]
	world.layers.append(posts({"name": "moss", "on": ["rock"], "meshes": first.meshes}))
	var objects: Array = [world, first, first, world.layers[1], first.meshes[0]]
	for kind: String in ["SwardSurface", _pick(NODES)]:
		var node := add(ClassDB.instantiate(kind), {"name": "rock"}, world)
		add(MeshInstance3D.new(), {"mesh": BoxMesh.new(), "scale": Vector3.ONE * 9}, node)
		if node is Path3D:
			node.curve = curve_of([Vector2(-9, 0), Vector2(9, 3), Vector2(0, 12)])
		if node is SwardRow:
			node.meshes = first.meshes
		objects.append(node)
	for step: int in 120:
		if step % 30 == 0:
			_save = world.save_to_bytes()
			_damage_edits(world)
			await get_tree().process_frame
		_call_something(world)
		if step % 3 == 0:
			_set_something(world, _pick(objects))
	world.settle()
	var digest := world.get_digest(AREA)
	same(world.load_from_bytes(world.save_to_bytes()), OK, "seed %d loads" % _random.seed)
	same(world.get_digest(AREA), digest, "seed %d after a load" % _random.seed)


func test_nothing_panics_and_the_world_can_still_be_saved() -> void:
	var end := Time.get_ticks_msec() + 1000 * OS.get_environment("SWARD_FUZZ_SECONDS").to_int()
	var count := 0
	while count < 8 or Time.get_ticks_msec() < end:
		_random.seed = count
		var top := add(Node3D.new())
		await _play(top)
		top.free()
		count += 1
	print("%d seeds" % count)
