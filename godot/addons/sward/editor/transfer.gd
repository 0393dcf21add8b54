@tool
extends MenuButton
## The menu that imports and exports world files.

enum Entry { IMPORT, EXPORT, RELOAD }

## The groups of a world's properties that a world file does not have.
const KEPT: Array[StringName] = [&"Drawing", &"Physics", &"Multiplayer"]

var world: SwardWorld
var _undo: EditorUndoRedoManager
var _dialog := EditorFileDialog.new()


func _init(undo: EditorUndoRedoManager) -> void:
	_undo = undo
	text = "World"
	get_popup().add_item("Import World File...", Entry.IMPORT)
	get_popup().add_item("Export World File...", Entry.EXPORT)
	get_popup().add_item("Read Everything Again", Entry.RELOAD)
	get_popup().id_pressed.connect(_choose)
	_dialog.add_filter("*.toml", "Sward world")
	_dialog.file_selected.connect(_use_file)
	add_child(_dialog)


## Imports a world file as one step of the editor's undo.
func import_file(path: String) -> void:
	var before := _stored_values()
	var old := world.get_children()
	var trial := SwardWorld.new()
	if trial.import_world_file(path) == OK:
		_undo.create_action("Sward: Import World File", 0, world)
		for key: StringName in before:
			_undo.add_do_property(world, key, trial.get(key))
			_undo.add_undo_property(world, key, before[key])
		for node: Node in old.filter(_is_shape):
			_undo.add_do_method(world, &"remove_child", node)
			_undo.add_undo_reference(node)
		for node: Node in trial.get_children():
			node.owner = null
			trial.remove_child(node)
			_undo.add_do_method(self, &"_attach", world, node, [node])
			_undo.add_do_reference(node)
			_undo.add_undo_method(world, &"remove_child", node)
		for node: Node in old.filter(_is_shape):
			var owned := [node] + node.find_children("*").filter(_is_saved_with.bind(node))
			_undo.add_undo_method(self, &"_attach", world, node, owned)
		_undo.commit_action()
	trial.free()


func _stored_values() -> Dictionary[StringName, Variant]:
	var values: Dictionary[StringName, Variant] = {}
	var group := &""
	for property: Dictionary in ClassDB.class_get_property_list(&"SwardWorld", true):
		var key: StringName = property.name
		if property.usage & PROPERTY_USAGE_GROUP:
			group = key
		elif property.usage & PROPERTY_USAGE_STORAGE and group not in KEPT and key != &"terrain":
			values[key] = world.get(key)
	return values


func _is_shape(node: Node) -> bool:
	var is_ours := node.get_class().begins_with("Sward")
	return is_ours and (node is Path3D or node is SwardSurface)


func _is_saved_with(node: Node, above: Node) -> bool:
	return node.owner == above.owner


func _attach(parent: Node, node: Node, owned: Array) -> void:
	parent.add_child(node, true)
	for own: Node in owned:
		own.owner = EditorInterface.get_edited_scene_root()


func _choose(entry: Entry) -> void:
	if entry == Entry.RELOAD:
		world.reload()
		return
	var modes := [EditorFileDialog.FILE_MODE_OPEN_FILE, EditorFileDialog.FILE_MODE_SAVE_FILE]
	_dialog.file_mode = modes[entry]
	_dialog.popup_file_dialog()


func _use_file(path: String) -> void:
	if _dialog.file_mode == EditorFileDialog.FILE_MODE_OPEN_FILE:
		import_file(path)
	elif world.export_world_file(path) == OK:
		EditorInterface.get_resource_filesystem().scan()
