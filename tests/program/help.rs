//! `--help`, completions and man pages.

use crate::sandbox::Sandbox;

#[test]
fn every_command_has_an_example_a_man_page_and_completions() {
    let sandbox = Sandbox::new();
    let help = sandbox.succeed("--help").out;
    let listed = help.split("Commands:\n").nth(1).unwrap().split("\n\n").next().unwrap().lines();
    let commands: Vec<&str> = listed
        .filter_map(|line| line.strip_prefix("  ")?.split(' ').next())
        .filter(|name| !["", "help"].contains(name))
        .collect();
    assert!(commands.len() >= 11, "{commands:?}");
    sandbox.succeed("man pages");
    let scripts = ["bash", "zsh", "fish", "powershell"]
        .map(|shell| sandbox.succeed(&format!("completions {shell}")).out);
    for command in commands {
        let help = sandbox.succeed(&format!("{command} --help")).out;
        assert!(
            help.split_once("Example")
                .is_some_and(|(_, example)| example.contains(&format!("  lifeplus {command}"))),
            "{command}"
        );
        assert!(sandbox.read(&format!("pages/lifeplus-{command}.1")).contains(".SH OPTIONS"));
        assert!(scripts.iter().all(|script| script.contains(command)));
        assert!(
            include_str!("../../docs/commands.md").contains(&format!("lifeplus {command}")),
            "{command}"
        );
    }
    assert!(scripts[0].contains("auto gpu cpu hashlife reference"));
    assert!(sandbox.succeed("man").out.contains(".TH lifeplus 1"));
}
