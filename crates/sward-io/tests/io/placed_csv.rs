//! Placed instances, as programs and spreadsheets write them.

use sward::Transform;
use sward_io::read_placed_csv;

use crate::write;

fn read(contents: impl AsRef<[u8]>) -> Result<(Vec<Transform>, Vec<String>), String> {
    let folder = tempfile::tempdir().unwrap();
    let line = |d: &sward_io::Diagnostic| match d.place {
        Some((line, column)) => format!("{line}:{column} {}", d.message),
        None => d.message.clone(),
    };
    match read_placed_csv(write(&folder, "trees.csv", contents)) {
        Ok(read) => Ok((read.transforms, read.warnings.iter().map(line).collect())),
        Err(error) => Err(error.diagnostics.iter().map(line).collect::<Vec<_>>().join("\n")),
    }
}

#[test]
fn every_way_that_a_spreadsheet_saves_it_reads_alike() {
    let first =
        Transform { scale: [1.125; 3], ..Transform::new(0, [-1234.5, 9.95, 0.0]).with_yaw(90.0) };
    let expected = vec![first, Transform::new(1, [1e-3, 10.0, 6.0])];
    let plain = "x,y,z,yaw,scale\n-1234.5,9.95,0,90,1.125\n0.001,10,6,0,1\n";
    let utf_16 = format!("\u{feff}{}", plain.replace(',', "\t"));
    assert_eq!(
        read(Vec::from_iter(utf_16.encode_utf16().flat_map(u16::to_le_bytes))).unwrap().0,
        expected
    );
    for text in [
        plain,
        &plain.replace('\n', "\r\n"),
        &plain.replace('\n', "\r"),
        &plain.replace("-1234.5", "\"-1,234.5\""),
        &plain.replace("-1234.5", "-1'234.5"),
        &plain.replace(',', ";").replace('.', ",").replace("1234", "1.234"),
        &plain.replace(',', ";").replace('.', ",").replace("1234", "1\u{202f}234"),
        &plain.replace(',', ";"),
        &plain.replace(',', ";").replace('.', ","),
        "\u{feff}Scale, Z ,YAW,X,y\n1.125,0,90,\u{2212}1234.5,+9.95\n,6,,1E-3,10",
        "sep=;\nOrchard, north; 2026;;;\n\nx;y;z;yaw;scale;;\n;;;;;;\n-1234,5;9,95;-0;450;1,125;;\n\n0,001;10;6;;;;\n",
        "\"x\",\"y\",\"z\",\"yaw\",\"scale\"\n\"-1234,5\",\"9,95\",0,90,\"1,125\"\n\"0,001\",10,6,0,1\n",
        "id,x,y,z,qx,qy,qz,qw,scale\n0.0,-1234.5,9.95,0,0,0.707,0,0.707,1.125\n1,0.001,10,6,,,,,1\n",
    ] {
        assert_eq!(read(text), Ok((expected.clone(), vec![])), "{text}");
    }
}

#[test]
fn what_is_wrong_or_ambiguous_is_named_with_its_place() {
    for (text, expected) in [
        ("", "has no header"),
        ("1,2,3\n", "has no header"),
        ("1,2,3\nx,y,z\n", "1:1 this row looks like an instance"),
        ("x,y,z,X\n", "1:7 two columns are named `x`"),
        ("x,y,z,qx,qy\n", "1:7 a rotation needs all of"),
        ("x,y,z,yaw,qx,qy,qz,qw\n", "1:11 a rotation is `yaw` or"),
        ("x,y,z\r\n\r\n1,,3\r\n", "3:3 `y` is blank"),
        ("x,y,z\r1,2,3\r1,NaN,3\r", "3:3 `y` is \"NaN\", but must be a finite number"),
        ("x,y,z\n1,2,1e999\n", "2:5 `z` is \"1e999\", but must be a finite"),
        ("x,y,z\n1,2,3 m\n", "2:5 `z` is \"3 m\""),
        ("x,y,z\n1e8,2,3\n", "2:1 `x` is \"1e8\", but must be from -10000000"),
        ("x,y,z\n1,5,2,5,3,5\n", "2:7 this cell lies past the header's last column"),
        ("x,y,z,scale\n1,2,3", "2:5 this row has 3 of the header's 4 cells"),
        (
            "x;y;z\n1.234;2;3\n",
            "2:1 `x` is \"1.234\", and its point may start the decimals or group",
        ),
        ("x,y,z\n\"1,234\",2,3\n", "2:1 `x` is \"1,234\", and its comma may start"),
        (
            "x;y;z\n1,5;1.234;3\n",
            "2:5 `y` is \"1.234\", but this file's decimals start with a comma",
        ),
        ("x;y;z\n1.23,5;2;3\n", "2:1 `x` is \"1.23,5\", but must be"),
        ("x,y,z,scale\n1,2,3,0\n", "2:7 `scale` is \"0\", but must be from 0.0001"),
        (
            "x,y,z,qx,qy,qz,qw\n1,2,3,0,0,0,0\n",
            "2:13 `qw` is \"0\", so the quaternion's length is 0.000",
        ),
        (
            "x,y,z,id\n1,2,3,1.84467E+19\n",
            "2:7 `id` is \"1.84467E+19\", but must be a whole number",
        ),
        ("x,y,z,id\n1,2,3,4\n1,2,3,4\n", "3:7 `id` is \"4\", and so is that of line 2"),
    ] {
        let error = read(text).unwrap_err();
        assert!(error.starts_with(expected) && !error.contains('\n'), "{text:?}: {error}");
    }
    let flood = read(format!("x,y,z\n{}", "a,b,c\n".repeat(1000))).unwrap_err();
    assert!(flood.lines().count() == 20 && flood.ends_with("were not read"));
}

#[test]
fn a_column_that_is_not_read_is_a_warning() {
    let (transforms, warnings) = read("x,y,z,scael,Species\n1,2,3,4,oak\n").unwrap();
    assert_eq!(transforms, [Transform::new(0, [1.0, 2.0, 3.0])]);
    assert_eq!(warnings[0], "1:7 the column \"scael\" is not read; did you mean `scale`?");
    assert!(warnings[1].starts_with("1:13 the column \"species\" is not read; the columns"));
    assert_eq!(read("x,y,z\n").unwrap().1, ["1:1 no row follows the header"]);
}

#[test]
fn accents_in_windows_1252_do_not_change_what_is_read() {
    let saved =
        b"For\xeat \x96 \xe9t\xe9;;;\r\nx;esp\xe8ce;y;z\r\n1,5;ch\xeane \xe0;2;3\r\n4;\xc9;5;6\r\n";
    let (transforms, warnings) = read(saved).unwrap();
    assert_eq!(
        transforms,
        [Transform::new(0, [1.5, 2.0, 3.0]), Transform::new(1, [4.0, 5.0, 6.0])]
    );
    assert!(warnings.len() == 1 && warnings[0].starts_with("2:3 the column"), "{warnings:?}");
    assert!(read(b"x,y,z\n1,2\xb0,3").unwrap_err().starts_with("2:3 `y` is"));
}

#[test]
fn a_last_row_of_totals_is_not_an_instance() {
    let (transforms, warnings) =
        read("name,x,y,z\nSum,1,0,2\noak,3,0,4\nTotal,4,0,6\n,,,\n").unwrap();
    assert_eq!(
        transforms,
        [Transform::new(0, [1.0, 0.0, 2.0]), Transform::new(1, [3.0, 0.0, 4.0])]
    );
    assert_eq!(warnings[1], "4:1 this row holds totals, and is not read as an instance");
}
