//! Names for what an edit creates.

use crate::Level;

/// Returns `stem`, or else the first of `stem-2`, `stem-3` and so on that is not taken.
pub fn unused(stem: &str, is_taken: impl Fn(&str) -> bool) -> String {
    // There must be room for a number within the limit on names.
    let stem = &stem[..stem.floor_char_boundary(sward::limits::NAME_BYTES - 24)];
    let mut names = [stem.to_owned()].into_iter().chain((2..).map(|n: u64| format!("{stem}-{n}")));
    names.find(|name| !is_taken(name)).expect("the names never end")
}

impl Level {
    /// A name that no layer, placed group or row has.
    pub(super) fn unused_name(&self, stem: &str) -> String {
        let others = ["placed", "rows"].map(|list| self.document.names(list)).concat();
        unused(stem, |name| others.contains(&name) || self.file.rules.layer_named(name).is_some())
    }

    /// A name for a new file, relative to the world file, which is none of `planned` either. Whatever
    /// could mean something to a file system is left out of `stem`.
    pub(crate) fn unused_file(
        &self,
        [folder, stem, extension]: [&str; 3],
        planned: &[(std::path::PathBuf, Vec<u8>)],
    ) -> String {
        let safe =
            |letter: char| if letter.is_alphanumeric() || letter == '_' { letter } else { '-' };
        let stem: String = stem.chars().take(48).map(safe).collect();
        let stem =
            Some(stem.trim_start_matches('-')).filter(|stem| !stem.is_empty()).unwrap_or("new");
        let name = |stem: &str| format!("{folder}{stem}.{extension}");
        let is_taken = |stem: &str| {
            let path = self.store.address(&self.path_of(&name(stem)));
            // Some file systems ignore the case of letters.
            let is_alike = |other: &std::path::Path| {
                other.to_string_lossy().to_lowercase() == path.to_string_lossy().to_lowercase()
            };
            // A level is also opened on other systems than the one that it was made on.
            sward_io::is_device_name(stem)
                || self.store.is_taken(&path)
                || planned.iter().any(|(other, _)| is_alike(other))
        };
        name(&unused(stem, is_taken))
    }
}
