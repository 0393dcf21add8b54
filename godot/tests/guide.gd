extends "res://tests/suite.gd"
## Runs the code of `docs/guides/godot.md`.

const MY_TREE := preload("res://tests/tree.tscn")

var world: SwardWorld


func test_a_world_is_made_from_a_script() -> void:
	var my_terrain := body_of(hills())
	add(Camera3D.new())

	var trees := SwardLayer.new()
	trees.name = "trees"
	trees.meshes = [MY_TREE]
	trees.spacing = 8.0
	trees.slope = Vector2(0, 30)
	trees.collision = true

	world = SwardWorld.new()
	world.terrain = my_terrain
	world.layers = [trees]
	add_child(world)
	world.settle()

	check(standing(world).size() > 10 and world.get_problems().is_empty(), "trees grow")
	var tree := world.find_nearest(Vector3.ZERO, 30)
	same(tree.mesh, "tree", "the mesh is named after its file")
	var beside: Vector3 = tree.position + Vector3(0.5, 0.7, 0) * tree.transform.basis.get_scale().x
	near(
		world.find_nearest(beside, 9).distance / tree.transform.basis.get_scale().x,
		0.3,
		0.02,
		"its trunk is its collider"
	)


func test_the_calls_of_play_work() -> void:
	var oak := with(SwardMesh.new(), {"plant": "oak"})
	world = world_of({"layers": [posts({"name": "trees", "meshes": [oak], "spacing": 12.0})]})
	var at: Vector3 = world.find_nearest(Vector3.ZERO, 30).position + Vector3.UP
	var my_ray: RayCast3D = add(
		RayCast3D.new(), {"position": at + Vector3.RIGHT * 3, "target_position": Vector3.LEFT * 3}
	)
	await frames(3)

	var tree := world.get_instance_of_body(my_ray.get_collider_rid())
	if tree:
		world.fell(tree)
		add_child(world.make_node(tree))  # Put this under a RigidBody3D to let it fall.

	check(get_child(-1) is MultiMeshInstance3D and world.find_nearest(at, 1).is_empty(), "felled")

	world.dig(at, 4.0, 1.5)  # A radius of 4 m, and 1.5 m deep.
	world.plant("oak", at)
	for plant: Dictionary in world.find_in_sphere(at, 10.0, ["trees"]):
		print(plant.mesh, " at ", plant.position)
	world.set_wind(0.8, Vector2(1, 0))

	world.save_to_file("user://forest.save")
	world.load_from_file("user://forest.save")

	same(world.get_last_error(), "", "the last error")
	same(standing(world, ["planted-oak"]).size(), 1, "planted")
	fell_for_all.rpc_id(1, standing(world, ["trees"])[0])
	same(get_meta(&"felled"), OK, "the authority has felled it")


@rpc("any_peer", "call_local", "reliable")
func fell_for_all(tree: Dictionary) -> void:
	world.fell(tree)
	set_meta(&"felled", FAILED if world.get_last_error() else OK)
