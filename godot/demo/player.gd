extends CharacterBody3D
## Walks with WASD, and looks around with the mouse.

const SPEED := 5.5
const GRAVITY := 20.0

@onready var camera: Camera3D = $Camera3D


func _physics_process(delta: float) -> void:
	var wish := Vector3(_axis(KEY_A, KEY_D), 0.0, _axis(KEY_W, KEY_S)).normalized()
	var speed := SPEED * (3.0 if Input.is_physical_key_pressed(KEY_SHIFT) else 1.0)
	velocity = basis * wish * speed + Vector3.UP * (velocity.y - GRAVITY * delta)
	if is_on_floor() and Input.is_physical_key_pressed(KEY_SPACE):
		velocity.y = 7.0
	move_and_slide()


func _unhandled_input(event: InputEvent) -> void:
	var motion := event as InputEventMouseMotion
	if motion and Input.mouse_mode == Input.MOUSE_MODE_CAPTURED:
		rotate_y(-0.003 * motion.relative.x)
		camera.rotation.x = clampf(camera.rotation.x - 0.003 * motion.relative.y, -1.4, 1.4)


func _axis(less: Key, more: Key) -> float:
	return float(Input.is_physical_key_pressed(more)) - float(Input.is_physical_key_pressed(less))
