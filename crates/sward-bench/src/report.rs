//! Each figure beside its target.

pub(crate) enum Target {
    AtLeast(f64),
    AtMost(f64),
    None,
}

pub(crate) fn heading(title: &str) {
    println!("\n{title}");
}

pub(crate) fn figure(what: &str, value: f64, unit: &str, target: Target) {
    // Only Linux tells a process its peak memory.
    if value.is_nan() && cfg!(not(target_os = "linux")) {
        return println!("  {what:<52}not measured here");
    }
    let verdict = |met| if met { "met" } else { "MISSED" };
    let target = match target {
        Target::AtLeast(least) => format!("target {least} or more: {}", verdict(value >= least)),
        Target::AtMost(most) => format!("target {most} or less: {}", verdict(value <= most)),
        Target::None => String::new(),
    };
    let decimals = if value.fract() == 0.0 { 0 } else { 2 };
    println!("{}", format!("  {what:<52}{value:>10.decimals$} {unit:<10}{target}").trim_end());
}
