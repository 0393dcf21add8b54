@tool
extends EditorNode3DGizmoPlugin
## Draws the outlines of Sward's nodes, with handles for their radius, size and width.

const SIDES := 48
const COLORS: Dictionary[String, Color] = {
	"SwardKeepOut": Color.ORANGE_RED,
	"SwardZone": Color.GOLD,
	"SwardWater": Color.DEEP_SKY_BLUE,
	"SwardRow": Color.LIME_GREEN,
	"SwardSurface": Color.MEDIUM_ORCHID,
	"SwardViewer": Color.LIGHT_GRAY,
	"SwardBender": Color.KHAKI,
	"SwardWindSource": Color.LIGHT_CYAN,
}
## The property that each shape's handle drags.
const HANDLES: Dictionary[String, StringName] = {
	"circle": &"radius", "rect": &"size", "path": &"width"
}

var undo: EditorUndoRedoManager


func _init() -> void:
	for kind: String in COLORS:
		create_material(kind, COLORS[kind], false, true)
	create_handle_material("handles")


func _get_gizmo_name() -> String:
	return "Sward"


func _has_gizmo(node: Node3D) -> bool:
	return COLORS.has(node.get_class())


func _redraw(gizmo: EditorNode3DGizmo) -> void:
	gizmo.clear()
	var node := gizmo.get_node_3d()
	var lines := _outline(node)
	if lines.is_empty():
		return
	gizmo.add_lines(lines, get_material(node.get_class(), gizmo))
	gizmo.add_collision_segments(lines)
	if HANDLES.has(_shape_of(node)):
		gizmo.add_handles([lines[0]], get_material("handles", gizmo), [0])


func _get_handle_name(gizmo: EditorNode3DGizmo, _id: int, _secondary: bool) -> String:
	return HANDLES[_shape_of(gizmo.get_node_3d())]


func _get_handle_value(gizmo: EditorNode3DGizmo, id: int, secondary: bool) -> Variant:
	return gizmo.get_node_3d().get(_get_handle_name(gizmo, id, secondary))


func _set_handle(
	gizmo: EditorNode3DGizmo, _id: int, _secondary: bool, camera: Camera3D, pixel: Vector2
) -> void:
	var node := gizmo.get_node_3d()
	var middle := _points_of(node)[0] if _shape_of(node) == "path" else Vector3.ZERO
	var level := Plane(Vector3.UP, node.to_global(middle))
	var from := camera.project_ray_origin(pixel)
	var hit: Variant = level.intersects_ray(from, camera.project_ray_normal(pixel))
	if hit == null:
		return
	var at: Vector3 = hit
	var reach := (node.to_local(at) - middle).abs().snappedf(0.05).maxf(0.05)
	match _shape_of(node):
		"circle":
			node.set(&"radius", snappedf(reach.length(), 0.05))
		"rect":
			node.set(&"size", 2.0 * Vector2(reach.x, reach.z))
		"path":
			node.set(&"width", snappedf(2.0 * reach.length(), 0.05))


func _commit_handle(
	gizmo: EditorNode3DGizmo, id: int, secondary: bool, before: Variant, is_cancelled: bool
) -> void:
	var node := gizmo.get_node_3d()
	var key := _get_handle_name(gizmo, id, secondary)
	if is_cancelled:
		node.set(key, before)
		return
	undo.create_action("Sward: Set %s" % key)
	undo.add_do_property(node, key, node.get(key))
	undo.add_undo_property(node, key, before)
	undo.commit_action()


func _shape_of(node: Node3D) -> String:
	if node is SwardBender:
		return "circle"
	return node.get(&"shape") if &"shape" in node else ""


## The curve that a node follows, in its own space.
func _points_of(node: Node3D) -> PackedVector3Array:
	var path: Path3D = node.get(&"along") if node.get(&"along") else node
	if path.curve == null or not path.is_inside_tree():
		return []
	var to_own := node.global_transform.affine_inverse() * path.global_transform
	return to_own * path.curve.tessellate(4, 3.0)


## Pairs of points. The first is where the handle is.
func _outline(node: Node3D) -> PackedVector3Array:
	var lines := PackedVector3Array()
	if node is SwardRow:
		for offset: float in (node as SwardRow).offset:
			lines += _joined(_beside(_points_of(node), offset))
	elif node is SwardViewer:
		lines = _circle((node as SwardViewer).collider_range)
	elif node is SwardWindSource:
		lines = _cone(node as SwardWindSource)
	elif node is SwardSurface:
		lines = _bounds(node as SwardSurface)
	match _shape_of(node):
		"circle":
			var radius: float = node.get(&"radius")
			lines = _circle(radius)
		"rect":
			var size: Vector2 = node.get(&"size")
			var half := Vector3(size.x, 0.0, size.y) / 2.0
			var other := half * Vector3(-1.0, 0.0, 1.0)
			lines = _joined([half, other, -half, -other, half])
		"sea":
			lines = _circle(2.0) + _circle(4.0) + _circle(6.0)
		"polygon":
			var corners := _points_of(node)
			lines = _joined(corners + corners.slice(0, 1))
		"path":
			var width: float = node.get(&"width")
			for side: float in [0.5, -0.5]:
				lines += _joined(_beside(_points_of(node), side * width))
	return lines


func _joined(points: PackedVector3Array) -> PackedVector3Array:
	var lines := PackedVector3Array()
	for index: int in range(1, points.size()):
		lines.append_array([points[index - 1], points[index]])
	return lines


func _circle(radius: float) -> PackedVector3Array:
	var points := PackedVector3Array()
	for index: int in SIDES + 1:
		points.append(Vector3.RIGHT.rotated(Vector3.UP, TAU * index / SIDES) * radius)
	return _joined(points)


func _beside(points: PackedVector3Array, meters: float) -> PackedVector3Array:
	var moved := PackedVector3Array()
	for index: int in points.size():
		var way := points[mini(index + 1, points.size() - 1)] - points[maxi(index - 1, 0)]
		moved.append(points[index] + way.cross(Vector3.UP).normalized() * meters)
	return moved


func _cone(source: SwardWindSource) -> PackedVector3Array:
	var ways := {"fan": Vector3.FORWARD, "downdraft": Vector3.DOWN, "vortex": Vector3.UP}
	var way: Vector3 = ways.get(source.kind, Vector3.UP)
	var end := Transform3D(Basis(Quaternion(Vector3.UP, way)), way * source.reach)
	var lines := end * _circle(source.radius)
	for index: int in range(0, 2 * SIDES, 24):
		lines.append_array([Vector3.ZERO, lines[index]])
	return lines


func _bounds(surface: SwardSurface) -> PackedVector3Array:
	var top: Node3D = surface.source if surface.source else surface
	var lines := PackedVector3Array()
	for node: Node in [top] + top.find_children("*", "MeshInstance3D", true, false):
		var shown := node as MeshInstance3D
		if shown == null or not shown.is_inside_tree():
			continue
		var to_own := surface.global_transform.affine_inverse() * shown.global_transform
		for corner: int in 8:
			for axis: int in [1, 2, 4].filter(func(bit: int) -> bool: return corner & bit == 0):
				lines.append(to_own * shown.get_aabb().get_endpoint(corner))
				lines.append(to_own * shown.get_aabb().get_endpoint(corner | axis))
	return lines
