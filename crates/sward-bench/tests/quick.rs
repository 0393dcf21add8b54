//! Every benchmark runs to its end, at its smallest.

use std::process::Command;

#[test]
fn every_part_runs_and_reports_numbers() {
    for program in [env!("CARGO_BIN_EXE_races"), env!("CARGO_BIN_EXE_counted")] {
        let output = Command::new(program).arg("--quick").output().unwrap();
        let text = String::from_utf8_lossy(&output.stdout);
        assert!(output.status.success(), "{text}{}", String::from_utf8_lossy(&output.stderr));
        assert!(text.contains("target") && !text.contains("NaN"), "{text}");
    }
}
