//! What the plugin's nodes have in common.

use godot::classes::notify::Node3DNotification as Notice;
use godot::prelude::*;

/// Declares a node with keys. `$announce` is called when one changes, `$notice` gets the node and its notifications, and `$is_shown` says
/// whether a key is of use, given the others.
macro_rules! node {
    ($class:ident: $base:ident, $interface:ident, $keys:expr, $announce:expr, $notice:expr, $is_shown:expr) => {
        #[derive(GodotClass)]
        #[class(tool, base = $base)]
        pub(crate) struct $class {
            values: $crate::keys::Values,
            warnings: PackedStringArray,
            base: Base<$base>,
        }

        $crate::keys::keyed!($class, $keys);

        #[godot_api]
        impl $interface for $class {
            fn init(base: Base<$base>) -> Self {
                let mut values = $crate::keys::Values::new(<Self as $crate::keys::Keyed>::keys());
                values.announce = $announce;
                Self { values, warnings: PackedStringArray::new(), base }
            }

            fn on_notification(&mut self, what: godot::classes::notify::Node3DNotification) {
                if $crate::scene::nodes::is_about_its_place(what) {
                    $notice(self.base_mut().upcast_mut::<Node3D>(), what);
                }
            }

            fn on_validate_property(&self, property: &mut godot::register::info::PropertyInfo) {
                self.values.describe(property, |key| $is_shown(&self.values, &*key.name));
            }

            fn get_configuration_warnings(&self) -> PackedStringArray {
                $crate::scene::nodes::warnings_of(&self.base().clone().upcast(), &self.warnings)
            }
        }

        #[godot_api]
        impl $class {
            #[func]
            fn _set_key(&mut self, index: u32, value: Variant) {
                self.values.set_at(index as usize, value);
                self.values.wrap_entries(index as usize, $crate::scene::meshes::wrapped);
                let key = <Self as $crate::keys::Keyed>::keys().get(index as usize);
                if key.is_some_and(|key| key.name == "shape") {
                    self.base_mut().notify_property_list_changed();
                }
                self.base_mut().update_gizmos();
            }

            #[func]
            fn _get_warnings(&self) -> PackedStringArray {
                self.warnings.clone()
            }

            #[func]
            fn _set_warnings(&mut self, warnings: PackedStringArray) {
                if std::mem::replace(&mut self.warnings, warnings) != self.warnings {
                    self.base_mut().update_configuration_warnings();
                }
            }
        }
    };
}
pub(super) use node;

pub(super) fn is_about_its_place(what: Notice) -> bool {
    use Notice as N;
    [N::ENTER_TREE, N::EXIT_TREE, N::PARENTED, N::UNPARENTED, N::PATH_RENAMED, N::TRANSFORM_CHANGED]
        .contains(&what)
}

pub(super) fn warnings_of(node: &Gd<Node>, found: &PackedStringArray) -> PackedStringArray {
    let mut all = found.clone();
    let mut above = std::iter::successors(node.get_parent(), |node| node.get_parent());
    if !node.is_in_group(HELPERS) && !above.any(|node| node.is_class("SwardWorld")) {
        all.push("It has no effect here. Put it under a SwardWorld.");
    }
    all
}

/// The group of the nodes that act on every world in their scene.
pub(crate) const HELPERS: &str = "_sward_helpers";

/// Shows what a world has found wrong with one of the plugin's nodes.
pub(crate) fn show_warnings(node: InstanceId, warnings: &PackedStringArray) {
    if let Some(mut node) =
        Gd::<Node>::try_from_instance_id(node).ok().filter(|it| it.has_method("_set_warnings"))
    {
        node.call("_set_warnings", &[warnings.to_variant()]);
    }
}
