//! The macros that declare keys.

/// Declares a public struct whose fields are keys of the world file.
///
/// ```text
/// keys! {
///     /// The struct's own docs and attributes.
///     pub struct Fronts: Default as "what messages call its table" {
///         /// The field's docs, which are also the key's help, so they have no links.
///         pub size: f64 = 16.0 => meters([1.0, 200.0]),
///     }
/// }
/// ```
///
/// That one entry is the field, its default, its validation, its key in the reader and the schema,
/// and its control in an editor. The field's type must implement `Field`. Without `= default` it
/// starts as zero, false, empty or `None`. The calls after `=>` are methods of `Declaration`.
/// `: Default` also implements that trait. With `field: Type as View`, the key's value is a
/// [`KeyView`](super::KeyView), which can span several fields.
///
/// Three optional blocks may follow the struct, in this order:
///
/// - `other_fields { field: Type = default, }` has the fields that are not keys.
/// - `other_keys { "path" = field[0] => rules, }` has keys that are elements of an array field.
/// - `defaults_from(value)` gives the table the defaults of that value.
macro_rules! keys {
    (
        $(#[$meta:meta])*
        $struct_vis:vis struct $name:ident $(: $default_trait:ident)? $(as $title:literal)? {$(
            $(#[doc = $doc:literal])+
            pub $field:ident: $type:ty $(as $view:ty)? $(= $default:expr)?
                $(=> $($rule:ident $args:tt).+)?,
        )*}
        $(other_fields {$(
            $(#[$other_meta:meta])* $vis:vis $other:ident: $other_type:ty = $other_default:expr,
        )*})?
        $(other_keys {$(
            $(#[doc = $path_doc:literal])+
            $path:literal = $array:ident[$index:literal] => $($path_rule:ident $path_args:tt).+,
        )*})?
        $(defaults_from($example:expr))?
    ) => {
        $(#[$meta])*
        #[non_exhaustive]
        $struct_vis struct $name {
            $(
                $(#[doc = $doc])+
                $(#[doc = concat!(" Default: `", stringify!($default), "`.")])?
                pub $field: $type,
            )*
            $($($(#[$other_meta])* $vis $other: $other_type,)*)?
        }

        const _: () = {
            use $crate::rules::keys::{self, Declaration, Field, KeyTable, KeyValue, Keyed, KeyStruct};

            impl KeyStruct for $name {
                const TITLE: &str = concat!($($title)?);

                fn defaults() -> Self {
                    Self {
                        $($field: keys::keys!(@first $($default,)? Field::blank(),),)*
                        $($($other: $other_default,)*)?
                    }
                }

                keys::keys!(@visitors
                    $([$field] [$($view)?] Declaration::new(stringify!($field), concat!($($doc),+))
                        $($(.$rule $args)+)?;)*
                    $($([$array[$index]] [] Declaration::new($path, concat!($($path_doc),+))
                        $(.$path_rule $path_args)+;)*)?
                );
            }

            impl Keyed for $name {
                fn keys() -> &'static KeyTable {
                    static TABLE: std::sync::OnceLock<KeyTable> = std::sync::OnceLock::new();
                    TABLE.get_or_init(|| {
                        keys::describe(&keys::keys!(@first $($example,)? Self::defaults(),))
                    })
                }
                fn get(&self, path: &str) -> Result<KeyValue, $crate::Error> {
                    keys::get(self, path)
                }
                fn set(&mut self, path: &str, value: KeyValue) -> Result<(), $crate::Error> {
                    keys::set(self, path, value)
                }
            }

            $(impl $default_trait for $name {
                fn default() -> Self {
                    Self::defaults()
                }
            })?
        };
    };
    (@first $first:expr, $($rest:expr,)*) => { $first };
    (@visitors $([$($place:tt)+] $view:tt $declared:expr;)*) => {
        fn each_field(&self, mut visit: impl FnMut(&Declaration, &dyn Field)) {
            $(keys::keys!(@read self, visit, [$($place)+] $view $declared);)*
        }
        fn each_field_mut(&mut self, mut visit: impl FnMut(&Declaration, &mut dyn Field)) {
            $(keys::keys!(@write self, visit, [$($place)+] $view $declared);)*
        }
    };
    (@read $owner:ident, $visit:ident, [$($place:tt)+] [] $declared:expr) => {
        $visit(&const { $declared }, &$owner.$($place)+)
    };
    (@read $owner:ident, $visit:ident, $place:tt [$view:ty] $declared:expr) => {
        $visit(&const { $declared }, &<$view as keys::KeyView<Self>>::of($owner))
    };
    (@write $owner:ident, $visit:ident, [$($place:tt)+] [] $declared:expr) => {
        $visit(&const { $declared }, &mut $owner.$($place)+)
    };
    (@write $owner:ident, $visit:ident, $place:tt [$view:ty] $declared:expr) => {
        <$view as keys::KeyView<Self>>::change($owner, |view| $visit(&const { $declared }, view))
    };
}

/// Gives each variant of an enum its word in a world file, so that the enum can be a key's type.
macro_rules! words {
    ($name:ident { $($variant:ident = $word:literal),+ }) => {
        const _: () = {
            use $crate::rules::keys::{Field, KeyType, KeyValue};

            impl Field for $name {
                fn blank() -> Self {
                    [$(Self::$variant),+][0]
                }
                fn key_type(&self) -> KeyType {
                    KeyType::Word(&[$($word),+])
                }
                fn to_value(&self) -> KeyValue {
                    KeyValue::Text(match self { $(Self::$variant => $word),+ }.to_owned())
                }
                fn assign(&mut self, value: &KeyValue) {
                    $(if matches!(value, KeyValue::Text(text) if text.eq_ignore_ascii_case($word)) {
                        *self = Self::$variant;
                    })+
                }
            }
        };
    };
}

pub(crate) use {keys, words};
