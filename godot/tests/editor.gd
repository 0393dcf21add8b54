@tool
extends "res://tests/suite.gd"
## Uses the real editor with its mouse and its undo, in a project that has nothing but the addon.

const SCENE := "res://level.tscn"

var _world: SwardWorld


## The editor opens the project's main scene once it has scanned the files.
func _wait_for_editor() -> void:
	await until(func() -> bool: return EditorInterface.get_edited_scene_root() != null, "a scene")
	await frames(3)


func _open() -> void:
	await _wait_for_editor()
	var top: Node3D = with(Node3D.new(), {"name": "Level"})
	var terrain := body_of(hills(), {}, top)
	add(
		SwardWorld.new(),
		{
			"name": "World",
			"terrain": terrain,
			"layers": [posts({"spacing": 1.5, "shadow_cast": false})]
		},
		top
	)
	for node: Node in top.find_children("*", "", true, false):
		node.owner = top
	var scene := PackedScene.new()
	scene.pack(top)
	top.free()
	ResourceSaver.save(scene, SCENE)
	await _reopen()


func _reopen() -> void:
	EditorInterface.close_scene()
	await frames(1)
	ResourceLoader.load(SCENE, "", ResourceLoader.CACHE_MODE_REPLACE)
	EditorInterface.open_scene_from_path(SCENE)
	await frames(3)
	EditorInterface.set_main_screen_editor("3D")
	_world = EditorInterface.get_edited_scene_root().get_node("World")
	EditorInterface.get_selection().clear()
	EditorInterface.get_selection().add_node(_world)
	await frames(3)
	_camera().look_at_from_position(Vector3(0, 25, 14), Vector3.ZERO)
	await until(_world.is_settled, "the preview settles")


func _camera() -> Camera3D:
	return EditorInterface.get_editor_viewport_3d().get_camera_3d()


func _with_text(kind: String, text: String) -> Array[Node]:
	var all := get_tree().root.find_children("*", kind, true, false)
	return all.filter(
		func(own: Control) -> bool: return own.is_visible_in_tree() and own.get(&"text") == text
	)


func _send(event: InputEventMouse, pixel: Vector2) -> void:
	with(event, {"position": pixel, "global_position": pixel})
	get_tree().root.push_input(event)
	await frames(1)


func _drag(pixels: Array[Vector2]) -> void:
	await _send(InputEventMouseMotion.new(), pixels[0])
	await _send(with(InputEventMouseButton.new(), {"button_index": 1, "pressed": true}), pixels[0])
	for pixel: Vector2 in pixels.slice(1):
		await _send(with(InputEventMouseMotion.new(), {"button_mask": 1}), pixel)
	await _send(with(InputEventMouseButton.new(), {"button_index": 1}), pixels[-1])


## Clicks a button of the toolbar, and then drags over some points of the 3D view.
func _use(tool: String, points: Array[Vector3]) -> void:
	await _drag([(_with_text("Button", tool)[0] as Control).get_global_rect().get_center()])
	var corner := (EditorInterface.get_editor_viewport_3d().get_parent() as Control).global_position
	var pixels: Array[Vector2] = []
	for point: Vector3 in points:
		pixels.append(corner + _camera().unproject_position(point))
	await _drag(pixels)


func _on_ground(x: float, z: float) -> Vector3:
	return Vector3(x, _world.get_height(Vector3(x, 0, z)), z)


func _history() -> UndoRedo:
	var undo := EditorInterface.get_editor_undo_redo()
	return undo.get_history_undo_redo(undo.get_object_history_id(_world))


func test_a_stroke_is_one_undo_step_and_is_saved_with_the_scene() -> void:
	await _open()
	check(_world.get_stats().drawn_instances > 1000, "the preview is drawn")
	var digests: Array[String] = [_world.get_digest(AREA)]
	await _use("Paint Out", [_on_ground(-8, 0), _on_ground(0, 1), _on_ground(8, 0)])
	same(count_near(_world, Vector3(4, 0, 0), 3), 0, "painted out")
	digests.append(_world.get_digest(AREA))
	await _use("Place", [_on_ground(4, 0)])
	same(count_near(_world, Vector3(4, 0, 0), 3), 1, "placed")
	digests.append(_world.get_digest(AREA))
	var count := standing(_world).size()
	await _use("Remove", [_world.find_nearest(Vector3(0, 9, 11), 20).position + Vector3.UP * 2.9])
	same(standing(_world).size(), count - 1, "removed")
	digests.append(_world.get_digest(AREA))
	for step: int in [2, 1, 0]:
		_history().undo()
		same(_world.get_digest(AREA), digests[step], "undone to %d" % step)
	for step: int in [1, 2, 3]:
		_history().redo()
		same(_world.get_digest(AREA), digests[step], "redone to %d" % step)
	await _use("Erase", [_on_ground(-8, 0)])
	_history().undo()
	same(_world.get_digest(AREA), digests[3], "a stroke after a redo is undone")
	same(EditorInterface.save_scene(), OK, "saving")
	await _reopen()
	same(_world.get_digest(AREA), digests[3], "reopened")
	same(
		EditorInterface.get_edited_scene_root().find_children("*", "", true, false).size(),
		3,
		"nodes"
	)


func test_the_preview_follows_the_inspector_and_the_terrain_and_says_why() -> void:
	await _open()
	var count: int = _world.get_stats().drawn_instances
	EditorInterface.edit_resource(_world.layers[0])
	await frames(3)
	for editor: EditorProperty in EditorInterface.get_inspector().find_children(
		"*", "EditorProperty", true, false
	):
		if editor.get_edited_property() == &"density":
			editor.emit_changed(&"density", 0.2)
	await until(func() -> bool: return _world.get_stats().drawn_instances < count / 3.0, "it thins")
	_world.layers[0].density = 1.0
	_world.layers[0].altitude = Vector2(-9, 9)
	var shape: HeightMapShape3D = _world.terrain.shape
	var heights := shape.map_data
	for index: int in range(26 * 65, 39 * 65):
		heights[index] = 10.0
	shape.map_data = heights
	same(count_near(_world, Vector3.ZERO, 5), 0, "sculpting changes the level, and so what grows")
	EditorInterface.edit_node(_world)
	await frames(3)
	await _use("Why?", [_on_ground(0, 0)])
	var dialogs := get_tree().root.find_children("*", "AcceptDialog", true, false)
	var answer: AcceptDialog = dialogs.filter(func(own: Window) -> bool: return own.visible)[0]
	check("posts" in answer.dialog_text and "altitude" in answer.dialog_text, answer.dialog_text)
	answer.hide()


func test_an_import_can_be_undone_and_its_shapes_have_gizmos() -> void:
	await _open()
	var text := "ground.flat = 0\nmeshes.box.size = [1, 1, 1]\n"
	text += "layers = [{ name = 'boxes', meshes = [{ mesh = 'box' }] }]\n"
	var path := write(
		"res://small.toml", text + "keep_out = [{ name = 'Yard', circle = [0, 0, 5] }]"
	)
	_with_text("MenuButton", "World")[0].import_file(path)
	await frames(2)
	same(_world.get_layer_names(), PackedStringArray(["boxes"]), "imported")
	var is_ours := func(own: EditorNode3DGizmo) -> bool:
		return own.get_plugin().get_script() != null
	check(_world.get_node("Yard").get_gizmos().any(is_ours), "a gizmo")
	same(_world.get_node("Yard").owner, _world.owner, "it is saved with the scene")
	_history().undo()
	same(
		[_world.get_layer_names(), _world.get_child_count()],
		[PackedStringArray(["posts"]), 0],
		"undone"
	)


func test_the_help_has_the_texts_of_methods_and_keys() -> void:
	var pages := {
		"SwardWorld": "Lowers the ground by", "SwardLayer": "The share of cells that grow"
	}
	for own: String in pages:
		EditorInterface.get_script_editor().goto_help("class_name:" + own)
		await frames(5)
		var labels := EditorInterface.get_script_editor().find_children(
			"*", "RichTextLabel", true, false
		)
		check(
			labels.any(
				func(label: RichTextLabel) -> bool: return pages[own] in label.get_parsed_text()
			),
			own
		)


func _height_of_a_tree() -> float:
	_world.settle()
	var node := _world.make_node(_world.find_nearest(Vector3.ZERO, 30))
	var height := node.multimesh.mesh.get_aabb().end.y
	node.free()
	return height


func test_a_tree_that_is_saved_again_changes_in_the_preview() -> void:
	await _open()
	DirAccess.copy_absolute("res://tests/tree.tscn", "res://tree.tscn")
	_world.layers[0].meshes = [load("res://tree.tscn")]
	_world.layers[0].spacing = 20.0
	var before := _height_of_a_tree()
	near(before, 6.2, 0.01, "its height")
	EditorInterface.open_scene_from_path("res://tree.tscn")
	await frames(2)
	EditorInterface.get_edited_scene_root().get_node("Crown").position.y += 3
	EditorInterface.save_scene()
	EditorInterface.close_scene()
	await frames(2)
	near(_height_of_a_tree(), before + 3, 0.01, "its new height")


func test_a_mesh_or_an_imported_gltf_that_is_dropped_on_a_layer_grows() -> void:
	await _open()
	_world.layers[0].spacing = 20.0
	_world.layers[0].meshes = [with(BoxMesh.new(), {"size": Vector3(1, 8, 1)})]
	near(_height_of_a_tree(), 4.0, 0.01, "the box's top")
	var document := GLTFDocument.new()
	var state := GLTFState.new()
	var tree := (load("res://tests/tree.tscn") as PackedScene).instantiate()
	document.append_from_scene(tree, state)
	document.write_to_filesystem(state, "res://tree.glb")
	tree.free()
	EditorInterface.get_resource_filesystem().update_file("res://tree.glb")
	EditorInterface.get_resource_filesystem().reimport_files(["res://tree.glb"])
	_world.layers[0].meshes = [load("res://tree.glb")]
	near(_height_of_a_tree(), 6.2, 0.01, "the tree's top")
	same(_world.get_problems(), PackedStringArray(), "the problems")
