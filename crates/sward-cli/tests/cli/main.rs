//! The command, run as a user runs it.

mod bake;
mod derive;
mod exports;
mod failures;
mod files_in;
mod init_and_check;
mod limits;
mod map;
#[cfg(feature = "graphics")]
mod pictures;
mod playing;
mod replay;
mod rows;
mod surfaces;
mod tiles;
mod tints;
#[cfg(all(feature = "graphics", target_os = "linux"))]
mod viewer;
mod wind;
#[cfg(windows)]
mod windows;

use std::process::Command;

use serde_json::Value;

const WORLD: &str = r#"format = 1
seed = 5
[ground]
flat = 2
[meshes.tuft]
size = [0.3, 0.4, 0.3]
[meshes.'oak, "old"']
size = [4, 9, 4]
[[layers]]
name = "wood"
spacing = 6
radius = 12
meshes = [{ mesh = 'oak, "old"', weight = 3 }, { mesh = "tuft", weight = 1 }]
[[layers]]
name = "lawn"
pattern = "square"
spacing = 0.7
radius = 60
density = 0.5
meshes = [{ mesh = "tuft" }]
"#;

/// A folder of its own, with `world.toml` in it.
struct Folder(tempfile::TempDir);

struct Run {
    status: i32,
    stdout: String,
    stderr: String,
}

impl Folder {
    fn with(world: &str) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("world.toml", world);
        folder
    }

    fn write(&self, name: &str, contents: &str) {
        std::fs::write(self.0.path().join(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.0.path().join(name)).unwrap()
    }

    fn names(&self) -> Vec<String> {
        let entries = std::fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<_> =
            entries.map(|e| e.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    fn execute(&self, command: &mut Command) -> Run {
        let output = command.current_dir(self.0.path()).output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Run { status: output.status.code().unwrap_or(-1), stdout, stderr }
    }

    fn run(&self, args: &str) -> Run {
        self.execute(Command::new(env!("CARGO_BIN_EXE_sward")).args(args.split_whitespace()))
    }

    /// Runs a script in which `$0` is the command.
    #[cfg(target_os = "linux")]
    fn shell(&self, script: &str) -> Run {
        self.execute(Command::new("bash").args(["-c", script, env!("CARGO_BIN_EXE_sward")]))
    }

    /// Runs a command that must succeed in silence, and gives its JSON.
    fn json(&self, args: &str) -> Value {
        let run = self.run(&format!("{args} --json"));
        assert_eq!((run.status, run.stderr.as_str()), (0, ""));
        serde_json::from_str(&run.stdout).unwrap()
    }
}
