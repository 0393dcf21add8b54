@tool
extends HBoxContainer
## The bar above the 3D view, while a SwardWorld is selected.

enum Tool { SELECT, PAINT_IN, PAINT_OUT, ERASE, PLACE, REMOVE, WHY }

const Transfer := preload("res://addons/sward/editor/transfer.gd")
const TOOLS: Array[Array] = [
	["Select", "Put the brush away, and select nodes as usual."],
	["Paint In", "Drag to make the layer grow, whatever its rules about the land say."],
	["Paint Out", "Drag to clear the layer."],
	["Erase", "Drag to take the paint away, so that the rules decide again."],
	["Place", "Click to add one instance of the mesh."],
	["Remove", "Click a plant to take it out. Aim at a tree's trunk."],
	["Why?", "Click the ground to see why each layer does or does not grow there."],
]
const ALL_LAYERS := "All layers"

var world: SwardWorld
var tool := Tool.SELECT
var targets := OptionButton.new()
var radius := SpinBox.new()
var answer := AcceptDialog.new()
var transfer: Transfer
var _buttons := ButtonGroup.new()


func _init(undo: EditorUndoRedoManager) -> void:
	for index: int in TOOLS.size():
		var button := Button.new()
		button.text = TOOLS[index][0]
		button.tooltip_text = TOOLS[index][1]
		button.theme_type_variation = &"FlatButton"
		button.toggle_mode = true
		button.button_group = _buttons
		button.pressed.connect(choose.bind(index))
		add_child(button)
	targets.fit_to_longest_item = false
	targets.get_popup().about_to_popup.connect(_list_targets)
	radius.min_value = 0.5
	radius.max_value = 200.0
	radius.step = 0.5
	radius.value = 8.0
	radius.suffix = "m"
	radius.tooltip_text = "The brush's radius. The keys [ and ] change it too."
	answer.title = "What grows here"
	transfer = Transfer.new(undo)
	for child: Node in [targets, radius, transfer, answer]:
		add_child(child)


func show_world(edited: SwardWorld) -> void:
	world = edited
	transfer.world = edited
	visible = edited != null
	choose(tool if visible else Tool.SELECT)


func choose(chosen: Tool) -> void:
	tool = chosen
	_buttons.get_buttons()[tool].button_pressed = true
	radius.visible = is_painting()
	targets.visible = is_painting() or tool == Tool.PLACE
	_list_targets()
	# A world file is edited in its own text, or with the `sward` command.
	var has_file := is_instance_valid(world) and not world.world_file.is_empty()
	for index: int in range(Tool.PAINT_IN, Tool.WHY):
		_buttons.get_buttons()[index].disabled = has_file


func is_painting() -> bool:
	return tool in [Tool.PAINT_IN, Tool.PAINT_OUT, Tool.ERASE]


## The names of the layers that a brush paints, or that of the mesh to place.
func chosen_names() -> PackedStringArray:
	if targets.selected < 0:
		return []
	if targets.get_item_metadata(targets.selected) == ALL_LAYERS:
		return world.get_layer_names()
	return [targets.text]


func _list_targets() -> void:
	var before := targets.text
	targets.clear()
	if not targets.visible or not is_instance_valid(world):
		return
	if tool in [Tool.PAINT_OUT, Tool.ERASE]:
		targets.add_item(ALL_LAYERS)
		targets.set_item_metadata(0, ALL_LAYERS)
	for own: String in world.get_mesh_names() if tool == Tool.PLACE else world.get_layer_names():
		targets.add_item(own)
		if own == before:
			targets.select(targets.item_count - 1)
