//! Registers a class's properties with Godot, so that scripts, scenes and the editor's help know them.

use godot::meta::ClassId;
use godot::obj::{Bounds, bounds};
use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyHintInfo, PropertyInfo, PropertyUsageFlags};
use godot::sys;

use super::key::{Key, Kind};
use super::values::Values;
use super::variants::type_of;

/// A class whose properties are [`Values`].
pub(crate) trait Keyed: GodotClass + Bounds<Declarer = bounds::DeclUser> {
    fn keys() -> &'static [Key];
    fn values(&self) -> &Values;
    fn values_mut(&mut self) -> &mut Values;
}

/// Implements [`Keyed`] for a struct with the field `values`.
macro_rules! keyed {
    ($class:ident, $keys:expr) => {
        // GDScript takes a property's type from its getter.
        $crate::keys::keyed! {
            $class: _get_key Variant, _get_bool bool, _get_int i64, _get_float f64, _get_string GString,
            _get_vector2 Vector2, _get_array AnyArray, _get_dictionary AnyDictionary,
            _get_packed_float64_array PackedFloat64Array, _get_packed_string_array PackedStringArray,
            _get_packed_color_array PackedColorArray, _get_packed_vector2_array PackedVector2Array
        }

        impl $crate::keys::Keyed for $class {
            fn keys() -> &'static [$crate::keys::Key] {
                static KEYS: std::sync::OnceLock<Vec<$crate::keys::Key>> = std::sync::OnceLock::new();
                KEYS.get_or_init(|| $keys)
            }

            fn values(&self) -> &$crate::keys::Values {
                &self.values
            }

            fn values_mut(&mut self) -> &mut $crate::keys::Values {
                &mut self.values
            }
        }
    };
    ($class:ident: $($getter:ident $kind:ident),*) => {
        #[godot_api(secondary)]
        impl $class {
            $(
                #[func]
                fn $getter(&self, index: u32) -> $kind {
                    self.values.at(index as usize).to()
                }
            )*
        }
    };
}
pub(crate) use keyed;

pub(crate) struct Class {
    pub(crate) id: ClassId,
    pub(crate) keys: &'static [Key],
}

fn info_of(key: &Key) -> PropertyInfo {
    let (hint, text, class) = match key.kind {
        Kind::Resource(classes) => (PropertyHint::RESOURCE_TYPE, classes.to_owned(), "Resource"),
        Kind::Node(class) => (PropertyHint::NODE_TYPE, class.to_owned(), class),
        Kind::Resources(classes) => {
            let (object, resource) = (VariantType::OBJECT.ord(), PropertyHint::RESOURCE_TYPE.ord());
            (PropertyHint::TYPE_STRING, format!("{object}/{resource}:{classes}"), "")
        }
        Kind::Distances => {
            let [layer, meters] = [VariantType::STRING, VariantType::FLOAT].map(|own| own.ord());
            (PropertyHint::TYPE_STRING, format!("{layer}:;{meters}:"), "")
        }
        _ => (key.hint.0, key.hint.1.clone(), ""),
    };
    let usage = match key {
        Key { is_hidden: true, .. } => PropertyUsageFlags::STORAGE,
        Key { kind: Kind::Any, .. } => {
            PropertyUsageFlags::DEFAULT | PropertyUsageFlags::NIL_IS_VARIANT
        }
        _ if key.is_optional() => PropertyUsageFlags::DEFAULT | PropertyUsageFlags::CHECKABLE,
        _ => PropertyUsageFlags::DEFAULT,
    };
    PropertyInfo {
        variant_type: type_of(&key.kind),
        class_name: class.into(),
        property_name: (&key.name).into(),
        hint_info: PropertyHintInfo { hint, hint_string: (&text).into() },
        usage,
    }
}

fn getter_of(key: &Key) -> String {
    match type_of(&key.kind) {
        own if key.is_optional() || [VariantType::NIL, VariantType::OBJECT].contains(&own) => {
            "_get_key".into()
        }
        own => format!("_get_{}", own.as_str().to_lowercase()),
    }
}

impl Class {
    pub(crate) fn of<T: Keyed>() -> Self {
        Self { id: T::class_id(), keys: T::keys() }
    }

    /// The class must have the method `_set_key(index, value)`.
    #[allow(unsafe_code)]
    pub(crate) fn register(&self) {
        let [class, setter] = [&*self.id.to_string(), "_set_key"].map(StringName::from);
        let (mut group, mut subgroup) = ("", "");
        for (index, key) in self.keys.iter().enumerate() {
            let own = Some(format!("{}_", key.group.to_lowercase().replace(' ', "_")));
            let is_all = |start: &String| {
                self.keys.iter().all(|it| it.group != key.group || it.name.starts_with(start))
            };
            let start = own.filter(is_all).unwrap_or_default();
            let title = GString::from(key.subgroup.strip_prefix(&start).unwrap_or(&key.subgroup))
                .capitalize();
            let [group_title, group_start, subgroup_start] =
                [key.group, &start, &key.subgroup].map(GString::from);
            let (is_new_group, info) =
                (std::mem::replace(&mut group, key.group) != key.group, info_of(key));
            let getter = StringName::from(&getter_of(key));
            let is_new_subgroup = std::mem::replace(&mut subgroup, &key.subgroup) != key.subgroup;
            // SAFETY: the `godot` crate registers only the properties that it knows when it is compiled.
            // This runs on the main thread after it has registered the class, and Godot copies the texts.
            unsafe {
                let (library, class) = (sys::get_library(), class.string_sys());
                if is_new_group {
                    let add = sys::interface_fn!(classdb_register_extension_class_property_group);
                    add(library, class, group_title.string_sys(), group_start.string_sys());
                }
                if is_new_subgroup && !title.is_empty() {
                    let add =
                        sys::interface_fn!(classdb_register_extension_class_property_subgroup);
                    add(library, class, title.string_sys(), subgroup_start.string_sys());
                }
                let add = sys::interface_fn!(classdb_register_extension_class_property_indexed);
                add(
                    library,
                    class,
                    &info.property_sys(),
                    setter.string_sys(),
                    getter.string_sys(),
                    index as i64,
                );
            }
        }
    }
}
