//! Colors as the values of keys.

use super::field::{Field, KeyCheck};
use super::table::KeyType;
use super::value::KeyValue;
use crate::base::check::Check;

/// Reads a color that is written as `#rrggbb`, in either letter case.
pub fn parse_color(text: &str) -> Option<[u8; 3]> {
    let is_hex = |digits: &&str| digits.len() == 6 && digits.bytes().all(|b| b.is_ascii_hexdigit());
    let [_, red, green, blue] =
        u32::from_str_radix(text.strip_prefix('#').filter(is_hex)?, 16).ok()?.to_be_bytes();
    Some([red, green, blue])
}

/// Writes a color as `#rrggbb`.
pub fn format_color([red, green, blue]: [u8; 3]) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

impl Field for Vec<[u8; 3]> {
    fn blank() -> Self {
        Vec::new()
    }
    fn key_type(&self) -> KeyType {
        KeyType::Colors
    }
    fn to_value(&self) -> KeyValue {
        KeyValue::Texts(self.iter().copied().map(format_color).collect())
    }
    fn assign(&mut self, value: &KeyValue) {
        if let KeyValue::Texts(texts) = value {
            *self = texts.iter().filter_map(|text| parse_color(text)).collect();
        }
    }
    fn check_key(&self, KeyCheck { path, declared, .. }: &KeyCheck<'_>, check: &mut Check) {
        if self.is_empty() {
            check.error(path, format!("`{path}` must list at least one color"));
        }
        check.count(path, self.len(), declared.max_entries.unwrap_or(usize::MAX));
    }
}
