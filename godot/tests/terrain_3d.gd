extends Node3D
## Stands in for Terrain3D 1.0, with the part of its API that Sward and the tests use.

var region_size := 256
var vertex_spacing := 1.0
var data := Data.new(self)


class Region:
	var location: Vector2i
	var height_map: Image
	var control_map: Image
	var edited := false

	func calc_height_range() -> void:
		pass


class Data:
	signal maps_changed

	var _terrain: Node3D
	var _regions: Dictionary[Vector2i, Region] = {}

	func _init(terrain: Node3D) -> void:
		_terrain = terrain

	func add_region_blank(location: Vector2i) -> void:
		var side: int = _terrain.get(&"region_size")
		var region := Region.new()
		region.location = location
		region.height_map = Image.create(side, side, false, Image.FORMAT_RF)
		region.control_map = Image.create(side, side, false, Image.FORMAT_RF)
		_regions[location] = region
		update_maps()

	func get_regions_active() -> Array:
		return _regions.values()

	func update_maps(_type := 3, _all_regions := true) -> void:
		maps_changed.emit()

	func get_height(at: Vector3) -> float:
		var found := _find(at)
		var is_hole: bool = found[0].control_map.get_data().decode_u32(found[2]) & 4 != 0
		return NAN if is_hole else found[0].height_map.get_pixelv(found[1]).r

	func set_height(at: Vector3, height: float) -> void:
		var found := _find(at)
		found[0].height_map.set_pixelv(found[1], Color(height, 0, 0))

	func set_control_hole(at: Vector3, is_hole: bool) -> void:
		_set_bits(at, 2, 1, int(is_hole))

	func set_control_base_id(at: Vector3, texture: int) -> void:
		_set_bits(at, 27, 31, texture)

	## The region, the pixel, and the offset of that pixel's bytes.
	func _find(at: Vector3) -> Array:
		var side: int = _terrain.get(&"region_size")
		var sample: Vector2 = (Vector2(at.x, at.z) / _terrain.get(&"vertex_spacing")).round()
		var location := Vector2i((sample / side).floor())
		var pixel := Vector2i(sample) - location * side
		return [_regions[location], pixel, 4 * (pixel.y * side + pixel.x)]

	func _set_bits(at: Vector3, shift: int, mask: int, value: int) -> void:
		var found := _find(at)
		var map: Image = found[0].control_map
		var bytes := map.get_data()
		bytes.encode_u32(found[2], bytes.decode_u32(found[2]) & ~(mask << shift) | value << shift)
		map.set_data(map.get_width(), map.get_height(), false, Image.FORMAT_RF, bytes)
