//! Sward's plugin for Godot 4. Its manual is `docs/guides/godot.md`, and `cargo xtask godot` builds it
//! into `godot/addons/sward`.
//!
//! Each folder uses only those below it:
//!
//! | Folder | Job |
//! |---|---|
//! | `entry`, `node`, `editor`, `help` | `SwardWorld`, and what the editor needs |
//! | `play` | A running world: viewers, physics, navigation and multiplayer |
//! | `drawing` | Turns the draw layer's parts into MultiMeshes |
//! | `level` | Turns a scene into a world file, and back |
//! | `terrain` | Mirrors the heights of Godot's terrains |
//! | `scene` | The resources and nodes that describe a level |
//! | `keys` | Their properties, made from the world file's schema |
//! | `base` | Numbers, files, threads, and noticing changes |

mod base;
mod drawing;
mod editor;
mod entry;
mod help;
mod keys;
mod level;
mod node;
mod play;
mod scene;
mod terrain;
