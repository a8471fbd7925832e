//! Looks, fractals and films, from the command line.

use crate::sandbox::Sandbox;

#[cfg(unix)]
#[test]
fn a_video_has_its_size_its_frames_and_its_colours() {
    let sandbox = Sandbox::new();
    sandbox.succeed(
        "run block --colour green --fit 65x48 -g 9 --seconds 2 --fps 12 -o a.mp4 -o a:b.webm",
    );
    for name in ["a.mp4", "file:a:b.webm"] {
        let decoded =
            sandbox.shell(&format!("ffmpeg -v error -i {name} -y f%02d.png && ls f*.png | wc -l"));
        assert_eq!(decoded.out.trim(), "24", "{}", decoded.err);
        let frame = sandbox.picture("f24.png");
        assert!(
            frame.dimensions() == (66, 48)
                && matches!(frame[(32, 24)].0, [0..=8, 247..=255, 0..=8])
        );
    }
}

#[cfg(unix)]
#[test]
fn an_ffmpeg_that_is_missing_or_fails_is_named_and_leaves_no_file() {
    let sandbox = Sandbox::new().with("PATH", ".");
    sandbox.refuse("run glider -g 2^60 -o a.mp4", 2, "there is no ffmpeg on the PATH");
    sandbox.succeed("run glider -g 4 -o a.apng");

    let sandbox = Sandbox::new().with("PATH", ".:/bin");
    sandbox.write("ffmpeg", "#!/bin/sh\ncase \"$*\" in *null*) cat >/dev/null;; *) echo No space left >&2; exit 1;; esac");
    sandbox.shell("chmod +x ffmpeg");
    sandbox.refuse("run glider -g 40 -o a.mp4", 3, "ffmpeg failed: No space left");
    assert!(!sandbox.path("a.mp4").exists() && !sandbox.shell("ls -a").out.contains(".lifeplus-"));
}

#[cfg(unix)]
#[test]
fn only_ffmpeg_s_own_errors_fail_a_film() {
    let wrapped = |lines: &str| {
        let sandbox = Sandbox::new();
        let real = sandbox.shell("command -v ffmpeg").out;
        sandbox.write("ffmpeg", &format!("#!/bin/sh\n{lines}\nexec {} \"$@\"\n", real.trim()));
        sandbox.shell("chmod +x ffmpeg");
        sandbox.with("PATH", ".:/bin")
    };
    let warning = "echo 'libfoo.so: no version information available' >&2";
    let sandbox = wrapped(warning);
    sandbox.succeed("run glider -g 4 -o a.mp4 -o a.webm");
    assert!(sandbox.path("a.mp4").exists() && sandbox.path("a.webm").exists());

    // With this limit on the size of a file, ffmpeg's writes fail as they do on a full disk.
    let sandbox = wrapped(&format!("{warning}; trap '' XFSZ; ulimit -f 8"));
    for film in ["a.mp4", "a.webm"] {
        let run = format!("run soup --size 200x200 --scale 1 -g 9 --engine cpu -o {film}");
        sandbox.refuse(&run, 3, "File too large");
        assert!(!sandbox.path(film).exists());
    }
}

#[test]
fn a_short_numbered_film_removes_a_longer_one_s_last_frames_and_nothing_else() {
    let sandbox = Sandbox::new();
    sandbox.succeed("run glider -g 11 --fit 32x32 -o f-%02d.png");
    sandbox.succeed("run glider --fit 40x40 -o f-12.png");
    sandbox.succeed("run glider --fit 32x32 -o f-20.png -o f-7.png -o g-07.png");
    sandbox.succeed("run glider -g 5 --fit 24x24 -o f-%02d.png");
    let is_there = |frame: &u32| sandbox.path(&format!("f-{frame:02}.png")).exists();
    assert_eq!((0..30).filter(is_there).collect::<Vec<u32>>(), [0, 1, 2, 3, 4, 5, 12, 20]);
    assert!(sandbox.path("f-7.png").exists() && sandbox.path("g-07.png").exists());

    sandbox.write("f-06.png", "This is long enough to be a picture, but it is not one.");
    sandbox.succeed("run glider -g 1 -o f-%02d.png");
    assert_eq!((0..30).filter(is_there).collect::<Vec<u32>>(), [0, 1, 6, 12, 20]);
}

#[test]
fn a_dive_has_more_frames_at_a_higher_rate_and_a_loop_has_no_seam() {
    let frames = |arguments: &str| {
        let sandbox = Sandbox::new();
        sandbox.succeed(&format!("run {arguments} --fit 160x120 -o %d.png"));
        (0..sandbox.files() - 1)
            .map(|frame| sandbox.picture(&format!("{frame}.png")))
            .collect::<Vec<_>>()
    };
    let [slow, fast] = [2, 4].map(|rate| frames(&format!("fractal-small --dive --fps {rate}")));
    assert!(
        fast.len() > slow.len() * 3 / 2
            && (fast.first(), fast.last()) == (slow.first(), slow.last())
    );

    let round = frames("fractal --loop --seconds 3 --fps 20");
    let change = |frame: usize| -> u64 {
        let next = &round[(frame + 1) % 60];
        round[frame].iter().zip(next.iter()).map(|(a, b)| u64::from(a.abs_diff(*b))).sum()
    };
    assert!(round.len() == 60 && change(59) <= (0..59).map(change).max().unwrap() * 11 / 10);
}

#[test]
fn a_recipe_on_the_command_line_is_the_same_as_in_a_scenario() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.toml",
        "rule = 'B13/S024V'\n[fractal]\ndigits = '1101'\narrangement = 'cross'\nfigure = 'glider'",
    );
    let [file, flags] =
        ["a.toml", "fractal --rule B13/S024V --digits 1101 --arrangement cross --figure glider"]
            .map(|source| sandbox.json(&format!("run {source} --levels 2")));
    assert_eq!(file["generation"], 0b1101_1101);
    assert_eq!((&file["population"], &file["bounds"]), (&flags["population"], &flags["bounds"]));
}

#[test]
fn a_bad_look_film_or_recipe_is_refused_before_any_work() {
    let sandbox = Sandbox::new();
    for (options, status, said) in [
        ("-o a.png --palette mauve", 2, "choose from vivid"),
        ("-o a.png --glow NaN", 2, "from 0 to 1"),
        ("-o a.png --margin 50", 2, "from 0 to 40"),
        ("-o a.png --trails 9 --fit 9000x9000", 2, "at most 33,554,432 pixels"),
        ("-o a.rle --palette ember", 2, "are for pictures"),
        ("-o a.png --seconds 3", 2, "are for films"),
        ("-o a.gif --fps 60", 2, "at most 50"),
        ("-o a.gif --seconds 2 --hold 1", 2, "too short"),
        ("-o a.apng.gz", 2, "plain file"),
        ("-o %d.png --fit 9000x10 --dive", 2, "8,192 a side"),
        ("--digits 101", 2, "give `fractal` as the source"),
    ] {
        sandbox.refuse(&format!("run acorn -g 2^60 --engine reference {options}"), status, said);
    }
    sandbox.refuse("run fractal --digits 000", 2, "must include a 1");
    sandbox.refuse("run fractal --arrangement nested --shift 101", 2, "at most half");
    sandbox.refuse("run fractal --levels 12 --rule B12/S3", 3, "turns to noise");
    sandbox.refuse("run fractal-small --loop -o a.gif", 2, "cannot loop");
}

#[test]
fn the_library_is_searched_and_its_figures_are_sources_and_layers() {
    let sandbox = Sandbox::new();
    assert_eq!(
        sandbox.succeed("figures eppstein").out.split_whitespace().nth(1),
        Some("weekender")
    );
    let both = sandbox.json("run figure:copperhead --colour red --layer blue=loafer@40,0");
    assert_eq!((&both["population"]["red"], &both["population"]["blue"]), (&28.into(), &20.into()));
}
