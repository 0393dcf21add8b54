extends SceneTree
## Runs the tests in place of a main scene.

const Run := preload("res://tests/run.gd")


func _initialize() -> void:
	root.add_child(Run.new())
