//! Suggests what a misspelled word was meant to be.

/// Normalizes a word: lower case, `_` for a hyphen or a space, and no other punctuation.
fn plain(word: &str) -> String {
    let letters = word.trim().chars().take(64).flat_map(char::to_lowercase);
    let letters = letters.map(|letter| if matches!(letter, '-' | ' ') { '_' } else { letter });
    letters.filter(|letter| letter.is_alphanumeric() || *letter == '_').collect()
}

/// Measures how different two normalized words are, from 0 up. It returns `None` if one is not a
/// plausible slip for the other.
fn distance(word: &str, candidate: &str) -> Option<f64> {
    let [own, other] = [word, candidate].map(|text| text.chars().count());
    let (shorter, longer) = (own.min(other), own.max(other));
    let slips = strsim::damerau_levenshtein(word, candidate);
    let is_part_of = |part: &str, whole: &str| shorter > 2 && whole.split('_').any(|p| p == part);
    let stem = word.chars().zip(candidate.chars()).take_while(|(a, b)| a == b).count();
    let rank = if slips == 0 {
        0.0
    } else if is_part_of(word, candidate) {
        // `tilt` is more likely `max_tilt` than `tint`.
        1.0
    } else if 3 * slips <= longer {
        2.0
    } else if is_part_of(candidate, word) {
        // `min_slope` for `slope`.
        3.0
    } else if stem > 3 && 3 * stem >= 2 * shorter {
        // `rotation` for `rotate`.
        4.0
    } else {
        return None;
    };
    Some(rank + 1.0 - strsim::jaro_winkler(word, candidate) + slips as f64 / longer.max(1) as f64)
}

/// Returns the candidate that is most like a word, if any is near it.
pub(crate) fn nearest<'a>(
    word: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let word = plain(word);
    let near = candidates.into_iter().filter_map(|one| Some((distance(&word, &plain(one))?, one)));
    near.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, candidate)| candidate)
}

/// Returns the end of a message that suggests the nearest name, or nothing if none is near.
pub fn did_you_mean<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    nearest(name, known).map_or(String::new(), |hint| format!("; did you mean {hint:?}?"))
}
