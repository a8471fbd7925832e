use std::process::Stdio;

use serde_json::json;

use crate::sandbox::{Finished, Sandbox};

#[test]
fn a_small_board_is_printed_as_symbols_with_a_summary() {
    let Finished { out, err, .. } = Sandbox::new().succeed("run glider.rle --colour cyan -g 4");
    let wanted = ".C.\n..C\nCCC\ngeneration  4\npopulation  5 (red 0, green 5, blue 5)\nbounds      3×3 at (1, 1)\n";
    assert!(out.starts_with(wanted), "{out}");
    assert_eq!(err, "");
}

#[test]
fn a_large_board_is_not_printed() {
    let Finished { out, err, .. } = Sandbox::new().succeed("run soup --size 300x300");
    assert!(out.starts_with("generation") && err.contains("too many to print"), "{out}{err}");
}

#[test]
fn json_has_the_fixed_keys() {
    let sandbox = Sandbox::new();
    let report = sandbox.json("run glider.rle --colour red -g 40 --engine gpu");
    assert_eq!((&report["generation"], &report["engine"]), (&json!(40), &json!("gpu")));
    assert_eq!(report["population"], json!({"red": 5, "green": 0, "blue": 0, "any": 5}));
    assert_eq!(report["bounds"], json!({"x": 10, "y": 10, "width": 3, "height": 3}));
    let first_listed = &sandbox.json("adapters")["adapters"][0]["name"];
    assert!(report["adapter"].as_str().unwrap().starts_with(first_listed.as_str().unwrap()));
    assert_eq!(sandbox.json("run empty -g 5")["bounds"], json!(null));
}

#[test]
fn a_saved_run_resumes_exactly() {
    let sandbox = Sandbox::new();
    for world in [
        "--edges wrap --rule orthogonal",
        "--colours majority --edges open,left=reflect,top=absorb",
    ] {
        sandbox.succeed(&format!("run soup --size 45x37 {world} -g 24 -o whole.rle"));
        sandbox.succeed(&format!("run soup --size 45x37 {world} -g 8 -o half.rle"));
        sandbox.succeed("run half.rle -g 16 -o half.rle");
        assert_eq!(sandbox.read("half.rle"), sandbox.read("whole.rle"));
    }
}

#[test]
fn half_of_the_cells_that_the_rule_counts_are_alive_in_every_kind_of_soup() {
    let sandbox = Sandbox::new().without_adapters();
    sandbox.write("mixed.toml", "[[layer]]\nsoup = '200x200'");
    sandbox.write("plain.toml", "[[layer]]\nsoup = '200x200'\ncolour = 'red'");
    for source in ["soup --size 200x200", "soup --size 40x40x25", "mixed.toml", "plain.toml"] {
        for (law, counted) in [("superposition", "red"), ("majority", "any")] {
            let report = sandbox.json(&format!("run {source} --colours {law}"));
            let alive = report["population"][counted].as_u64().unwrap();
            assert!(alive.abs_diff(20_000) < 400, "{source} under {law}: {alive}");
        }
    }
    let dense = sandbox.json("run soup --size 200x200 --colours majority --density 0.5");
    assert_eq!(dense["population"], sandbox.json("run soup --size 200x200")["population"]);

    // A stored scenario has the same cells in every release.
    sandbox.write("stored.toml", "colours = 'majority'\n[[layer]]\nsoup = '200x200'");
    assert_eq!(sandbox.json("run stored.toml")["population"], dense["population"]);
}

/// Soups are named by their seeds, so these cells may never change.
#[test]
fn a_seed_gives_the_same_soup_everywhere() {
    let sandbox = Sandbox::new();
    for engine in ["gpu", "cpu", "reference"] {
        sandbox.succeed(&format!(
            "run soup --size 70x2 --seed 7 --density 0.3 --engine {engine} -o soup.txt"
        ));
        assert_eq!(
            sandbox.read("soup.txt"),
            "G.C.R..B.GR..C.B.B....CCM.GGY..WG.WYR.MMGCY.RRGBCG...YRGG..C..B...BBY.\n\
             ...G.MRGG.MGRC.B.MBGR.BC.M...MG...GG.RRRBC.YG..RRGRYBMM..G..GW.GRG.C..\n"
        );
    }
}

#[test]
fn one_plane_is_saved_in_two_states() {
    let sandbox = Sandbox::new();
    sandbox.write("colours.rle", "x = 4, y = 2\n.ABC$DEFG!");
    sandbox
        .succeed("run colours.rle --plane green -o green.rle -o green.txt -o green.png --scale 1");
    assert_eq!(
        sandbox.read("green.rle"),
        "#CXRLE Pos=2,0 Gen=0\nx = 2, y = 2, rule = B3/S23\n2o$2o!\n"
    );
    assert_eq!(sandbox.read("green.txt"), "GG\nGG\n");
    assert_eq!(
        sandbox.picture("green.png").into_raw(),
        [[0, 0, 0], [0, 0, 0], [0, 255, 0], [0, 255, 0]].repeat(2).concat()
    );
}

#[test]
fn pictures_have_the_size_asked_for_and_are_the_same_on_any_engine() {
    let sandbox = Sandbox::new();
    for (options, size) in [
        ("", (900, 600)),
        ("--scale 2", (600, 400)),
        ("--fit 70x70", (70, 70)),
        ("--region -160,-5,30,10 --scale 4", (120, 40)),
    ] {
        let [gpu, reference] = ["gpu", "reference"].map(|engine| {
            sandbox.succeed(&format!(
                "run soup --size 300x200 -g 2 --engine {engine} {options} -o soup.png"
            ));
            sandbox.picture("soup.png")
        });
        assert_eq!(gpu.dimensions(), size);
        assert!(gpu == reference, "{options}");
    }
}

#[test]
fn layers_are_superposed_at_their_places() {
    let sandbox = Sandbox::new();
    sandbox.write("a@b.rle", "#CXRLE Pos=3,0\nx = 1, y = 1, rule = W22\nA!");
    let out = sandbox
        .succeed("run glider.rle --colour red --layer green=glider.rle@1,0 --layer blue=a@b.rle")
        .out;
    assert!(out.starts_with(".RGB\n..RG\nRYYG\n"), "{out}");
}

#[test]
fn a_move_at_the_last_generation_shows_and_a_later_one_gets_a_notice() {
    let Finished { out, err, .. } =
        Sandbox::new().succeed("run empty -g 3 --move 3:+cyan@-5,2 --move 4:+red@0,0");
    assert!(out.starts_with("C\ngeneration  3\n"), "{out}");
    assert_eq!(
        err,
        "note: the run ends at generation 3, so these moves are not made: 4:+red@0,0\n"
    );
}

#[test]
fn standard_input_is_a_source() {
    let sandbox = Sandbox::new();
    let file = std::fs::File::open(sandbox.path("glider.rle")).unwrap();
    let Finished { out, .. } = sandbox.command("run -").stdin(file).output().unwrap().into();
    assert!(out.starts_with(".W.\n..W\nWWW\n"), "{out}");
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let sandbox = Sandbox::new();
    let output =
        sandbox.command("run soup --size 200x200").stdout(writer).stderr(Stdio::piped()).output();
    let Finished { status, err, .. } = output.unwrap().into();
    assert_eq!((status, err.as_str()), (0, ""));
}

#[test]
fn a_short_run_is_on_the_cpu_unless_an_adapter_is_named() {
    let sandbox = Sandbox::new();
    let report = sandbox.json("run soup --size 64x64 -g 40");
    assert_eq!((&report["engine"], &report["adapter"]), (&json!("cpu"), &json!(null)));
    let backend = sandbox.json("adapters")["adapters"][0]["backend"].as_str().unwrap().to_owned();
    let named = sandbox.json(&format!("run soup --size 64x64 -g 40 --adapter {backend}"));
    assert_eq!((&named["engine"], &named["population"]), (&json!("gpu"), &report["population"]));
}

#[test]
fn a_run_past_the_limit_for_coordinates_is_refused_and_writes_nothing() {
    let sandbox = Sandbox::new();
    sandbox.refuse("run glider.rle -g 17e18 -o far.rle", 3, "limit of ±4,000,000,000,000,000,000");
    assert_eq!(sandbox.files(), 1);
}

#[test]
fn with_no_adapter_auto_runs_on_the_cpu() {
    let sandbox = Sandbox::new().without_adapters();
    let Finished { out, err, .. } = sandbox.succeed("run glider.rle -g 4 -o glider.png --json");
    assert!(out.contains(r#""engine":"cpu","adapter":null"#), "{out}");
    assert_eq!(err, "", "the run was too short to want an adapter");
    assert_eq!(sandbox.picture("glider.png").dimensions(), (48, 48));
    assert_eq!(sandbox.json("adapters"), json!({"adapters": []}));
    sandbox.refuse("run glider.rle --engine gpu", 3, "mesa-vulkan-drivers");
    sandbox.refuse("compare glider.rle", 3, "no GPU adapter");
}

/// Mesa can be made to give the context that NVIDIA's driver does.
#[cfg(target_os = "linux")]
#[test]
fn opengl_3_is_no_adapter_even_with_compute_shaders_as_an_extension() {
    let adapters = |version: &str, language: &str| {
        let sandbox = Sandbox::new()
            .with("WGPU_BACKEND", "gl")
            .with("MESA_GL_VERSION_OVERRIDE", version)
            .with("MESA_GLSL_VERSION_OVERRIDE", language);
        sandbox.json("adapters")["adapters"].as_array().unwrap().len()
    };
    assert_eq!((adapters("4.5", "450"), adapters("3.3", "330")), (1, 0));
}

#[cfg(feature = "window")]
#[test]
fn with_no_display_or_terminal_one_picture_is_printed_with_a_hint() {
    let Finished { out, err, .. } = Sandbox::new().succeed("glider.rle --colour magenta");
    assert_eq!(out, ".M.\n..M\nMMM\n");
    assert!(err.contains("no display") && err.contains("lifeplus run"), "{err}");
    let unreachable = Sandbox::new().with("DISPLAY", ":59999").succeed("");
    assert!(
        unreachable.out.lines().count() > 10 && unreachable.err.contains("cannot open the display")
    );
}

/// The board has enough tiles to be given the widest strips, whose code has the most uses of the sides' masks.
#[cfg(target_os = "linux")]
#[test]
fn a_majority_kernel_with_a_reflecting_side_compiles_on_gl_in_under_a_gigabyte() {
    let sandbox = Sandbox::new().with("MESA_SHADER_CACHE_DISABLE", "true");
    let board = "soup --size 384x513 --colours majority --edges open,bottom=reflect";
    let mut command =
        sandbox.command(&format!("run {board} -g 16 --engine gpu --adapter gl --json"));
    let mut child = command.stdout(std::process::Stdio::null()).spawn().unwrap();
    let mut peak_kib = 0;
    while child.try_wait().unwrap().is_none() {
        let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
        if let Some(peak) = status.lines().find_map(|line| line.strip_prefix("VmHWM:")) {
            peak_kib = peak.trim_end_matches("kB").trim().parse().unwrap();
        }
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    assert!(child.wait().unwrap().success());
    assert!((1..1 << 20).contains(&peak_kib), "{peak_kib} KiB");
}
