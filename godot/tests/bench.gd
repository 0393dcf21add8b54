extends "res://tests/suite.gd"
## The benchmarks of the manual's performance page. `cargo xtask godot --bench` runs them.

const SIDE := 1153
const SPACING := 0.9
const SLOPE := 30.0
const DENSITY := 0.8

var _camera: Camera3D
## How much of the last `_fill_by_script` went to handing the finished buffers to Godot.
var _engine_usec := 0


func _ready() -> void:
	_camera = add(Camera3D.new(), {"far": 4000.0})
	# The software renderer's own time is not what is measured, so it draws next to nothing.
	_camera.cull_mask = 0


func _median(values: Array[float], share := 0.5) -> float:
	values.sort()
	return values[int(share * (values.size() - 1))]


func _rolling(side: int) -> PackedFloat32Array:
	var heights := PackedFloat32Array()
	heights.resize(side * side)
	for z: int in side:
		for x: int in side:
			heights[z * side + x] = (
				20.0 * sin(x * 0.021) + 14.0 * cos(z * 0.033) + sin(x * 0.2 + z * 0.1)
			)
	return heights


## A world on hills with 2 m between their samples, which has nothing growing yet.
func _meadow(heights: PackedFloat32Array, keys: Dictionary) -> SwardWorld:
	var side := int(sqrt(heights.size()))
	var image := Image.create_from_data(side, side, false, Image.FORMAT_RF, heights.to_byte_array())
	var grass := with(SwardMesh.new(), {"plant": "grass"})
	var own := {
		"meshes": [grass],
		"pattern": "square",
		"spacing": SPACING,
		"density": DENSITY,
		"slope": Vector2(0, SLOPE)
	}
	var layer := with(SwardLayer.new(), own.merged(keys))
	return add(
		SwardWorld.new(),
		{
			"ground_image": image,
			"ground_spacing": Vector2(2, 2),
			"layers": [layer],
			"draw_ground": "never"
		}
	)


## Jitter, density, a slope filter, heights on triangles, yaw and scale, with one MultiMesh for each
## square of 128 cells. It is typed, calls no function of its own, and fills whole buffers.
func _fill_by_script(heights: PackedFloat32Array, side: int, mesh: Mesh) -> int:
	var random := RandomNumberGenerator.new()
	var steepest := tan(deg_to_rad(SLOPE)) ** 2 * 4.0
	var total := 0
	_engine_usec = 0
	for first_z: int in range(0, SIDE, 128):
		for first_x: int in range(0, SIDE, 128):
			var buffer := PackedFloat32Array()
			buffer.resize(128 * 128 * 12)
			var at := 0
			for row: int in range(first_z, mini(first_z + 128, SIDE)):
				for column: int in range(first_x, mini(first_x + 128, SIDE)):
					if random.randf() >= DENSITY:
						continue
					var off := (
						Vector2.from_angle(random.randf() * TAU) * (random.randf() * 0.4 * SPACING)
					)
					var x := column * SPACING + off.x + 1.0
					var z := row * SPACING + off.y + 1.0
					var ix := int(x * 0.5)
					var iz := int(z * 0.5)
					var u := x * 0.5 - ix
					var v := z * 0.5 - iz
					var corner := iz * side + ix
					var low := heights[corner]
					var high := heights[corner + side + 1]
					var along_x := (
						heights[corner + 1] - low if u > v else high - heights[corner + side]
					)
					var along_z := high - low - along_x
					if along_x * along_x + along_z * along_z > steepest:
						continue
					var turn := Vector2.from_angle(random.randf() * TAU)
					var size := 0.5 + 1.5 * random.randf()
					buffer[at] = turn.x * size
					buffer[at + 2] = turn.y * size
					buffer[at + 3] = x
					buffer[at + 5] = size
					buffer[at + 7] = low + along_x * u + along_z * v
					buffer[at + 8] = -turn.y * size
					buffer[at + 10] = turn.x * size
					buffer[at + 11] = z
					at += 12
			buffer.resize(at)
			var start := Time.get_ticks_usec()
			var all := MultiMesh.new()
			all.transform_format = MultiMesh.TRANSFORM_3D
			all.mesh = mesh
			all.custom_aabb = AABB(
				Vector3(first_x * SPACING, -40, first_z * SPACING), Vector3(120, 80, 120)
			)
			all.instance_count = roundi(at / 12.0)
			all.buffer = buffer
			add(MultiMeshInstance3D.new(), {"multimesh": all, "name": "Filled"})
			total += all.instance_count
			_engine_usec += Time.get_ticks_usec() - start
	return total


func test_filling_a_million_instances() -> void:
	var heights := _rolling(521)
	_camera.position = Vector3(520, 40, 520)
	var world := _meadow(heights, {"view_distance": null, "radius": 576})
	# No part may be too small to see, or it would not be filled.
	world.lod_bias = 40.0
	world.settle()
	var times: Array = [[] as Array[float], [] as Array[float], [] as Array[float]]
	var counts := [0, 0]
	for run: int in 5:
		world.layers[0].enabled = false
		world.settle()
		await frames(3)
		var start := Time.get_ticks_usec()
		world.layers[0].enabled = true
		world.settle()
		times[0].append((Time.get_ticks_usec() - start) / 1000.0)
		counts[0] = world.get_stats().drawn_instances
		await frames(3)
		start = Time.get_ticks_usec()
		counts[1] = _fill_by_script(heights, 521, BoxMesh.new())
		times[1].append((Time.get_ticks_usec() - start) / 1000.0)
		times[2].append(_engine_usec / 1000.0)
		for node: Node in get_children().filter(
			func(own: Node) -> bool: return own is MultiMeshInstance3D
		):
			node.free()
	var own := _median(times[0])
	var peer := _median(times[1])
	print(
		(
			"Filling: Sward %.1f ms for %d, GDScript %.0f ms for %d: %.1f times"
			% [own, counts[0], peer, counts[1], peer / own]
		)
	)
	print("Godot itself takes %.1f ms of each, to accept the buffers" % _median(times[2]))
	near(counts[0], counts[1], 0.02 * counts[1], "both do the same job")


func test_the_main_threads_time_with_a_million_resident() -> void:
	_camera.position = Vector3(600, 40, 900)
	var world := _meadow(_rolling(1025), {"view_distance": null, "radius": 576})
	world.lod_bias = 40.0
	world.settle()
	for speed: float in [0.0, 30.0]:
		var times: Array[float] = []
		for frame: int in 1200:
			_camera.position.x += speed / 60.0
			await get_tree().process_frame
			times.append(world.get_stats().frame_usec)
		var all := [speed, _median(times), _median(times, 0.99), times.max(), world.get_stats()]
		print("At %d m/s: median %.0f us, p99 %.0f us, longest %.0f us. %s" % all)
		check(world.get_stats().instances > 950_000, "a million are resident")
	world.settle()
	var warm: Array[float] = []
	for frame: int in 1200:
		world.notification(NOTIFICATION_INTERNAL_PROCESS)
		warm.append(world.get_stats().frame_usec)
	var figures := [_median(warm), _median(warm, 0.99)]
	print("Still, with nothing run between the frames: median %.1f us, p99 %.1f us" % figures)


func test_the_valley() -> void:
	var path := folder("valley").path_join("valley")
	sward(["init", path])
	var world: SwardWorld = add(SwardWorld.new())
	world.import_world_file(path.path_join("world.toml"))
	_camera.fov = 60.0
	# Plants get the detail of a picture 1,080 pixels high.
	world.lod_bias = 1080.0 / get_window().size.y
	_camera.look_at_from_position(Vector3(907, 24.2, 1331), Vector3(978, 26, 1254))
	world.settle()
	var still: Array[float] = []
	for frame: int in 300:
		await get_tree().process_frame
		still.append(world.get_stats().frame_usec)
	print(
		(
			"The still valley: median %.0f us, 99th percentile %.0f us"
			% [_median(still), _median(still, 0.99)]
		)
	)
	for called: String in ["meadow", "pines", "groves"]:
		var layer: SwardLayer = world.layers[world.get_layer_names().find(called)]
		var times: Array[float] = []
		for run: int in 5:
			var start := Time.get_ticks_usec()
			layer.density -= 0.02
			world.settle()
			times.append((Time.get_ticks_usec() - start) / 1000.0)
		print("A change of the density of %s: %.0f ms to a settled view" % [called, _median(times)])
	_camera.cull_mask = 1
	await frames(3)
	var visible := Viewport.RENDER_INFO_TYPE_VISIBLE
	var calls := get_viewport().get_render_info(visible, Viewport.RENDER_INFO_DRAW_CALLS_IN_FRAME)
	var drawn := get_viewport().get_render_info(visible, Viewport.RENDER_INFO_PRIMITIVES_IN_FRAME)
	print("The valley at eye level: %d draw calls, %d triangles" % [calls, drawn])
	check(calls > 0, "it is drawn")
	var viewport := get_viewport().get_viewport_rid()
	RenderingServer.viewport_set_measure_render_time(viewport, true)
	var costs: Array = [[] as Array[float], [] as Array[float]]
	for frame: int in 15:
		await RenderingServer.frame_post_draw
		costs[0].append(RenderingServer.viewport_get_measured_render_time_cpu(viewport))
		costs[1].append(RenderingServer.viewport_get_measured_render_time_gpu(viewport))
	print("Godot draws it in %.1f ms of the CPU, and %.1f ms of the GPU" % costs.map(_median))
