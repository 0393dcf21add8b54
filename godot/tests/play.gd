extends "res://tests/suite.gd"
## A running game: physics, saves, multiplayer, and what happens to its nodes.


func _hit_on(instance: Dictionary) -> Dictionary:
	var at: Vector3 = instance.position + Vector3.UP
	return ray(at + Vector3.RIGHT * 0.9, at, 1)


func _play(world: SwardWorld) -> void:
	world.dig(Vector3(9, 0, 9), 6, 2)
	world.fell(world.find_nearest(Vector3(-9, 0, 0), 9))
	world.plant("post", Vector3(10, 0, 8), 30, 2)


## A peer with a scene and a physics space of its own.
func _peer(called: String, peer: MultiplayerPeer) -> SwardWorld:
	var top := add(SubViewport.new(), {"name": called, "own_world_3d": true})
	get_tree().set_multiplayer(SceneMultiplayer.new(), top.get_path())
	top.multiplayer.multiplayer_peer = peer
	var terrain := body_of(hills(), {}, top)
	return world_of({"name": "World", "replicates": true, "terrain": terrain}, top)


func test_a_ray_hits_a_trunk_that_leads_to_its_instance_until_that_is_felled() -> void:
	var oak := with(SwardMesh.new(), {"plant": "oak"})
	var world := world_of({"layers": [posts({"meshes": [oak], "spacing": 12.0})]})
	var signals := []
	world.instance_hidden.connect(
		func(own: Dictionary, why: String) -> void: signals.append([own.id, why])
	)
	await frames(2)
	var tree := world.find_nearest(Vector3.ZERO, 20)
	var hit := _hit_on(tree)
	same(hit.collider, world, "the collider")
	same(world.get_instance_of_body(hit.rid).id, tree.id, "the instance")
	var walker: CharacterBody3D = add(
		CharacterBody3D.new(), {"position": tree.position + Vector3(3, 2, 0)}
	)
	add(CollisionShape3D.new(), {"shape": SphereShape3D.new()}, walker)
	check(walker.move_and_collide(Vector3.LEFT * 4, true) != null, "a walker is stopped")
	world.fell(tree)
	await frames(3)
	check(_hit_on(tree).is_empty() and walker.move_and_collide(Vector3.LEFT * 4) == null, "felled")
	same(signals, [[tree.id, "removed"]], "the signal")
	world.bring_back(tree)
	await frames(3)
	check(not _hit_on(tree).is_empty(), "brought back")


func test_colliders_are_only_near_viewers_and_the_camera_is_the_default_one() -> void:
	var camera: Camera3D = add(Camera3D.new(), {"position": Vector3(500, 1, 0)})
	var world: SwardWorld = add(SwardWorld.new(), {"layers": [posts()], "collider_range": 10.0})
	world.settle()
	await frames(2)
	check(not _hit_on(world.find_nearest(camera.position, 5)).is_empty(), "near the camera")
	check(_hit_on(world.find_nearest(Vector3(530, 0, 0), 5)).is_empty(), "far from it")
	add(SwardViewer.new(), {"position": Vector3(530, 0, 0)})
	await frames(4)
	check(not _hit_on(world.find_nearest(Vector3(530, 0, 0), 5)).is_empty(), "near a viewer")


func test_plants_leave_a_pit_and_come_back_when_it_is_filled() -> void:
	var world := world_of({"layers": [posts({"follow_mode": "clear"})]})
	var counts := {"hidden": 0, "restored": 0, "area": Rect2()}
	world.instance_hidden.connect(func(_own: Dictionary, _why: String) -> void: counts.hidden += 1)
	world.instance_restored.connect(
		func(_own: Dictionary, _why: String) -> void: counts.restored += 1
	)
	# A handler may call the world.
	world.ground_changed.connect(
		func(area: Rect2) -> void: counts.area = area.grow(world.get_height(Vector3.ZERO))
	)
	var before := standing(world)
	world.dig(Vector3(15, 0, 0), 10, 2)
	same(count_near(world, Vector3(15, 0, 0), 5), 0, "in the pit")
	check(counts.area.has_point(Vector2(22, 3)), "the changed area")
	world.dig(Vector3(15, 0, 0), 10, -2)
	same(standing(world).size(), before.size(), "filled")
	check(counts.hidden > 10 and counts.hidden == counts.restored, str(counts))


func test_a_save_brings_back_the_ground_and_the_plants_in_another_world() -> void:
	var path := folder("save").path_join("slot/one.save")
	var first := world_of({"terrain": body_of(hills())})
	_play(first)
	same(first.save_to_file(path), OK, "saving")
	var terrain := body_of(hills())
	var second := world_of({"terrain": terrain})
	check(second.get_digest(AREA) != first.get_digest(AREA), "two worlds at once")
	same(second.load_from_file(path), OK, "loading")
	second.settle()
	same(second.get_digest(AREA), first.get_digest(AREA), "the digest")
	near(terrain.shape.map_data[41 * 65 + 41], height_at(41, 41) - 2, 1e-5, "the terrain")
	var planted := second.plant("post", Vector3.ZERO)
	same([planted.id, standing(second, [planted.layer]).size()], [2, 2], "planted again")


func test_a_change_of_the_level_keeps_what_has_been_played() -> void:
	var world := world_of()
	_play(world)
	var played := world.get_digest(AREA)
	world.layers[0].density = 0.5
	world.wind_fronts_size = 30.0
	check(world.get_digest(AREA) != played, "thinned")
	world.layers[0].density = 1.0
	same(world.get_digest(AREA), played, "the digest")


func test_a_restart_keeps_the_wind_and_a_load_keeps_the_levels_paint() -> void:
	var world := world_of({"wind_strength": 0.0})
	var untouched := world.save_to_bytes()
	world.set_wind(1.0, Vector2.RIGHT)
	await frames(10)
	var wind := world.get_wind(Vector3.UP)
	world.reload()
	check(wind.x > 0 and world.get_wind(Vector3.UP) == wind, "the wind")
	for x: float in [-15.0, 15.0]:
		world.paint_layer("posts", "out", Vector3(x, 0, 0), Vector3(x, 0, 0), 10)
		world.settle()
	world.load_from_bytes(untouched)
	same(count_near(world, Vector3(15, 0, 0), 5), 0, "the second stroke")


func test_a_bad_bender_is_a_problem_only_while_it_is_bad() -> void:
	var world := world_of()
	var bender: SwardBender = add(SwardBender.new(), {"radius": -1.0})
	world.settle()
	check("radius" in world.get_problems()[0], "the cause")
	bender.radius = 1.0
	world.settle()
	same(world.get_problems(), PackedStringArray(), "the problems")


func test_clients_get_all_play_from_the_server_whenever_they_join() -> void:
	var listener := ENetMultiplayerPeer.new()
	listener.set_bind_ip("127.0.0.1")
	listener.create_server(0)
	var server := _peer("Server", listener)
	var untouched := server.save_to_bytes()
	var clients: Array[SwardWorld] = []
	var joins := []
	var worlds := [server]
	var agree := func() -> bool:
		return clients.all(
			func(own: SwardWorld) -> bool: return own.get_digest(AREA) == worlds[0].get_digest(AREA)
		)
	for called: String in ["Early", "Late"]:
		var peer := ENetMultiplayerPeer.new()
		peer.create_client("127.0.0.1", listener.host.get_local_port())
		clients.append(_peer(called, peer))
		clients[-1].joined.connect(joins.append.bind(called))
		await clients[-1].joined
		_play(server)
		check(not agree.call(), "they differ at first")
		await until(agree, "%s agrees" % called)
	same(joins, ["Early", "Late"], "each needs the save once")
	var top := server.get_parent()
	server.free()
	server = world_of(
		{"name": "World", "replicates": true, "terrain": body_of(hills(), {}, top)}, top
	)
	worlds[0] = server
	await until(agree, "all agree with a server that has loaded its scene again")
	_play(server)
	await until(agree, "and with its play")
	check(clients[0].dig(Vector3.ZERO, 3, 1) != OK, "a client cannot dig")
	server.load_from_bytes(untouched)
	await until(agree, "all agree after a load")


func test_deltas_work_over_networking_of_ones_own() -> void:
	var server := world_of({"makes_deltas": true})
	var client := world_of()
	client.load_from_bytes(server.save_to_bytes())
	_play(server)
	same(client.apply_delta(server.take_delta()), OK, "the delta")
	same(client.get_digest(AREA), server.get_digest(AREA), "the digest")
	same(server.take_delta(), PackedByteArray(), "no more")


func test_a_navigation_mesh_leads_around_trunks_that_no_viewer_is_near() -> void:
	var region: NavigationRegion3D = add(NavigationRegion3D.new(), {"position": Vector3(300, 0, 0)})
	body_of(with(BoxShape3D.new(), {"size": Vector3(30, 0.1, 30)}), {}, region)
	var world := world_of({"layers": [posts({"spacing": 8.0})]}, region)
	world.get_child(0).position.x = 5000
	world.settle()
	region.navigation_mesh = with(NavigationMesh.new(), {"filter_baking_aabb": EVERYWHERE})
	region.bake_navigation_mesh(false)
	world.get_child(0).position.x = 0
	world.settle()
	var trunk: Vector3 = world.find_nearest(region.position, 9).position
	var map := get_world_3d().navigation_map
	var gap := func(at: Vector3) -> float:
		return (
			((NavigationServer3D.map_get_closest_point(map, at) - at) * Vector3(1, 0, 1)).length()
		)
	await frames(10)
	await until(func() -> bool: return gap.call(trunk + Vector3.RIGHT * 2.5) < 0.01, "open ground")
	check(gap.call(trunk) > 0.5, "no path through the trunk")


func test_a_follower_rides_the_ground_and_hides_over_a_hole() -> void:
	var world := world_of()
	var crate: Node3D = add(Node3D.new(), {"position": Vector3(4, 0.5, 4)})
	crate.owner = self
	add(SwardFollower.new(), {}, crate)
	world.settle()
	world.dig(crate.position, 6, 2)
	world.settle()
	near(crate.position.y, -1.5, 1e-4, "lowered")
	world.reload()
	world.settle()
	near(crate.position.y, -1.5, 1e-4, "lowered only once")
	crate.position = Vector3(20, 0.25, 0)
	world.settle()
	world.dig(crate.position, 6, -1)
	world.settle()
	same(crate.position, Vector3(20, 1.25, 0), "moved, and raised")
	world.cut_hole(crate.position, 3)
	await until(func() -> bool: return not crate.visible, "hidden")
	world.fill_hole(crate.position, 3)
	await until(func() -> bool: return crate.visible, "shown")


func test_a_row_that_is_laid_out_is_not_restored() -> void:
	var world := world_of()
	var reasons: Array[String] = []
	world.instance_restored.connect(
		func(_own: Dictionary, why: String) -> void: reasons.append(why)
	)
	var keys := {"name": "Fence", "curve": curve_of([Vector2(-20, 0), Vector2(20, 0)])}
	add(SwardRow.new(), keys.merged({"meshes": world.layers[0].meshes}), world)
	var post := standing(world, ["Fence"])[0]
	world.fell(post)
	world.bring_back(post)
	world.settle()
	same(reasons, ["fit"], "the reasons")


func test_a_surface_needs_no_indices_and_its_vertex_alpha_is_a_mask() -> void:
	var mask := with(SwardMask.new(), {"name": "vertex_alpha"})
	var world := world_of({"layers": [posts({"on": ["Raft"], "masks": [mask]})]})
	var tool := SurfaceTool.new()
	tool.begin(Mesh.PRIMITIVE_TRIANGLES)
	for x: float in [-30.0, 10.0]:
		tool.set_color(Color(1, 1, 1, float(x > 0)))
		for corner: Vector3 in [Vector3.ZERO, Vector3.RIGHT, Vector3.BACK]:
			tool.add_vertex(Vector3(x, 0, 0) + 20 * corner)
	add(
		MeshInstance3D.new(),
		{"mesh": tool.commit()},
		add(SwardSurface.new(), {"name": "Raft"}, world)
	)
	var count := standing(world).size()
	check(count > 10 and count == count_near(world, Vector3(20, 0, 10), 16), "only where it is 1")


func _deck(parent: Node, at: Vector3) -> void:
	var plane := with(PlaneMesh.new(), {"size": Vector2(12, 12)})
	add(MeshInstance3D.new(), {"mesh": plane, "position": at}, parent)


func test_a_moved_surface_keeps_its_own_plants_and_its_fellings() -> void:
	var world := world_of({"layers": [posts({"on": ["raft"]})]})
	var rafts: Array[Node3D] = []
	for x: float in [-15.0, 15.0]:
		rafts.append(add(SwardSurface.new(), {"label": "raft"}, world))
		_deck(rafts.back(), Vector3(x, 0, 0))
	world.fell(standing(world).filter(func(own: Dictionary) -> bool: return own.position.x > 0)[0])
	var ids := func() -> Array:
		var all := standing(world).map(func(own: Dictionary) -> int: return own.id)
		all.sort()
		return all
	var before: Array = ids.call()
	rafts[1].position = Vector3(4.3, 9, 0)
	for change: Callable in [world.settle, _deck.bind(rafts[1], Vector3(15, 0, 0)), world.reload]:
		change.call()
		same(ids.call(), before, "the ids")
		for own: Dictionary in standing(world):
			near(own.position.y, 9.0 if own.position.x > 0 else 0.0, 0.01, "the height")


func test_a_strip_is_a_surface_and_csg_is_named() -> void:
	var world := world_of({"layers": [posts({"on": ["Raft"]})]})
	var raft := add(SwardSurface.new(), {"name": "Raft"}, world)
	var tool := SurfaceTool.new()
	tool.begin(Mesh.PRIMITIVE_TRIANGLE_STRIP)
	for corner: int in 4:
		tool.add_vertex(30 * Vector3(corner & 1, 0, corner >> 1))
	add(MeshInstance3D.new(), {"mesh": tool.commit()}, raft)
	near(standing(world).size(), 900 / (9 * sqrt(0.75)), 15, "the posts")
	add(CSGBox3D.new(), {}, raft)
	world.reload()
	world.settle()
	check("CSGBox3D" in str(world.get_problems()), str(world.get_problems()))


func test_a_stretched_circle_keeps_plants_out_of_its_ellipse() -> void:
	var world := world_of({"layers": [posts({"spacing": 1.0})]})
	add(SwardKeepOut.new(), {"shape": "circle", "radius": 4.0, "scale": Vector3(1, 1, 4)}, world)
	same(count_near(world, Vector3(0, 0, 10), 2), 0, "inside")
	check(count_near(world, Vector3(7, 0, 0), 2) > 0, "beside it")


func test_plants_on_a_surface_move_with_it() -> void:
	var world := world_of({"layers": [posts({"on": ["Raft"], "slope": Vector2(0, 10)})]})
	var raft: Node3D = add(SwardSurface.new(), {"name": "Raft"}, world)
	add(MeshInstance3D.new(), {"mesh": with(BoxMesh.new(), {"size": Vector3(12, 1, 12)})}, raft)
	var first := standing(world)[0]
	for pose: Transform3D in [Transform3D(Basis(Vector3.UP, 1), Vector3(9, 2, 0)), Transform3D()]:
		raft.transform = pose
		var same_one := standing(world).filter(
			func(own: Dictionary) -> bool: return own.id == first.id
		)
		near(same_one[0].position.distance_to(pose * first.position), 0, 0.002, "carried")


func test_a_shift_of_the_origin_moves_everything_and_grows_nothing_anew() -> void:
	var top: Node3D = add(Node3D.new())
	var world := world_of({"terrain": body_of(hills(), {}, top)}, top)
	add(SwardKeepOut.new(), {"shape": "circle", "position": Vector3(20.1, 0, 0)}, world)
	_play(world)
	world.settle()
	var before := [world.get_digest(AREA), world.find_nearest(Vector3.ZERO, 20)]
	var starts := []
	world.started.connect(starts.append.bind(true))
	top.position = Vector3(-4096, 0, 1024)
	await frames(3)
	var tree := world.find_nearest(top.position, 20)
	same([world.get_digest(AREA), tree.id], [before[0], before[1].id], "the same plants")
	near(tree.position.distance_to(before[1].position + top.position), 0, 0.001, "moved")
	same(world.get_instance_of_body(_hit_on(tree).rid).id, tree.id, "its collider")
	world.dig(top.position, 5, 1)
	world.layers[0].lean = 1.0
	await frames(3)
	near(solid_height(top.position), world.get_height(top.position), 0.002, "a dig")
	same(starts, [], "restarts")


func test_plants_are_exact_thousands_of_kilometers_out() -> void:
	var world := world_of(
		{
			"position": Vector3(-5_000_000, 0, 0),
			"layers": [posts({"pattern": "square", "spacing": 0.7, "jitter": Vector2.ZERO})]
		}
	)
	world.get_child(0).global_position = Vector3.ZERO
	world.settle()
	var at: Vector3 = world.find_nearest(Vector3.UP * 9, 9).position
	near(absf(at.x - 0.7 * roundf((at.x + 5e6) / 0.7) + 5e6), 0, 0.002, "on its grid")


func test_a_pause_stops_the_wind() -> void:
	var world := world_of({"wind_strength": 0.8})
	add(SwardWindSource.new(), {"position": Vector3(20, 0, 0), "kind": "vortex", "speed": 40.0})
	await frames(20)
	get_tree().paused = true
	var wind := world.get_wind(Vector3.UP)
	await frames(5)
	same(world.get_wind(Vector3.UP), wind, "paused")
	get_tree().paused = false
	await frames(5)
	check(world.get_wind(Vector3.UP) != wind, "running")
	check(absf(world.get_wind(Vector3(21, 2, 0)).z) > 1 + absf(wind.z), "a source blows")


func test_a_world_can_leave_the_tree_come_back_and_be_freed_while_it_grows() -> void:
	var world := world_of()
	var tree := world.find_nearest(Vector3.ZERO, 9)
	for is_in: bool in [false, true]:
		(add_child if is_in else remove_child).call(world)
		await frames(3)
		same(not _hit_on(tree).is_empty(), is_in, "its collider")
	world.free()
	add(Camera3D.new())
	var objects := Performance.get_monitor(Performance.OBJECT_COUNT)
	for count: int in 6:
		var growing: SwardWorld = add(
			SwardWorld.new(),
			{"layers": [posts({"spacing": 0.2, "view_distance": 800.0, "collision": false})]}
		)
		await frames(count)
		check(count == 0 or not growing.is_settled(), "it is still growing")
		growing.free()
	await frames(2)
	check(_hit_on(tree).is_empty(), "no collider is left")
	same(Performance.get_monitor(Performance.OBJECT_COUNT), objects, "objects")


func test_a_change_of_scene_starts_the_world_afresh() -> void:
	var digests := []
	for visit: int in 2:
		get_tree().change_scene_to_file("res://demo/demo.tscn")
		await frames(3)
		var world: SwardWorld = get_tree().current_scene.get_node("SwardWorld")
		digests.append(world.get_digest(AREA))
		world.dig(Vector3.ZERO, 9, 2)
	get_tree().unload_current_scene()
	same(digests[1], digests[0], "the digest")
