//! Numbers as spreadsheets write them, with a point or a comma before the decimals.

/// Decides, once for a whole file, which mark starts the decimals.
#[derive(Clone, Copy)]
pub(super) struct Notation {
    mark: char,
    /// Whether some number could be read in no other way.
    is_proven: bool,
}

fn name_of(mark: char) -> &'static str {
    if mark == ',' { "comma" } else { "point" }
}

/// The mark in a number that has just one, unless it could as well group thousands, as in `1,234`.
fn decimal_mark(text: &str) -> Option<char> {
    let digits = text.trim_start_matches(['-', '+', '\u{2212}']);
    let (whole, decimals) = digits.split_once(['.', ','])?;
    let could_group =
        (1..=3).contains(&whole.len()) && !whole.starts_with('0') && decimals.len() == 3;
    let is_number = format!("{whole}.{decimals}").parse::<f64>().is_ok();
    digits[whole.len()..].chars().next().filter(|_| is_number && !could_group)
}

impl Notation {
    /// What goes with a delimiter, until a number says otherwise.
    pub(super) fn usual(delimiter: u8) -> Self {
        Self { mark: if delimiter == b';' { ',' } else { '.' }, is_proven: false }
    }

    /// What a number proves, if anything.
    pub(super) fn shown_by(text: &str) -> Option<Self> {
        decimal_mark(text).map(|mark| Self { mark, is_proven: true })
    }

    /// The error completes a sentence that quotes the text.
    pub(super) fn read(self, text: &str) -> Result<f64, String> {
        let other = if self.mark == ',' { '.' } else { ',' };
        let parsed = text.parse().ok().filter(|_| self.mark == '.').or_else(|| {
            text.replace('\u{2212}', "-").replace([self.mark, other], ".").parse::<f64>().ok()
        });
        let (own, its) = (name_of(self.mark), name_of(other));
        match parsed.filter(|number| number.is_finite()) {
            Some(number) if !text.contains(other) => Ok(number),
            Some(_) if self.is_proven => Err(format!(
                "but this file's decimals start with a {own}; write all numbers alike, and with \
                 no thousands separator"
            )),
            Some(_) => Err(format!(
                "and its {its} may start the decimals or group the thousands; write decimals with \
                 a {own}, and no thousands separator"
            )),
            None => Err("which is not a finite number with no unit or thousands separator".into()),
        }
    }
}
