@tool
extends EditorExportPlugin
## Puts the files that Sward reads by itself into an exported game. Godot would leave out a world
## file or a heightmap that it does not know, and replace a CSV, a PNG or a glTF by what it imports.

const ADDON := "res://addons/sward/"

var _added: Dictionary[String, bool] = {}


func _get_name() -> String:
	return "Sward"


func _export_begin(_features: PackedStringArray, _debug: bool, _path: String, _flags: int) -> void:
	_added.clear()
	_add_world_files("res://")
	# No scene depends on the shaders, so an export of selected scenes would lack them.
	for folder: String in [ADDON, ADDON + "shaders/"]:
		for file: String in DirAccess.get_files_at(folder):
			if file.get_extension() == "gdshaderinc":
				_add(folder + file)


func _export_file(path: String, type: String, _features: PackedStringArray) -> void:
	if path.begins_with(ADDON + "editor/") or (path.begins_with(ADDON) and _added.has(path)):
		skip()
	if type != "PackedScene" or path.get_extension() not in ["tscn", "scn"]:
		return
	var scene := load(path) as PackedScene
	if scene == null or not _has_world(scene.get_state()):
		return
	var root := scene.instantiate()
	for node: Node in [root] + root.find_children("*", "SwardWorld", true, false):
		if node is SwardWorld:
			var world := node as SwardWorld
			_add_sources(world)
			if world.get_last_error():
				_report("%s: %s" % [path, world.get_last_error()])
	root.free()


func _has_world(state: SceneState) -> bool:
	for index: int in state.get_node_count():
		var inner := state.get_node_instance(index)
		if state.get_node_type(index) == &"SwardWorld" or (inner and _has_world(inner.get_state())):
			return true
	return false


## A script may set any of them as its `world_file`. A TOML file that is no world has no sources.
func _add_world_files(folder: String) -> void:
	if FileAccess.file_exists(folder.path_join(".gdignore")):
		return
	for file: String in DirAccess.get_files_at(folder):
		if file.get_extension().to_lower() == "toml":
			var world := SwardWorld.new()
			world.world_file = folder.path_join(file)
			_add_sources(world)
			world.free()
	for inner: String in DirAccess.get_directories_at(folder):
		_add_world_files(folder.path_join(inner))


func _add_sources(world: SwardWorld) -> void:
	for path: String in world.get_source_files():
		if not path.begins_with("res://"):
			_report("%s is outside the project, so the exported game will lack it." % path)
		else:
			_add(path)


func _add(path: String) -> void:
	if not _added.has(path):
		_added[path] = true
		add_file(path, FileAccess.get_file_as_bytes(path), false)


func _report(text: String) -> void:
	get_export_platform().add_message(EditorExportPlatform.EXPORT_MESSAGE_ERROR, "Sward", text)
