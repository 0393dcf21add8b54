//! `SwardWorld`. What its methods do is in `help.txt`, which is also their help in the editor.

mod editing;
mod playing;
mod queries;
mod saving;
mod world;

pub(crate) use world::SwardWorld;
