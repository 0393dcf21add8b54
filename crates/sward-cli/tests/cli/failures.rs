use crate::{Folder, WORLD};

#[test]
fn bad_usage_exits_with_2_and_names_the_cause() {
    let folder = Folder::with(WORLD);
    for (args, cause) in [
        ("", "Usage"),
        ("check", "WORLD"),
        ("bake --around 1", "2 numbers"),
        ("bake --around nan,0", "not a number"),
        ("bake --region 5,0,1,1", "X0 < X1"),
        ("bake --region 0,0,1,1 --around 0,0", "cannot be used with"),
        ("bake -o out.csv --map-size 900", "needs -o FILE.png"),
        ("bake --threads 0", "1..=256"),
        ("bake --simd avx9", "auto, scalar"),
        ("bake --seed -1", "--seed"),
        ("bake -o out.txt", ".csv or .png"),
        ("bake -o out.png --map-size 9000", "256..=8192"),
    ] {
        let run = folder.run(args);
        assert!(run.status == 2 && run.stderr.contains(cause), "{args}: {}", run.stderr);
    }
}

#[test]
fn bad_input_exits_with_1_and_leaves_the_old_output_whole() {
    let folder = Folder::with(WORLD);
    folder.write("formula.toml", &WORLD.replace("\"lawn\"", "\"=1+1\""));
    folder.write("broken.toml", "[ground");
    folder.write("out.csv", "old");
    for (args, cause) in [
        ("missing.toml -o out.csv", "missing.toml: error: cannot be read"),
        ("broken.toml -o out.csv", "broken.toml:1:8: error"),
        ("formula.toml -o out.csv", "out.csv: the name \"=1+1\" starts with `=`"),
        ("world.toml --region -1e6,-1e6,1e6,1e6 -o out.csv", "the limit is 1e11"),
        ("world.toml -o nowhere/out.csv", "cannot write nowhere/out.csv"),
    ] {
        let run = folder.run(&format!("bake {args}"));
        assert!(
            run.status == 1 && run.stderr.contains(cause) && run.stdout.is_empty(),
            "{}",
            run.stderr
        );
        assert_eq!((folder.read("out.csv"), folder.names().len()), (b"old".to_vec(), 4));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_write_that_fails_or_is_killed_halfway_leaves_the_old_output_whole() {
    let folder = Folder::with(WORLD);
    for name in ["out.csv", "out.png"] {
        folder.write(name, "old");
        // Past this size a write fails, or without the trap kills the process.
        let bake = format!(
            "ulimit -c 0 -f 100; $0 bake world.toml --threads 3 --region 0,0,500,500 -o {name}"
        );
        let run = folder.shell(&format!("trap '' XFSZ; {bake}"));
        assert!(
            run.status == 1 && run.stderr.contains(&format!("cannot write {name}")),
            "{}",
            run.stderr
        );
        assert!(folder.names().iter().all(|name| !name.starts_with('.')));
        assert_ne!(folder.shell(&bake).status, 0);
        assert_eq!(folder.read(name), b"old");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn output_goes_through_a_link_and_a_full_standard_output_is_an_error() {
    let folder = Folder::with(WORLD);
    folder.write("real.csv", "old");
    assert_eq!(
        folder
            .shell("ln -s real.csv link.csv; $0 bake world.toml -o link.csv && test -L link.csv")
            .status,
        0
    );
    assert!(folder.read("real.csv").starts_with(b"layer,id"));
    let run = folder.shell("$0 bake world.toml > /dev/full");
    assert!(run.status == 1 && run.stderr.contains("cannot write to standard output"));
}

#[test]
#[cfg(target_os = "linux")]
fn an_interrupt_during_a_write_leaves_the_old_output_and_nothing_else() {
    let folder = Folder::with(WORLD);
    folder.write("out.csv", "old");
    for signal in ["INT", "TERM", "KILL"] {
        // A job in the background would ignore an interrupt.
        let run = folder.shell(&format!(
            "env --default-signal=INT $0 bake world.toml --region 0,0,9000,9000 -o out.csv & \
            until awk '/^wchar/ {{ exit $2 < 100000 }}' /proc/$!/io; do sleep 0.01; done; \
            kill -{signal} $!; wait $!"
        ));
        assert!(run.status > 128, "{}", run.stderr);
        assert_eq!((folder.read("out.csv"), folder.names().len()), (b"old".to_vec(), 2));
    }
}

/// Stands in for a file system that has no nameless files, or for one that is slow to name them.
#[cfg(target_os = "linux")]
const FILE_SYSTEM: &str = "#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <sys/syscall.h>
#include <unistd.h>
int fdatasync(int file) { sleep(1); sleep(1); return fsync(file); }
int openat(int folder, const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    if (NAMED && (flags & O_TMPFILE) == O_TMPFILE) { errno = ENOTSUP; return -1; }
    return syscall(SYS_openat, folder, path, flags, va_arg(rest, int));
}";

#[test]
#[cfg(target_os = "linux")]
fn an_interrupt_while_a_stand_in_has_a_name_leaves_no_hidden_file() {
    let folder = Folder::with(WORLD);
    folder.write("shim.c", FILE_SYSTEM);
    for (is_named, side) in [(1, 9000), (0, 90)] {
        let run = folder.shell(&format!(
            "cc -shared -fPIC -DNAMED={is_named} shim.c -o shim.so || exit 1; \
            LD_PRELOAD=./shim.so env --default-signal=INT \
            $0 bake world.toml --region 0,0,{side},{side} -o out.csv & \
            until compgen -G '.out.csv.*'; do kill -0 $! || exit 2; sleep 0.01; done; \
            kill -INT $!; wait $!"
        ));
        assert!(run.stdout.starts_with(".out.csv."), "{}", run.stderr);
        assert!(folder.names().iter().all(|name| !name.starts_with('.')));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_leaves_every_kind_of_output_whole_and_a_closed_pipe_is_no_error() {
    let folder = Folder::with(WORLD);
    for (args, name) in [
        ("bake world.toml -o", "out.glb"),
        ("bake world.toml -o", "out.usda"),
        ("bake world.toml --save", "out.save"),
        ("bake world.toml --region 0,0,9,9 --ground", "out.tif"),
        ("wind --profile bush -o", "out.csv"),
        ("shaders --lang hlsl -o", "out.hlsl"),
        ("schema -o", "out.json"),
        ("plant rock -o", "rock.glb"),
    ] {
        folder.write(name, "old");
        let run = folder.shell(&format!("trap '' XFSZ; ulimit -f 0; $0 {args} {name}"));
        assert!(run.status == 1 && run.stderr.contains(name), "{args}: {}", run.stderr);
        assert_eq!(folder.read(name), b"old");
    }
    assert_eq!(folder.names().len(), 9);
    let closed =
        "exec 3> >(true); wait $!; $0 schema >&3 && $0 bake world.toml -o piped.csv >&3 2>&3";
    let run = folder.shell(closed);
    assert!(run.status == 0 && run.stderr.is_empty() && folder.read("piped.csv").len() > 1000);
}
