//! Reads the pages of the manual, so that their code and their links can be tested.
//!
//! The pages are `README.md`, `CHANGELOG.md` and every `.md` file under `docs/`. A new page or a
//! new snippet needs no entry anywhere: `cargo test -p sward-manual` finds it.
//!
//! # Writing a snippet
//!
//! | Fence | What the tests do with it |
//! |---|---|
//! | `rust` | Compile it and run it. Unless it has its own `fn main`, it is the body of a function that may use `?`, after `use sward::*` |
//! | `c` | Compile it against `sward.h` with warnings as errors. `cargo xtask hosts` also runs it. Unless it has its own `main`, it is the body of a function. Lines that start with `#include`, and `static` functions that end with a `}` in the first column, are moved out of that body |
//! | `cpp` | The same against `sward.hpp`, but it needs its own `main` |
//! | `toml` | Load it as a world file, or as an edit script if it has `steps`. Without `format` it is a part of a world, and gets a flat ground and the built-in plants that it names. Any `.png`, `.glb` or `.csv` that it names exists. A part of a `Cargo.toml` is only parsed |
//! | `csharp` | Require `from`, below |
//! | `sh`, `text`, `json`, `wgsl`, `hlsl`, `glsl` | Nothing, unless it has `from` |
//!
//! A snippet runs in an empty folder that has [`docs/guides/world.toml`](SAMPLE_WORLD) as
//! `world.toml`. A function body can use these variables, and in C also `check(result)`:
//!
//! | Name | Is |
//! |---|---|
//! | `file` | That world file, loaded |
//! | `world` | A world that was started from it, and is settled |
//! | `player` | The id of its viewer, which is at the origin and has colliders within 30 m |
//! | `seconds` | The time of the next tick |
//!
//! An HTML comment just above the fence, which GitHub does not show, changes what is done:
//!
//! | Comment | Meaning |
//! |---|---|
//! | `<!-- given: CODE -->` | `CODE`, which may span lines, goes before the snippet. Use it for stand-ins for an engine's functions |
//! | `<!-- not run -->` | It is only compiled, or as TOML only parsed |
//! | `<!-- from: PATH -->` | It must be an excerpt of that file, such as an example that CI runs. `PATH` starts at the repository's root. Indentation may differ, and a line `// ...` or `# ...` stands for omitted lines |
//! | `<!-- file: PATH -->` | It is added to that file of the [tutorial's project](tutorial_steps) |

mod pages;
mod tutorial;

pub use pages::{Block, Handling, Page, ROOT, pages};
pub use tutorial::{Project, tutorial_steps};

/// The world file that the snippets of the guides run on.
pub const SAMPLE_WORLD: &str = include_str!("../../../docs/guides/world.toml");

/// The exit status of a snippet that draws, on a machine with no graphics driver.
pub const NO_DRIVER: u8 = 77;
