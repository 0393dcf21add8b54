//! The editor's plugin. Godot starts one that an extension has by itself, so that there is nothing to
//! enable. Its panels and gizmos are the scripts in the addon's `editor` folder.

use godot::classes::{Camera3D, EditorPlugin, GDScript, IEditorPlugin, InputEvent};
use godot::prelude::*;

const SCRIPT: &str = "res://addons/sward/editor/tools.gd";

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorPlugin)]
struct SwardEditorPlugin {
    tools: Option<Gd<Node>>,
    base: Base<EditorPlugin>,
}

impl SwardEditorPlugin {
    fn forward(&mut self, method: &str, arguments: &[Variant]) -> Option<Variant> {
        let (mut tools, _guard) = (self.tools.clone()?, self.base_mut());
        tools.try_call(method, arguments).ok()
    }
}

#[godot_api]
impl IEditorPlugin for SwardEditorPlugin {
    fn enter_tree(&mut self) {
        self.tools = try_load::<GDScript>(SCRIPT)
            .ok()
            .and_then(|mut script| script.instantiate(&[]).try_to().ok());
        self.tools.clone().iter().for_each(|tools| self.base_mut().add_child(tools));
    }

    fn exit_tree(&mut self) {
        self.tools.take().iter_mut().for_each(|tools| tools.queue_free());
    }

    fn get_plugin_name(&self) -> GString {
        "Sward".into()
    }

    fn handles(&self, object: Gd<Object>) -> bool {
        object.is_class("SwardWorld")
    }

    fn edit(&mut self, object: Option<Gd<Object>>) {
        self.forward("edit", vslice![object]);
    }

    fn forward_3d_gui_input(
        &mut self,
        camera: Option<Gd<Camera3D>>,
        event: Option<Gd<InputEvent>>,
    ) -> i32 {
        self.forward("take_input", vslice![camera, event])
            .is_some_and(|is_taken| is_taken.booleanize())
            .into()
    }
}
