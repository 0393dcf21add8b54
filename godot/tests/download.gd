extends SceneTree
## Grows the starter world with the addon from its zip. `cargo xtask dist` checks the digest.


func _initialize() -> void:
	var world := SwardWorld.new()
	world.world_file = "res://valley/world.toml"
	print(world.get_digest(Rect2(0, 0, 256, 256)))
	world.free()
	quit()
