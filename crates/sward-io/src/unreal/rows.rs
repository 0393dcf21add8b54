//! A layer's row and a mesh's row, as the keys of a world file.

use sward::Severity;

use super::fields::{Field, Fields, Place};
use super::{NormalBounds, TileSize, UnrealDef};
use crate::document::spelling::{number, numbers, quoted};

/// Lines of a world file, each with the field that it comes from.
pub(super) type Lines<'a> = Vec<(String, Place<'a>)>;

/// Without what 32-bit floats and the change of units leave in the last digits.
fn tidy(value: f64) -> f64 {
    format!("{value:.6e}").parse().unwrap_or(value)
}

pub(super) fn range(ends: [f64; 2]) -> String {
    numbers(ends.map(tidy))
}

/// Spells a range that the tables give in centimeters.
fn range_in_meters(ends: [f64; 2]) -> String {
    range(ends.map(|centimeters| centimeters / 100.0))
}

fn inline(keys: impl IntoIterator<Item = (&'static str, Option<String>)>) -> Option<String> {
    let pairs = keys.into_iter().filter_map(|(key, value)| Some(format!("{key} = {}", value?)));
    let keys: Vec<_> = pairs.collect();
    (!keys.is_empty()).then(|| format!("{{ {} }}", keys.join(", ")))
}

/// A row, and the lines made of it so far.
pub(super) struct Keys<'a> {
    pub(super) row: Fields<'a>,
    pub(super) lines: Lines<'a>,
}

impl Keys<'_> {
    pub(super) fn set(&mut self, key: &str, field: &str, value: Option<impl std::fmt::Display>) {
        self.lines
            .extend(value.map(|value| (format!("{key} = {value}"), self.row.place.inner(field))));
    }

    fn flag(&mut self, key: &str, field: &'static str) {
        self.set(key, field, self.row.flag(field));
    }

    /// `None` if both are left out.
    fn pair(&self, [(first, low), (second, high)]: [(&'static str, f64); 2]) -> Option<[f64; 2]> {
        let (first, second) = (self.row.number(first), self.row.number(second));
        first.or(second).map(|_| [first.unwrap_or(low), second.unwrap_or(high)])
    }

    fn description(&mut self) {
        let text = self.row.text("description").filter(|text| !text.is_empty());
        self.set("description", "description", text.as_deref().map(quoted));
    }

    pub(super) fn mesh(&mut self) {
        self.description();
        let points = [("SINGLE_POINT", 1), ("FOUR_POINT", 4), ("HEIGHT_POINT", 8)];
        self.set("ground_points", "zAlgo", self.row.word("zAlgo", &points));
        let percent = self.row.number("percentBelowFloor").unwrap_or(10.0);
        self.set("sink", "percentBelowFloor", Some(number(tidy(percent / 100.0))));
    }

    pub(super) fn layer(&mut self, def: &UnrealDef) {
        self.description();
        self.flag("enabled", "enable");
        let pattern =
            self.row.word("pattern", &[("SQUARE", "square"), ("HEXAGONE", "hex")]).unwrap_or("hex");
        self.set("pattern", "pattern", Some(quoted(pattern)));
        let tiles_apart =
            if pattern == "hex" && def.tile_size == TileSize::Radius { 3f64.sqrt() } else { 1.0 };
        // Not tidied further: what is off here grows with the distance from the origin.
        let spacing = tidy(self.row.number("tileSize").unwrap_or(150.0) / 100.0) * tiles_apart;
        self.set("spacing", "tileSize", Some(number(spacing)));
        self.set("radius", "nbHexaAround", self.row.number("nbHexaAround").map(number));
        let jitter = self.pair([("minJitterForce", 0.0), ("maxJitterForce", 0.4)]);
        let jitter = jitter.unwrap_or([0.0, 0.4]).map(|share| share / tiles_apart);
        self.set("jitter", "maxJitterForce", Some(range(jitter)));
        let scale = self.pair([("minScalePercent", 0.5), ("maxScalePercent", 2.0)]);
        self.set("scale", "maxScalePercent", scale.map(range));
        self.flag("rotate", "rotate");
        let align = [self.row.flag("alignToSlope"), self.row.flag("AlignToNormal")];
        self.one_of("align", ["alignToSlope", "AlignToNormal"], align);
        let tilt = self.row.number("AlignMaxAngle").filter(|&angle| angle != 0.0);
        self.set("max_tilt", "AlignMaxAngle", tilt.map(|angle| number(tidy(angle.min(90.0)))));
        self.filters(def);
        self.zone();
        let cull = self.pair([("cullDistanceStart", 0.0), ("cullDistanceEnd", 0.0)]);
        let fade = cull.filter(|&[_, end]| end != 0.0).map(range_in_meters);
        self.set("fade", "cullDistanceEnd", fade);
        let shadow = self.row.get("shadowBehavior").and_then(|field| shadow(&field.members()?));
        self.set("shadow", "shadowBehavior", shadow);
        self.flag("collision", "collision");
        let is_free = self.row.flag("explicitRemove") == Some(true);
        self.set("release", "explicitRemove", is_free.then(|| quoted("free")));
    }

    /// A key that both the plugin and Unreal's own foliage have a field for.
    fn one_of<T: std::fmt::Display + PartialEq>(
        &mut self,
        key: &str,
        [own, unreals]: [&str; 2],
        values: [Option<T>; 2],
    ) {
        match values {
            [Some(first), Some(second)] if first != second => {
                let cause = format!("it contradicts `{own}`");
                self.row.place.inner(unreals).report(Severity::Error, cause);
            }
            [first @ Some(_), _] => self.set(key, own, first),
            [None, second] => self.set(key, unreals, second),
        }
    }

    fn filters(&mut self, def: &UnrealDef) {
        let degrees = |z: f64| match def.normal {
            NormalBounds::Angle => 90.0 * (1.0 - z.clamp(0.0, 1.0)),
            NormalBounds::Cosine => libm::acos(z.clamp(0.0, 1.0)).to_degrees(),
        };
        let [least, most] =
            self.pair([("zMinNornal", 0.0), ("zMaxNornal", 1.0)]).unwrap_or([0.0, 1.0]);
        // A 32-bit 0.7 is 0.699999988, which would make 27° into 27.000001°.
        let has_normal = self.row.flag("withNormal") == Some(true);
        let by_normal = has_normal.then(|| range([most, least].map(tidy).map(degrees)));
        let angles = self.row.get("GroundSlopeAngle").and_then(|field| field.members());
        let by_angle = angles.map(|ends| {
            range([ends.number("Min").unwrap_or(0.0), ends.number("Max").unwrap_or(45.0).min(90.0)])
        });
        self.one_of("slope", ["zMinNornal", "GroundSlopeAngle"], [by_normal, by_angle]);

        let heights = self.pair([("above", 0.0), ("below", 0.0)]).unwrap_or_default();
        let has_bounds = self.row.flag("withBound") == Some(true);
        self.set("altitude", "above", has_bounds.then(|| range_in_meters(heights)));
        let biome = self.pair([("biomeSelectLowerBound", 0.0), ("biomeSelectUpperBound", 0.0)]);
        let biome = biome.filter(|&ends| ends != [0.0; 2]);
        self.set("biome", "biomeSelectUpperBound", biome.map(range));
    }

    fn zone(&mut self) {
        let kinds = [
            ("UNSET", None),
            ("ROOM", Some("room")),
            ("CORRIDOR", Some("corridor")),
            ("WALL", Some("wall")),
        ];
        let kind = self.row.word("roomType", &kinds).flatten();
        let tags = self.row.get("onlyForRoomTag").map(|field| tags(&field));
        let tags = tags.filter(|tags| !tags.is_empty());
        let shares = |for_kind: &str, [lower, upper]: [&'static str; 2]| {
            let ends = self.pair([(lower, 0.0), (upper, f64::NAN)])?;
            let ends =
                Some([ends[0], if ends[1].is_nan() { f64::from(ends[0] != 0.0) } else { ends[1] }])
                    .filter(|&ends| ends != [0.0; 2])?;
            if kind != Some(for_kind) && !(ends[0] <= 0.0 && ends[1] >= 1.0) {
                let room_type = for_kind.to_uppercase();
                let cause = format!("it is for a `roomType` of {room_type}, and is left out");
                self.row.place.inner(upper).report(Severity::Warning, cause);
            }
            (kind == Some(for_kind)).then(|| range(ends))
        };
        let to_edge =
            ["meshSelectRateDistanceToEdgeLowerBound", "meshSelectRateDistanceToEdgeUpperBound"];
        let to_room =
            ["meshSelectRateDistanceToRoomLowerBound", "meshSelectRateDistanceToRoomUpperBound"];
        let zone = inline([
            ("kind", kind.map(quoted)),
            ("tags", tags.map(|tags| format!("[{}]", tags.join(", ")))),
            ("from_edge", shares("corridor", to_edge)),
            ("from_center", shares("room", to_room)),
        ]);
        let field = if kind.is_some() { "roomType" } else { "onlyForRoomTag" };
        if zone.is_some() {
            let cause = "the tables hold no rooms or corridors, so you must supply the zones: as [[zones]], or from the game";
            self.row.place.inner(field).report(Severity::Warning, cause);
        }
        self.set("zone", field, zone);
    }
}

/// In quotes. They are names, or gameplay tags, or a container of those.
fn tags(field: &Field<'_>) -> Vec<String> {
    let of_item = |item: Field<'_>| match item.is_struct().then(|| item.members()).flatten() {
        Some(members) => {
            members.get("ParentTags");
            let inner =
                ["TagName", "GameplayTags"].into_iter().filter_map(|name| members.get(name));
            inner.flat_map(|inner| tags(&inner)).collect()
        }
        None => {
            let tag = item.text().filter(|tag| !tag.eq_ignore_ascii_case("None"));
            Vec::from_iter(tag.map(|tag| quoted(tag.trim())))
        }
    };
    field.items().into_iter().flat_map(of_item).collect()
}

fn shadow(members: &Fields<'_>) -> Option<String> {
    let all = |names: &[&'static str]| {
        names.iter().filter_map(|name| members.flag(name)).reduce(|a, b| a && b)
    };
    let cast = all(&["bCastShadow", "CastShadow", "bCastDynamicShadow", "CastDynamicShadow"]);
    let contact = all(&["bCastContactShadow", "CastContactShadow"]);
    let [cast, contact] = [cast, contact].map(|flag| flag.map(|flag| flag.to_string()));
    inline([("cast", cast), ("contact", contact)])
}
