extends RigidBody3D
## A felled tree, which tips over and is gone after a while.

const HEIGHT := 8.0


## `looks` is the node that SwardWorld.make_node returns.
func _init(looks: Node3D, push: Vector3) -> void:
	position = looks.position
	looks.position = Vector3.ZERO
	add_child(looks)
	var trunk := CapsuleShape3D.new()
	trunk.radius = 0.3
	trunk.height = HEIGHT
	var shape := CollisionShape3D.new()
	shape.shape = trunk
	shape.position.y = HEIGHT / 2.0 + 0.4
	add_child(shape)
	mass = 300.0
	angular_velocity = Vector3.UP.cross(push).normalized() * 0.5
	linear_velocity = push.normalized() * 2.0


func _ready() -> void:
	create_tween().tween_callback(queue_free).set_delay(12.0)
