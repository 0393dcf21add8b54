//! Adds the keys by which layers read their paint.

use sward_io::WorldFile;
use toml::Table;

use super::draft::{Draft, Entry};
use crate::base::{Result, first_error};

/// Makes each painted layer read its paint, as the level editor does.
pub(super) fn with_paint(
    draft: &Draft,
    (mut file, mut text): (WorldFile, String),
    parse: impl Fn(&str) -> std::result::Result<WorldFile, sward_io::Error>,
) -> Result<(WorldFile, String)> {
    for paint in &draft.paints {
        let (rules, layer) = (&file.rules, &file.rules.layers[paint.layer]);
        let is_taken = |name: &str| rules.layer_named(name).is_some() || rules.row(name).is_some();
        let twin = paint
            .is_painted_in
            .then(|| sward_edit::unused_name(&format!("{}-painted", layer.key()), is_taken));
        text = sward_edit::painted_text(&text, rules, paint.layer, &paint.mask, twin.as_deref())?;
        // Where the layer is painted in, its twin would fill the gap that a removal leaves.
        let (gap, spacing) = (
            sward_edit::twin_gap(layer),
            rules.mask(&paint.mask).map_or(1.0, |mask| mask.spacing[0]),
        );
        for &[x, z] in
            paint.removed.iter().filter(|&&at| paint.now.is_painted_in_near(at, gap, spacing))
        {
            let keys = [
                ("circle".into(), vec![x, z, gap].into()),
                ("layers".into(), Vec::from_iter(twin.clone()).into()),
            ];
            text += &Entry::new("keep_out", "", Table::from_iter(keys)).text()?;
        }
        file = parse(&text)
            .map_err(|error| format!("Layer {:?}: {}", layer.name, first_error(&error).message))?;
    }
    Ok((file, text))
}
