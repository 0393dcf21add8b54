//! The names that people and programs give to units of length.

use super::epsg;
use crate::heightmap::geography::{FOOT, US_FOOT};

/// The meters in a unit with one of the names that count as [plain](super::Plain).
pub(super) fn meters_in_plain(name: &str) -> Option<f64> {
    match name.to_ascii_lowercase().as_str() {
        "m" | "metre" | "meter" | "metres" | "meters" => Some(1.0),
        "ft" | "foot" | "feet" => Some(FOOT),
        "us survey foot" | "us-ft" | "ftus" | "foot_us" => Some(US_FOOT),
        "dm" => Some(0.1),
        "cm" => Some(0.01),
        "mm" => Some(0.001),
        _ => None,
    }
}

/// One spelling for "US Survey Feet" and "us_survey_foot".
fn spelled(name: &str) -> String {
    let letters = name.to_ascii_lowercase().replace(|c: char| !c.is_ascii_alphanumeric(), "");
    let letters = letters.replace("meter", "metre").replace("feet", "foot");
    letters.strip_suffix('s').filter(|rest| rest.len() > 3).unwrap_or(&letters).to_owned()
}

pub(super) fn meters_in(name: &str) -> Option<f64> {
    let own = spelled(name);
    meters_in_plain(name).or_else(|| match own.as_str() {
        "m" | "masl" | "mamsl" => Some(1.0),
        "ft" | "internationalfoot" | "intlfoot" | "footintl" | "footinternational" => Some(FOOT),
        "usft" | "ftus" | "usfoot" | "footu" | "surveyfoot" | "surveyft" => Some(US_FOOT),
        "decimetre" => Some(0.1),
        "km" => Some(1000.0),
        "in" | "inch" | "inche" => Some(0.0254),
        "yd" => Some(0.9144),
        "mi" | "mile" => Some(1609.344),
        "fath" => Some(1.8288),
        _ => epsg::meters(epsg::lengths().find(|(_, known)| spelled(known) == own)?.0),
    })
}
