//! Numbers as spreadsheets write them, with a point or a comma before the decimals.

/// Decides, once for a whole file, which mark starts the decimals.
#[derive(Clone, Copy)]
pub(super) struct Notation {
    mark: char,
    /// Whether some number could be read in no other way.
    is_proven: bool,
}

const SIGNS: [char; 3] = ['-', '+', '\u{2212}'];

fn name_of(mark: char) -> &'static str {
    if mark == ',' { "comma" } else { "point" }
}

fn other_than(mark: char) -> char {
    if mark == ',' { '.' } else { ',' }
}

/// Whether these are digits in thousands, such as `1,234`, with any marks between them.
fn is_grouped(digits: &str, is_mark: impl Fn(char) -> bool) -> bool {
    let mut groups = digits.split(is_mark);
    let first = groups.next().unwrap_or_default();
    let starts_well = (1..=3).contains(&first.len()) && !first.starts_with('0');
    starts_well && first.len() < digits.len() && groups.all(|group| group.len() == 3)
}

impl Notation {
    /// What goes with a delimiter, until a number says otherwise.
    pub(super) fn usual(delimiter: u8) -> Self {
        Self { mark: if delimiter == b';' { ',' } else { '.' }, is_proven: false }
    }

    /// What a number proves, if anything. `1,234` proves nothing.
    pub(super) fn shown_by(text: &str) -> Option<Self> {
        let mark = text.chars().rfind(|letter| matches!(letter, '.' | ','))?;
        let notation = Self { mark, is_proven: true };
        let could_group = is_grouped(text.trim_start_matches(SIGNS), |letter| letter == mark);
        (!could_group && notation.read(text).is_ok()).then_some(notation)
    }

    /// The error completes a sentence that quotes the text.
    pub(super) fn read(self, text: &str) -> Result<f64, String> {
        let finite = |text: &str| text.parse::<f64>().ok().filter(|number| number.is_finite());
        if let Some(number) = finite(text).filter(|_| self.mark == '.') {
            return Ok(number);
        }
        let (other, unsigned) = (other_than(self.mark), text.trim_start_matches(SIGNS));
        // The other mark counts as grouping only where decimals follow.
        let whole = unsigned.split(self.mark).next().unwrap_or_default();
        let is_separator = |letter: char| {
            letter.is_whitespace() || letter == '\'' || (letter == other && whole != unsigned)
        };
        let mut plain = text.replace('\u{2212}', "-");
        if is_grouped(whole, is_separator) {
            plain = plain.replacen(whole, &whole.replace(is_separator, ""), 1);
        }
        let (own, its) = (name_of(self.mark), name_of(other));
        match finite(&plain.replace(',', ".")) {
            Some(number) if !plain.contains(other) => Ok(number),
            Some(_) if self.is_proven => Err(format!(
                "but this file's decimals start with a {own}; write all numbers alike, and with \
                 no thousands separator"
            )),
            Some(_) => Err(format!(
                "and its {its} may start the decimals or group the thousands; write decimals with \
                 a {own}, and no thousands separator"
            )),
            None => Err("but must be a finite number, with no unit".to_owned()),
        }
    }
}
