extends "res://tests/suite.gd"
## Plays the demo. It runs in the exported game, whose files are all in its pack.

const DEMO := "res://demo/demo.tscn"


func _press(key: Key, is_down := true) -> void:
	Input.parse_input_event(
		with(InputEventKey.new(), {"physical_keycode": key, "pressed": is_down})
	)
	await frames(3)


func _tap(key: Key) -> void:
	await _press(key)
	await _press(key, false)


func test_the_demo_walks_into_a_trunk_fells_it_digs_saves_and_loads() -> void:
	var demo: Node3D = add((load(DEMO) as PackedScene).instantiate())
	var world: SwardWorld = demo.world
	var player: CharacterBody3D = demo.player
	same(world.get_problems(), PackedStringArray(), "the problems")
	same(world.find_in_sphere(Vector3.ZERO, 80, ["huts"]).size(), 2, "the huts from their CSV")
	print("The demo's digest: ", world.get_digest(AREA.grow(40)))
	var tree := world.find_nearest(Vector3.ZERO, 20, ["placed-birch"])
	player.look_at(Vector3(tree.position.x, player.position.y, tree.position.z))
	await _press(KEY_W)
	await until(player.is_on_wall, "the trunk stops the player")
	await _press(KEY_W, false)
	check(player.position.distance_to(tree.position) < 1.5, "at the trunk")
	player.look_at(Vector3(tree.position.x, player.position.y, tree.position.z))
	await _tap(KEY_F)
	check(world.find_nearest(Vector3.ZERO, 20, ["placed-birch"]).is_empty(), "felled")
	var falling: Node3D = demo.get_child(-1)
	await until(func() -> bool: return falling.basis.y.y < 0.5, "the tree falls")
	await _tap(KEY_K)
	var saved := world.get_digest(AREA)
	demo.camera.rotation.x = -0.6
	player.rotate_y(PI)
	await _tap(KEY_Q)
	check(world.get_digest(AREA) != saved, "dug")
	await _tap(KEY_L)
	same(world.get_digest(AREA), saved, "loaded")


func test_the_demo_draws_its_plants() -> void:
	var demo: Node3D = add((load(DEMO) as PackedScene).instantiate())
	var pictures: Array[Image] = []
	for is_shown: bool in [true, false]:
		for layer: SwardLayer in demo.world.layers:
			layer.enabled = is_shown
		demo.world.settle()
		await RenderingServer.frame_post_draw
		pictures.append(get_viewport().get_texture().get_image())
	check(pictures[0].compute_image_metrics(pictures[1], false).mean > 5, "plants show")
