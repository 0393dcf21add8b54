//! Declares public enums whose variants a world file names by words.

macro_rules! choices {
    ($($(#[$doc:meta])* $name:ident { $($(#[$own:meta])* $variant:ident = $word:literal,)* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum $name { $($(#[$own])* $variant,)* }

        impl $name {
            /// Every variant, with its word in a world file.
            pub const ALL: &[(&str, Self)] = &[$(($word, Self::$variant)),*];

            /// Returns the word for this variant in a world file.
            pub fn word(self) -> &'static str {
                match self { $(Self::$variant => $word,)* }
            }
        }
    )*};
}

pub(crate) use choices;
