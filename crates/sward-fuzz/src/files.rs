//! Readers of files. A form feed parts an input into several.

use std::path::Path;

use sward::{Region, Workers, WorldDef};
use sward_io::{Error, UnrealDef, WorldFile, import_unreal};

const PLAIN: &str = r#"format = 1
meshes.tuft.size = [1, 1, 1]
layers = [{ name = "lawn", align = true, meshes = [{ mesh = "tuft" }] }]
"#;

pub(crate) fn parts<const N: usize>(bytes: &[u8]) -> [&[u8]; N] {
    let mut parts = bytes.splitn(N, |&byte| byte == 0x0c);
    std::array::from_fn(|_| parts.next().unwrap_or_default())
}

fn owned<const N: usize>(samples: [&[u8]; N]) -> Vec<Vec<u8>> {
    samples.map(<[u8]>::to_vec).into()
}

/// A refusal names a file and a cause. What is accepted starts, grows and blows.
fn judge(read: Result<WorldFile, Error>) -> bool {
    let file = match read {
        Ok(file) => file,
        Err(error) => {
            let is_clear =
                |of: &sward_io::Diagnostic| !of.message.is_empty() && of.file != Path::new("");
            assert!(!error.to_string().is_empty() && error.diagnostics.iter().all(is_clear));
            return false;
        }
    };
    file.inputs_digest().unwrap();
    _ = file.check_models();
    let mut def = WorldDef::default();
    def.workers = Workers::Inline;
    let mut world = file.start(def).unwrap();
    world.settle();
    world.tick(70.0);
    assert!(
        world.wind().is_none_or(|wind| wind
            .wind_at([1.0; 3])
            .unwrap()
            .iter()
            .all(|part| part.is_finite()))
    );

    let finest = file.rules.layers.iter().map(|layer| layer.spacing).fold(9.0, f64::min);
    let [x, z] = world.ground().def().origin.map(|meters| meters.clamp(-9e6, 9e6));
    let preview =
        world.preview(&file.rules, Region::Rect([x, z, x + 4.0 * finest, z + 4.0 * finest]));
    preview.unwrap().for_each_batch(|batch| {
        assert!(batch.bounds().as_flattened().iter().all(|part| part.is_finite()));
        assert!(batch.placements().all(|on| on.position.iter().all(|part| part.is_finite())));
    });
    true
}

pub(crate) fn with_keys(table: &str, keys: &[u8], files: &[(&str, &[u8])]) -> bool {
    let text = [PLAIN.as_bytes(), table.as_bytes(), keys].concat();
    judge(WorldFile::from_memory("w.toml", files.iter().copied().chain([("w.toml", &text[..])])))
}

pub(crate) fn read_grid(bytes: &[u8]) -> bool {
    let files = ["a.asc", "a.prj", "a.asc.aux.xml"].into_iter().zip(parts::<3>(bytes));
    let files = Vec::from_iter(files.filter(|(_, text)| !text.is_empty()));
    with_keys("ground.heightmap = 'a.asc'", b"", &files)
}

pub(crate) fn grids() -> Vec<Vec<u8>> {
    owned([
        b"ncols 3\nnrows 2\nxllcorner 5000\nyllcorner 0\ncellsize 2.5\nNODATA_value -5\n1 2.5 3\n4 -5 6e1\n",
        b"NCOLS 2\r\nNROWS 2\r\nXLLCENTER 8\r\nYLLCENTER 47\r\ndx 0.001\r\ndy 0.002\r\n1 2 3 4\x0cGEOGCS[\"WGS 84\",SPHEROID[\"a\",6378137,298.2],UNIT[\"Degree\",0.01745]]",
        b"ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 9\n1 2\n3 4\x0cPROJCS[\"UTM\",PROJECTION[\"Transverse_Mercator\"],UNIT[\"Foot\",0.3048]],VERTCS[\"N\",UNIT[\"Foot\",0.3048]]",
        b"ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 9\n1 2\n3 4\x0c\x0c<PAMDataset><SRS>EPSG:2227+6358</SRS><GeoTransform>0, 9, 0, 18, 0, -9</GeoTransform><PAMRasterBand band=\"1\"><NoDataValue>3</NoDataValue><Offset>5</Offset><Scale>0.5</Scale><UnitType>ft</UnitType></PAMRasterBand></PAMDataset>",
    ])
}

pub(crate) fn read_raw(bytes: &[u8]) -> bool {
    let [keys, sidecar, samples] = parts(bytes);
    let files = [("a.r16", samples), ("a.json", sidecar)];
    with_keys(
        "[ground]\nheightmap = 'a.r16'\n",
        keys,
        &files[..2 - usize::from(sidecar.is_empty())],
    )
}

pub(crate) fn raws() -> Vec<Vec<u8>> {
    owned([
        b"spacing = 2\nheight = [0, 99]\x0c\x0c1a2a3a4a5a6a7a8a9a",
        b"spacing = [1, 3]\nsize = [2, 3]\nsample_type = 'f32'\nbyte_order = 'big'\nrow_order = 'bottom-up'\nno_data = 7\x0c\x0cA111A222A333A444A555A666",
        b"spacing = 4\nheight = 'unreal'\nz_scale = 50\ncrop = [0, 0, 2, 1]\x0c{\"width\": 3, \"height\": 2, \"bbp\": 16}\x0c1a2a3a4a5a6a",
    ])
}

pub(crate) fn read_placed(bytes: &[u8]) -> bool {
    let group = "ground.flat = 0\nplaced = [{ name = 'a', mesh = 'tuft', file = 'a.csv' }]";
    with_keys(group, b"", &[("a.csv", bytes)])
}

pub(crate) fn placed_lists() -> Vec<Vec<u8>> {
    owned([
        b"x,y,z,yaw,scale\n1,2,3,45,1.5\n-4e2,5,6,,\n",
        b"\xef\xbb\xbfTrees\r\n\r\nID;X;Y;Z;qx;qy;qz;qw;sx;sy;sz;note\r\n7;1.234,5;0,5;1 000;0;0,6;0;0,8;1;2;-1;\"a;b\"\r\n",
        b"z\ty\tx\n1\t2\t3\n",
    ])
}

pub(crate) fn read_world(bytes: &[u8]) -> bool {
    judge(WorldFile::from_memory("w.toml", [("w.toml", bytes), ("a.csv", b"x,y,z,yaw\n0,0,0,30")]))
}

pub(crate) fn worlds() -> Vec<Vec<u8>> {
    let rest = [
        "placed = [{ name = 'p', mesh = 'm', file = 'a.csv' }]\nsurfaces = [{ name = 's', placed = 'p', center = [0, -3, 0] }, { name = 't' }]\n[[layers]]\nname = 'a'\non = ['s', 't']\nspacing = 0.3\nslope = [9, 170]\nalign = true\nmax_tilt = 120\nmask = 'vertex_red'\navoid = [{ layer = 'a', distance = 0.4 }]\nmeshes = [{ mesh = 'm' }]\n[[layers]]\nname = 'b'\navoid = [{ layer = 's', distance = 1 }]\nmeshes = [{ mesh = 'm' }]",
        "seed = 9\nquality = 0.5\nbiome = { size = 30, octaves = 3 }\nfollow = { mode = 'clear', budget_ms = 2, slope_limit = 50 }\nview = { camera = [0, 3, 0], look_at = [5, 1, 5], sun = [9, 9] }",
        "zones = [{ kind = 'room', polygon = [[0, 0], [9, 1], [5, 7]], tags = ['a'] }, { kind = 'corridor', path = [[0, 0], [4, 4]], width = 2 }]\nkeep_out = [{ circle = [1, 1, 2], feather = 2, layers = ['a'] }, { rect = [3, 3, 4, 4] }]\n[[layers]]\nname = 'a'\nzone = { tags = ['a'], from_center = [0.1, 1], from_edge = [0, 0.9] }\nmeshes = [{ mesh = 'm', range = [0, 0.7] }]",
        "masks.soil = { value = 0.5, spacing = 2, origin = [1, 1] }\n[[layers]]\nname = 'a'\npattern = 'square'\nspacing = 2\njitter = [0.1, 0.6]\nscale = [1, 2]\nslope = [0, 40]\naltitude = [-5, inf]\nbiome = [0.1, 0.9]\nsoft = { slope = 5, altitude = 2, biome = 0.1 }\nmask = 'soil'\nlean = 5\nalign = true\nmax_tilt = 20\nedge_scale = 0.5\nfade = [9, 20]\nmeshes = [{ mesh = 'm', weight = 2 }]",
        "[[layers]]\nname = 'a'\navoid = [{ layer = 'a', distance = 2 }]\nmeshes = [{ mesh = 'm' }]\n[[layers]]\nname = 'b'\nkey = 'c'\nclumps = { size = 9, cover = 0.5 }\nnear = [{ layer = 'a', distance = 3 }]\nmeshes = [{ mesh = 'm' }]",
        "paths.p = { points = [[0, 0], [9, 1], [12, 7]], smooth = true }\nwater = [{ circle = [4, 4, 3], level = 4 }, { path = 'p', width = 2, levels = [5, 4, 3.5] }]\nkeep_out = [{ path = 'p', width = 1, whole = true }]\n[[rows]]\nname = 'r'\npath = 'p'\nspacing = 3\noffset = [-2, 2]\nmeshes = [{ mesh = 'm' }]\n[[layers]]\nname = 'a'\ndepth = [0.1, 2]\nfloats = true\navoid = [{ layer = 'r', distance = 1 }]\nmeshes = [{ mesh = 'm' }]",
        "water = [{ rect = [0, 0, 4, 4], level = 4 }]\n[[layers]]\nname = 'a'\nview_distance = 9\nfrom_water = [0, 9]\nrelief = { range = [-1, 1], radius = 4 }\nslope = { range = [0, 9], radius = 2 }\ntint = { colors = ['#ffffff', '#ffe8a8'], by = { altitude = [0, 9] } }\nmeshes = [{ mesh = 'm' }]\n[[layers]]\nname = 'b'\naspect = [300, 60]\ncliff_foot = { slope = 40, distance = 5 }\nmeshes = [{ mesh = 'm' }]",
        "[wind]\nspeed = 9\ndirection = [1, 2]\nfronts = { size = 20, strength = 0.5 }\nair.response.strength = 2\nchanges = [{ at = 4, strength = 1, preroll = true }]\n[wind.profiles.bush]\ntuned_height = 4\nshared = { bend = [0, 4, 20], speed = [[0.1, 0], [0.7, 9]] }\ngusts = { interval = 15, strength = [0.2, 0.5], hold = [1, 2], rise = 1, fall = 2 }\nripple.shimmer = 9",
    ];
    let start = "format = 1\nground = { flat = 3, spacing = 0.5, origin = [1, 2] }\nmeshes.m = { size = [1, 2, 1], ground_points = 4, sink = 0.1, wind = 'bush', collider.radius = 0.2 }\n";
    rest.map(|rest| [start, rest].concat().into_bytes()).into()
}

pub(crate) fn import(bytes: &[u8]) -> bool {
    let folder = tempfile::tempdir().unwrap();
    let tables =
        ["S", "L", "M"].into_iter().zip(parts::<3>(bytes)).filter(|(_, text)| !text.is_empty());
    let paths = Vec::from_iter(tables.map(|(name, text)| {
        let path =
            folder.path().join(name).with_extension(if text[0] == b'[' { "json" } else { "csv" });
        std::fs::write(&path, text).map(|()| path).unwrap()
    }));
    let imported = import_unreal(&paths, &UnrealDef::default(), folder.path().join("w.toml"));
    judge(imported.map(|imported| imported.world))
}

pub(crate) fn tables() -> Vec<Vec<u8>> {
    let spawners = [
        r#"[{"Name": "Wood", "hexaMakerRHArray": [{"DataTable": "/Game/L", "RowName": "A"}]}]"#,
        "---,hexaMakerRHArray\nWood,\"((DataTable=DataTable'\"\"/Game/L.L\"\"',RowName=\"\"A\"\"))\"\n",
    ];
    let layers = [
        r#"[{"Name": "A", "description": "NSLOCTEXT(\"a\", \"b\", \"c\")", "enable": true, "pattern": "EHexaPattern::HEXAGONE", "tileSize": 200, "nbHexaAround": 8, "minJitterForce": 0.1, "withBound": true, "above": -500, "below": 5000, "withNormal": true, "zMinNornal": 0.5, "zMaxNornal": 1, "roomType": "ROOM", "onlyForRoomTag": ["x"], "meshProbaRHArray": [{"meshProbaRHArray": {"DataTable": "/Game/M", "RowName": "Oak"}, "meshSelectUpperBound": 0.6}]}]"#,
        "---,tileSize,nbHexaAround,cullDistanceStart,cullDistanceEnd,shadowBehavior,meshProbaRHArray\nA,150.0,4,100,900,\"(bCastShadow=False)\",\"((meshProbaRHArray=(DataTable=/Game/M.M,RowName=Oak),meshSelectUpperBound=0.5))\"\n",
    ];
    let meshes = "---,description,mesh,zAlgo,percentBelowFloor\nOak,\"INVTEXT(\"\"a, b\"\")\",StaticMesh'/Game/SM_Oak.SM_Oak',FOUR_POINT,2.5\n";
    let joined = |(spawner, layers)| [spawner, layers, meshes].join("\x0c").into_bytes();
    spawners.into_iter().zip(layers).map(joined).collect()
}
