//! Runs on a Vulkan driver that loses its device, or skips work and reports it done.

// It is a module here only so that it is formatted and linted.
mod loader;

use std::process::Command;
use std::sync::LazyLock;

use crate::sandbox::Sandbox;

pub const FAULTS: [&str; 2] = ["lose", "skip"];

/// A sandbox in which the program gets [`loader`] for Vulkan.
pub fn with_failing_driver(sandbox: Sandbox) -> Sandbox {
    const FOLDER: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/failing-driver");
    static REAL: LazyLock<String> = LazyLock::new(|| {
        std::fs::create_dir_all(FOLDER).unwrap();
        let built = Command::new("rustc")
            .args(["--edition=2024", "--crate-type=cdylib", "tests/program/driver/loader.rs", "-o"])
            .arg(format!("{FOLDER}/libvulkan.so.1"))
            .status();
        assert!(built.unwrap().success());
        let real = Command::new("cc").arg("-print-file-name=libvulkan.so.1").output().unwrap();
        String::from_utf8(real.stdout).unwrap().trim().into()
    });
    sandbox
        .with("REAL_VULKAN", &REAL)
        .with("LD_LIBRARY_PATH", FOLDER)
        .with("WGPU_BACKEND", "vulkan")
        // These runs are short, and most of their time goes on Mesa's compiling. This turns its optimiser off.
        .with("GALLIVM_PERF", "nopt")
}

/// Fails submissions from the first to the last, ever further apart, and gives how many were tried.
fn with_each_fault(sandbox: &Sandbox, arguments: &str, judge: impl Fn(i32, &str)) -> usize {
    let mut tried = 0;
    for fault in FAULTS {
        for passed in (0..).map(|nth: u32| nth + nth * nth / 12) {
            sandbox.write(fault, &passed.to_string());
            sandbox.write("result.rle", "untouched");
            sandbox.write("result.rle3", "untouched");
            let finished = sandbox.run(arguments);
            if std::fs::remove_file(sandbox.path(fault)).is_ok() {
                assert_eq!(finished.status, 0, "with no fault: {}", finished.err);
                break;
            }
            println!("{fault} after {passed}: {}", finished.err);
            assert!(!finished.err.contains("panicked"));
            judge(finished.status, &finished.err);
            tried += 1;
        }
    }
    tried
}

const RUNS: [(&str, &str); 2] = [
    ("soup --size 600x400 --edges open -g 300 --move 90:+red@5,5", "rle"),
    ("soup --size 40x20x20 --rule 3D2..6/3 -g 20 --move 9:+red@5,5,5", "rle3"),
];

#[test]
fn the_gpu_engine_exits_3_and_writes_nothing_whichever_submission_fails() {
    let sandbox = with_failing_driver(Sandbox::new());
    for (run, extension) in RUNS {
        let arguments = format!("run {run} --engine gpu -o result.{extension}");
        let tried = with_each_fault(&sandbox, &arguments, |status, said| {
            assert!(status == 3 && said.contains("GPU"));
            assert_eq!(sandbox.read(&format!("result.{extension}")), "untouched");
        });
        assert!(tried >= 8, "{tried}");
    }
}

#[test]
fn auto_goes_on_from_the_last_good_board_and_says_so() {
    let sandbox = with_failing_driver(Sandbox::new());
    let files = |stem: &str, extensions: &[&str]| -> Vec<Vec<u8>> {
        let read = |extension| std::fs::read(sandbox.path(&format!("{stem}.{extension}"))).unwrap();
        extensions.iter().map(read).collect()
    };
    for (run, extensions) in [
        (RUNS[0].0, &["rle"][..]),
        ("soup --size 64x64 --edges wrap -g 2", &["gif", "png", "rle"]),
        ("soup --size 16x8x8 -g 2 --fit 32x32", &["png", "rle3"]),
    ] {
        let outputs = |stem: &str| -> String {
            extensions.iter().map(|extension| format!(" -o {stem}.{extension}")).collect()
        };
        sandbox.succeed(&format!("run {run} --engine cpu {}", outputs("wanted")));
        let arguments = format!("run {run} --adapter vulkan {}", outputs("result"));
        let tried = with_each_fault(&sandbox, &arguments, |status, said| {
            assert!(status == 0 && said.contains("GPU"));
            assert!(files("result", extensions) == files("wanted", extensions));
        });
        assert!(tried >= 8, "{tried}");
    }
}

#[test]
fn the_adapter_test_passes_every_kernel_and_fails_on_a_driver_that_skips_work() {
    let sandbox = with_failing_driver(Sandbox::new());
    let report = sandbox.succeed("adapters --test --adapter vulkan").out;
    for part in ["majority", "reflect", "volume"] {
        assert!(report.contains(part), "{report}");
    }
    sandbox.write("skip", "3");
    let failed = sandbox.run("adapters --test --adapter vulkan");
    assert!(failed.status != 0 && failed.out.contains("skipped some work"), "{}", failed.out);
}

#[test]
fn a_short_run_never_calls_the_driver() {
    let sandbox =
        with_failing_driver(Sandbox::new()).with("REAL_VULKAN", "a library that is not there");
    sandbox.succeed("run soup --size 64x64 -g 40");
    assert_eq!(sandbox.command("adapters").output().unwrap().status.code(), None, "it crashes");
}
