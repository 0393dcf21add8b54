//! What must hold for any bytes that Sward's readers are given. The tests try seeded changes of
//! each target's samples, and `cargo xtask fuzz` links the same targets to libFuzzer.

mod editing;
mod files;
mod images;
mod libfuzzer;
mod models;
mod sealed;

/// One reader.
pub struct Target {
    /// As `cargo xtask fuzz` calls it.
    pub name: &'static str,
    /// Inputs that it accepts.
    pub samples: fn() -> Vec<Vec<u8>>,
    /// Says whether it accepts an input, and panics if anything is wrong.
    pub accepts: fn(&[u8]) -> bool,
}

/// All but the C calls, which are in `sward-c`'s tests.
pub const TARGETS: [Target; 11] = [
    Target { name: "save", samples: sealed::saves, accepts: sealed::load },
    Target { name: "delta", samples: sealed::deltas, accepts: sealed::apply },
    Target { name: "unreal", samples: files::tables, accepts: files::import },
    Target { name: "asc", samples: files::grids, accepts: files::read_grid },
    Target { name: "raw", samples: files::raws, accepts: files::read_raw },
    Target { name: "placed", samples: files::placed_lists, accepts: files::read_placed },
    Target { name: "world", samples: files::worlds, accepts: files::read_world },
    Target { name: "gltf", samples: models::samples, accepts: models::read },
    Target { name: "image", samples: images::samples, accepts: images::read },
    Target { name: "script", samples: editing::scripts, accepts: editing::play_script },
    Target { name: "editor", samples: files::worlds, accepts: editing::edit },
];
