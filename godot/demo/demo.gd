extends Node3D
## A small game: walk, bend the grass, dig, fell a tree, save and load.

const FallingTree := preload("res://demo/falling_tree.gd")
const SAVE := "user://demo.save"
const REACH := 12.0

@onready var world: SwardWorld = $SwardWorld
@onready var player: CharacterBody3D = $Player
@onready var camera: Camera3D = $Player/Camera3D
@onready var message: Label = $Message


func _ready() -> void:
	# The player would fall through ground that has no colliders yet.
	world.settle()


func _physics_process(_delta: float) -> void:
	# Raised or loaded ground may have buried the player, who may also have left its edge.
	var height := world.get_height(player.position)
	if player.position.y < height - 0.3:
		player.position.y = height
	elif player.position.y < -50.0:
		player.position = Vector3.ZERO


func _unhandled_input(event: InputEvent) -> void:
	if not event.is_pressed() or event.is_echo():
		return
	if event is InputEventMouseButton:
		Input.mouse_mode = Input.MOUSE_MODE_CAPTURED
	var key := event as InputEventKey
	match key.physical_keycode if key else KEY_NONE:
		KEY_ESCAPE:
			Input.mouse_mode = Input.MOUSE_MODE_VISIBLE
		KEY_F:
			fell()
		KEY_Q:
			dig(0.5)
		KEY_E:
			dig(-0.5)
		KEY_K:
			_report(world.save_to_file(SAVE), "Saved.")
		KEY_L:
			_report(world.load_from_file(SAVE), "Loaded.")


func dig(depth: float) -> void:
	var hit := _aim()
	if hit:
		_report(world.dig(hit.position, 3.0, depth), "")


func fell() -> void:
	var hit := _aim()
	var tree := world.get_instance_of_body(hit.rid) if hit else {}
	if tree.is_empty():
		message.text = "Aim at a trunk that is near."
		return
	_report(world.fell(tree), "Felled: %s." % tree.mesh)
	add_child(FallingTree.new(world.make_node(tree), -player.basis.z))


func _aim() -> Dictionary:
	var from := camera.global_position
	var query := PhysicsRayQueryParameters3D.create(from, from - camera.global_basis.z * REACH)
	query.exclude = [player.get_rid()]
	return get_world_3d().direct_space_state.intersect_ray(query)


func _report(error: Error, success: String) -> void:
	message.text = success if error == OK else world.get_last_error()
