//! `census` and `search`.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

#[test]
fn a_census_names_each_plane_s_objects_and_their_figures() {
    let sandbox = Sandbox::new().without_adapters();
    let said = sandbox.succeed("census acorn").out;
    assert!(
        said.starts_with("Each plane settles at generation 5,206 into 139 objects.\n  41  blinker"),
        "{said}"
    );
    let report = sandbox.json("census empty --layer red=blinker --layer blue=xp15_4r4z4r4@-1,-4");
    assert_eq!(
        report["planes"],
        json!({"red": {"xp2_7": 1}, "green": {}, "blue": {"xp15_4r4z4r4": 1}})
    );
    assert_eq!([&report["settled"], &report["figures"][0]["period"]], [0, 30]);
    assert_eq!(sandbox.json("census acorn -g 100")["settled"], Value::Null);
    assert_eq!(
        sandbox.json("census glider --colours majority --colour red")["objects"],
        json!({"xq4_153_0_0": 1})
    );
    sandbox.refuse("census soup --size 9x9x9", 2, "flat boards");
}

#[test]
fn the_gallery_s_finds_are_made_by_the_soups_that_it_names() {
    let sandbox = Sandbox::new().without_adapters();
    for (scenario, count) in [("overlaps", 7), ("motley", 9)] {
        let text = sandbox.succeed(&format!("scenarios {scenario}")).out;
        let finds: Vec<&str> = text.split("# coloursoup").skip(1).collect();
        assert_eq!(finds.len(), count);
        for find in finds {
            let (soup, code) = (find.lines().next().unwrap(), find.split('"').nth(1).unwrap());
            let census = sandbox.json(&format!("census coloursoup{soup}")).to_string();
            assert!(census.contains(&format!("\"{code}\"")), "{soup} does not make {code}");
        }
    }
}

#[test]
fn shards_are_merged_but_no_haul_is_lost_or_counted_twice() {
    let sandbox = Sandbox::new().without_adapters();
    sandbox.succeed("search --seed k_a --soups 20 -o a.json");
    sandbox.succeed("search --seed k_a --first 20 --soups 11 -o b.json");
    let whole = sandbox.json("search --seed k_a --soups 31");
    assert_eq!(sandbox.json("search --merge b.json a.json -o all.json -o finds.png"), whole);
    let sheet = sandbox.picture("finds.png");
    assert!(
        sheet.height() > 600 && sheet.pixels().any(|pixel| pixel.0[0] > 200 && pixel.0[2] < 100)
    );

    let kept = sandbox.read("all.json");
    sandbox.refuse("search --merge a.json all.json", 2, "soups 0 to 19 would count twice");
    sandbox.refuse("search --merge a.json -o all.json", 2, "other soups, which would be lost");
    sandbox.refuse("search --seed k_b -o all.json", 2, "its seed is `k_a`");
    sandbox.refuse("search --rule highlife -o all.json", 2, "its rule");
    sandbox.refuse("search -o glider.rle", 2, "not the haul");
    sandbox.refuse("search --merge a.json --rule highlife", 2, "cannot be used with");
    assert_eq!(sandbox.read("all.json"), kept);
    assert_eq!(
        serde_json::from_str::<Value>(&sandbox.succeed("search --merge all.json -o -").out)
            .unwrap(),
        whole
    );
}

#[cfg(unix)]
#[test]
fn a_search_that_is_stopped_or_killed_goes_on_to_the_same_haul() {
    for (signal, status) in [("INT", Some(130)), ("KILL", None)] {
        let sandbox = Sandbox::new().without_adapters();
        let mut search = sandbox.command("search --soups 1e12 -o haul.json");
        let search = search
            .stdout(std::process::Stdio::piped())
            .stderr(std::process::Stdio::piped())
            .spawn()
            .unwrap();
        let began = std::time::Instant::now();
        while !sandbox.path("haul.json").exists() {
            assert!(began.elapsed().as_secs() < 120, "no haul");
            std::thread::sleep(std::time::Duration::from_millis(20));
        }
        sandbox.refuse("search -o haul.json", 2, "in use by another run");
        sandbox.shell(&format!("kill -{signal} {}", search.id()));
        assert_eq!(search.wait_with_output().unwrap().status.code(), status);

        let saved: Value = serde_json::from_str(&sandbox.read("haul.json")).unwrap();
        let soups = saved["ranges"]
            .as_array()
            .unwrap()
            .last()
            .map_or(0, |range| range[1].as_u64().unwrap())
            + 50;
        let whole = sandbox
            .json(&format!("search --seed {} --soups {soups}", saved["seed"].as_str().unwrap()));
        assert_eq!(sandbox.json(&format!("search --soups {soups} -o haul.json")), whole);
    }
}

#[test]
fn a_search_says_why_it_cannot_be_made() {
    let sandbox = Sandbox::new().without_adapters();
    sandbox.refuse("search --rule seeds", 3, "explode");
    sandbox.refuse("search --rule 345/2/4", 2, "a search");
    sandbox.refuse("search --size 8x8", 2, "at least 16x16");
    sandbox.refuse("search --symmetry C3", 2, "D8_4");
}

#[test]
fn collisions_are_listed_and_saved_and_each_opens_as_what_it_is_said_to_make() {
    let sandbox = Sandbox::new().without_adapters();
    let all = sandbox.json("collide --gliders 2 -o all.rle -o all.png");
    assert_eq!(all["collisions"].as_array().unwrap().len(), 71);
    assert_eq!(sandbox.read("all.rle").matches("LABEL").count(), 71);
    let said = sandbox.succeed("collide --gliders 2 --makes eater").out;
    let source = said.split_whitespace().last().unwrap();
    assert_eq!(sandbox.json(&format!("census {source}"))["planes"]["red"], json!({"xs7_178c": 1}));
    sandbox.refuse("collide --gliders 4", 2, "gliders");
    sandbox.refuse("collide --gliders 2 --rule seeds", 2, "glider");
}
