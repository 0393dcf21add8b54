@tool
extends "res://tests/editor.gd"
## Takes the guide's screenshots of the editor. `cargo xtask godot --pictures` runs it.


func _shoot(called: String) -> void:
	_world.settle()
	await frames(3)
	var image := get_tree().root.get_texture().get_image()
	same(image.save_jpg("res://../../../docs/pictures/godot/%s.jpg" % called, 0.85), OK, called)


func test_take_the_screenshots() -> void:
	await _wait_for_editor()
	EditorInterface.open_scene_from_path("res://demo/demo.tscn")
	EditorInterface.set_main_screen_editor("3D")
	await frames(2)
	_world = EditorInterface.get_edited_scene_root().get_node("SwardWorld")
	EditorInterface.edit_node(_world)
	await frames(1)
	_camera().look_at_from_position(Vector3(-2, 9, 22), Vector3(-6, 2, -30))
	await _shoot("world")
	EditorInterface.inspect_object(_world.layers[0])
	await _shoot("layer")
	EditorInterface.edit_node(_world)
	_camera().look_at_from_position(Vector3(20, 75, -25), Vector3(20, 0, -105))
	await _use("Paint Out", [_on_ground(20, -70), _on_ground(10, -105), _on_ground(35, -135)])
	await _shoot("painting")
