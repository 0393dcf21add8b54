@tool
extends Node
## Sets up Sward's part of the editor. Its parent is the extension's EditorPlugin.

const Brushes := preload("res://addons/sward/editor/brushes.gd")
const Gizmos := preload("res://addons/sward/editor/gizmos.gd")
const Packing := preload("res://addons/sward/editor/packing.gd")
const Toolbar := preload("res://addons/sward/editor/toolbar.gd")

var toolbar: Toolbar
var brushes: Brushes
var _plugin: EditorPlugin
var _gizmos := Gizmos.new()
var _packing := Packing.new()


func _enter_tree() -> void:
	_plugin = get_parent() as EditorPlugin
	toolbar = Toolbar.new(_plugin.get_undo_redo())
	brushes = Brushes.new(toolbar, _plugin.get_undo_redo())
	_gizmos.undo = _plugin.get_undo_redo()
	_plugin.add_control_to_container(EditorPlugin.CONTAINER_SPATIAL_EDITOR_MENU, toolbar)
	_plugin.add_node_3d_gizmo_plugin(_gizmos)
	_plugin.add_export_plugin(_packing)
	_plugin.scene_saved.connect(_notice_file)
	EditorInterface.get_resource_filesystem().resources_reimported.connect(_notice_files)
	edit(null)


func _exit_tree() -> void:
	brushes.release()
	_plugin.remove_export_plugin(_packing)
	_plugin.remove_node_3d_gizmo_plugin(_gizmos)
	_plugin.remove_control_from_container(EditorPlugin.CONTAINER_SPATIAL_EDITOR_MENU, toolbar)
	toolbar.free()


func edit(object: Object) -> void:
	brushes.release()
	toolbar.show_world(object as SwardWorld)


## Returns whether a brush has used the event.
func take_input(camera: Camera3D, event: InputEvent) -> bool:
	return brushes.take_input(camera, event)


func _notice_file(path: String) -> void:
	SwardWorld._notice_file(path)


func _notice_files(paths: PackedStringArray) -> void:
	for path: String in paths:
		_notice_file.call_deferred(path)
