@tool
extends Node
## Runs the functions of some suites whose names start with `test_`. In the editor and in an
## exported game it is an autoload, and otherwise `main.gd` starts it.
##
## Its arguments are the path of the `sward` command, and then suites such as `play` or `play.dig`.

const Suite := preload("res://tests/suite.gd")


func _ready() -> void:
	if not OS.get_cmdline_user_args().is_empty():
		_run.call_deferred()


func _run() -> void:
	var arguments := OS.get_cmdline_user_args()
	var counts := {"passed": 0, "failed": 0}
	for wanted: String in arguments.slice(1):
		var script := load("res://tests/%s.gd" % wanted.get_slice(".", 0)) as GDScript
		if not script or not script.can_instantiate():
			get_tree().quit(1)
			return
		var part := wanted.get_slice(".", 1) if "." in wanted else "test_"
		var above := script.get_base_script().get_script_method_list()
		var inherited := above.map(func(own: Dictionary) -> String: return own.name)
		for method: Dictionary in script.get_script_method_list():
			var test: String = method.name
			if not test.begins_with("test_") or part not in test or test in inherited:
				continue
			var suite: Suite = script.new()
			suite.command = arguments[0]
			add_child(suite)
			var start := Time.get_ticks_msec()
			await suite.call(test)
			var verdict := "passed" if suite.checks > 0 and suite.failures == 0 else "failed"
			print("%s %s (%d ms)" % [verdict, test, Time.get_ticks_msec() - start])
			counts[verdict] += 1
			suite.free()
			get_tree().paused = false
	print("Tests: %d passed, %d failed." % [counts.passed, counts.failed])
	get_tree().quit(int(counts.failed > 0 or counts.passed == 0))
