@tool
extends RefCounted
## Turns the pointer in the 3D view into strokes, each of which is one step of the editor's undo.

const Toolbar := preload("res://addons/sward/editor/toolbar.gd")
const PAINTS: Dictionary[int, String] = {
	Toolbar.Tool.PAINT_IN: "in", Toolbar.Tool.PAINT_OUT: "out", Toolbar.Tool.ERASE: "erase"
}
const RING_POINTS := 48
## How far Remove looks for a plant where the pointer is over no ground, in meters.
const REACH := 100.0

var _toolbar: Toolbar
var _undo: EditorUndoRedoManager
## The world that a stroke is on, and its edits from before that.
var _stroked: SwardWorld
var _before: Dictionary
var _last_point: Variant
var _ring := ImmediateMesh.new()
var _ring_material := StandardMaterial3D.new()
var _ring_instance: RID


func _init(toolbar: Toolbar, undo: EditorUndoRedoManager) -> void:
	_toolbar = toolbar
	_undo = undo
	_ring_material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	_ring_material.no_depth_test = true
	_ring_material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	_ring_material.albedo_color = Color.YELLOW


## Ends any stroke, and hides the ring.
func release() -> void:
	_end_stroke()
	if _ring_instance.is_valid():
		RenderingServer.free_rid(_ring_instance)
		_ring_instance = RID()


func take_input(camera: Camera3D, event: InputEvent) -> bool:
	var world := _toolbar.world
	if not is_instance_valid(world) or _toolbar.tool == Toolbar.Tool.SELECT:
		release()
		return false
	if event is InputEventKey:
		return _take_key(event as InputEventKey)
	var mouse := event as InputEventMouse
	# The editor orbits with Alt and the left button, in some of its schemes.
	if mouse == null or mouse.alt_pressed or not world.get_stats():
		return false
	var from := camera.project_ray_origin(mouse.position)
	var direction := camera.project_ray_normal(mouse.position)
	var point: Variant = world.cast_ray_at_ground(from, direction)
	_draw_ring(world, point)

	var button := mouse as InputEventMouseButton
	var is_click := button != null and button.button_index == MOUSE_BUTTON_LEFT
	if is_click and button.pressed:
		_stroked = world
		_before = world.edits.duplicate(true)
		_last_point = point
		_click(world, from, from + direction * REACH if point == null else point, point != null)
	if _stroked != null and _toolbar.is_painting():
		_paint(world, point)
	if is_click and not button.pressed:
		_end_stroke()
	return is_click or (button == null and _stroked != null)


func _take_key(key: InputEventKey) -> bool:
	var is_ours := key.keycode in [KEY_ESCAPE, KEY_BRACKETLEFT, KEY_BRACKETRIGHT]
	if is_ours and key.pressed:
		if key.keycode == KEY_ESCAPE:
			_toolbar.choose(Toolbar.Tool.SELECT)
			release()
		else:
			var step := maxf(0.5, 0.2 * _toolbar.radius.value)
			_toolbar.radius.value += step if key.keycode == KEY_BRACKETRIGHT else -step
	return is_ours


func _click(world: SwardWorld, from: Vector3, to: Vector3, is_on_ground: bool) -> void:
	match _toolbar.tool:
		Toolbar.Tool.PLACE when is_on_ground:
			for mesh: String in _toolbar.chosen_names():
				world.place_by_hand(mesh, to, randf_range(0.0, 360.0))
		Toolbar.Tool.REMOVE:
			var instance := world._find_to_remove(from, to)
			if instance:
				world.remove_by_hand(instance)
		Toolbar.Tool.WHY:
			var lines := "\n".join(world.explain(to))
			_toolbar.answer.dialog_text = lines if is_on_ground else "There is no ground there."
			_toolbar.answer.popup_centered.call_deferred()
			_end_stroke()


func _paint(world: SwardWorld, point: Variant) -> void:
	if point != null:
		var to: Vector3 = point
		var from: Vector3 = to if _last_point == null else _last_point
		# Past a ridge the pointer jumps to far land, and what lies between was not aimed at.
		if from.distance_to(to) > maxf(50.0, 8.0 * _toolbar.radius.value):
			from = to
		for layer: String in _toolbar.chosen_names():
			world.paint_layer(layer, PAINTS[_toolbar.tool], from, to, _toolbar.radius.value)
	_last_point = point


func _end_stroke() -> void:
	if is_instance_valid(_stroked) and _stroked.edits != _before:
		_undo.create_action("Sward: %s" % Toolbar.TOOLS[_toolbar.tool][0], 0, _stroked)
		_undo.add_do_property(_stroked, &"edits", _stroked.edits.duplicate(true))
		_undo.add_undo_property(_stroked, &"edits", _before)
		_undo.commit_action(false)
	_stroked = null


func _draw_ring(world: SwardWorld, point: Variant) -> void:
	_ring.clear_surfaces()
	if point == null:
		return
	if not _ring_instance.is_valid():
		var scenario := world.get_world_3d().scenario
		_ring_instance = RenderingServer.instance_create2(_ring.get_rid(), scenario)
	var middle: Vector3 = point
	var radius := _toolbar.radius.value if _toolbar.is_painting() else 0.5
	_ring.surface_begin(Mesh.PRIMITIVE_LINE_STRIP, _ring_material)
	for index: int in RING_POINTS + 1:
		var at := middle + Vector3.RIGHT.rotated(Vector3.UP, TAU * index / RING_POINTS) * radius
		var height := world.get_height(at)
		_ring.surface_add_vertex(Vector3(at.x, middle.y if is_nan(height) else height, at.z))
	_ring.surface_end()
