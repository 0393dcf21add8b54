//! The files beside a heightmap, and the keys that outrank them.

use png::{BitDepth, ColorType};
use sward_io::WorldFile;

use super::{GRID, heights, world};
use crate::heightmaps::png;

const SCALED: &str = "<PAMDataset><PAMRasterBand band='1'><NoDataValue>2</NoDataValue>\
                      <Offset>10</Offset><Scale>0.5</Scale></PAMRasterBand></PAMDataset>";
const FEET: &str = r#"PROJCS["A",UNIT["Foot",0.25]]"#;

/// Of the values 1 to 4.
fn picture(keys: &str, beside: &[(&str, &str)]) -> Result<WorldFile, String> {
    let own = png([2, 2], ColorType::Grayscale, BitDepth::Eight, &[1, 2, 3, 4]);
    let files = beside.iter().map(|(name, text)| (*name, text.as_bytes()));
    world(&format!("heightmap = 'a.png'\n{keys}"), &Vec::from_iter(files.chain([("a.png", &*own)])))
}

#[test]
fn each_written_key_outranks_what_a_sidecar_says_of_the_same_thing() {
    let beside = [("a.png.aux.xml", SCALED), ("a.pgw", "8\n0\n0\n8\n0\n0"), ("a.prj", FEET)];
    let read = |keys: &str| {
        let ground = picture(&format!("cell_unit = 'meters'\n{keys}"), &beside).unwrap().ground;
        (heights(&ground), ground.def().spacing[0])
    };
    assert_eq!(read(""), (vec![11.5, 12.0, 10.5, -1.0], 8.0));
    assert_eq!(read("spacing = 3"), (vec![10.5, -1.0, 11.5, 12.0], 3.0));
    assert_eq!(read("spacing = 3\nno_data = 4\nheight_scale = 1").0, [1.0, 2.0, 3.0, -1.0]);
    assert_eq!(read("spacing = 3\nno_data = nan\nheight = [0, 510]").0, [2.0, 4.0, 6.0, 8.0]);
}

#[test]
fn heights_among_cells_in_feet_need_a_unit_but_a_world_with_a_spacing_still_opens() {
    let beside = [("a.wld", "8\n0\n0\n-8\n0\n0"), ("a.prj", FEET)];
    assert!(picture("", &beside).unwrap_err().contains("set `height_scale`"));
    assert_eq!(picture("height_scale = 1", &beside).unwrap().ground.def().spacing, [2.0; 2]);
    let spaced = picture("spacing = 5", &beside).unwrap();
    assert_eq!(heights(&spaced.ground), [1.0, 2.0, 3.0, 4.0]);
    assert!(spaced.warnings[0].message.contains("set `height_scale`"));
    assert!(picture("", &beside[..1]).unwrap_err().contains("names no unit; set `cell_unit`"));
}

#[test]
fn a_sidecar_reads_the_same_however_it_is_spelled() {
    for text in
        ["\u{feff}2,5\r\n0\r\n0\r\n-3,0\r\n1\r\n2\r\n\u{1a}", " 2.5E0\r\r0\t-0 -3\n1\n2\nmeters"]
    {
        let file = picture("cell_unit = 'meters'", &[("a.PGW", text)]).unwrap();
        assert_eq!((file.ground.def().spacing, file.warnings), ([2.5, 3.0], vec![]));
    }
    let system = r#"PROJCS[&quot;A&quot;,UNIT[&quot;m&quot;,1]],VERTCS["B",UNIT["ft",0.25]]"#;
    let of_esri = format!(
        "<?xml version='1.0'?>\n<!-- é -->\n<PAMDataset><Metadata domain='xml:ESRI'><GeodataXform>\
         <SpatialReference><WKT>{system}</WKT></SpatialReference></GeodataXform></Metadata>\
         <PAMRasterBand band=\"1\"><Scale> 4e0 </Scale><Metadata/></PAMRasterBand></PAMDataset>"
    );
    let file = picture("", &[("a.png.AUX.XML", &of_esri), ("a.pgw", "7 0 0 -7 0 0")]).unwrap();
    assert_eq!(
        (heights(&file.ground), file.ground.def().spacing[0]),
        (vec![1.0, 2.0, 3.0, 4.0], 7.0)
    );
}

#[test]
fn a_broken_sidecar_is_named_and_stops_only_a_world_that_rests_on_it() {
    for text in [&SCALED[..60], &SCALED.replace("0.5", "half"), &"<a>".repeat(100_000)] {
        let beside = [("a.png.aux.xml", text)];
        let error = picture("spacing = 1", &beside).unwrap_err();
        assert!(error.contains("a.png.aux.xml: ") && error.contains("`height_scale`"), "{error}");
        let file = picture("spacing = 1\nheight_scale = 2", &beside).unwrap();
        assert_eq!((heights(&file.ground), file.warnings.len()), (vec![2.0, 4.0, 6.0, 8.0], 1));
    }
    let error = picture("", &[("a.pgw", "1 0 0 -1")]).unwrap_err();
    assert!(error.contains("a.pgw beside it is not used: has fewer than six"), "{error}");
    let error = picture("spacing = 1", &[("a.png.msk", "none")]).unwrap_err();
    assert!(error.contains("a.png.msk: ") && error.contains("set `no_data`"), "{error}");
    assert!(picture("spacing = 1\nno_data = 0", &[("a.png.msk", "none")]).is_ok());
}

#[test]
fn a_later_tile_fills_the_holes_of_an_earlier_one_in_its_own_unit() {
    let east = GRID.replace("5000", "5002.5").replace("4 -5 6e1", "50 70 -5");
    let halved = SCALED.replace("<Offset>10</Offset>", "");
    let files = [("a.asc", GRID), ("b.asc", &east), ("b.asc.aux.xml", &halved)];
    let file = world("heightmap = '*.asc'", &files.map(|(name, text)| (name, text.as_bytes())));
    assert_eq!(heights(&file.unwrap().ground), [1.0, 2.5, 3.0, 1.5, 4.0, 25.0, 60.0, -1.0]);
}

#[test]
fn a_map_of_many_latitudes_says_how_far_its_spacing_is_off() {
    let grid = "ncols 2\nnrows 121\nxllcenter 0\nyllcenter 54\ncellsize 0.05\n".to_owned();
    let grid = grid + &"5 ".repeat(242);
    let warnings = |keys: &str| {
        let keys = format!("heightmap = 'a.asc'\ncell_unit = 'degrees'\n{keys}");
        world(&keys, &[("a.asc", grid.as_bytes())]).unwrap().warnings
    };
    // A degree of longitude is 55,800 m at a latitude of 60°.
    assert!(warnings("")[0].message.contains("2790.0 m apart in its top row"));
    assert_eq!(warnings("crop = [0, 0, 1, 20]"), []);
}
