//! Runs the program in a folder of its own.

use std::path::PathBuf;
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_lifeplus");

pub struct Sandbox {
    folder: TempDir,
    variables: Vec<(&'static str, String)>,
}

pub struct Finished {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl From<Output> for Finished {
    fn from(output: Output) -> Self {
        let [out, err] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: output.status.code().expect(&err), out, err }
    }
}

impl Sandbox {
    /// It starts with `glider.rle`, and with no display.
    pub fn new() -> Self {
        let sandbox = Self { folder: TempDir::new().unwrap(), variables: Vec::new() };
        sandbox.write("glider.rle", "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n");
        sandbox
    }

    pub fn with(mut self, variable: &'static str, value: &str) -> Self {
        self.variables.push((variable, value.into()));
        self
    }

    /// Limits wgpu to a back end that this build does not have.
    pub fn without_adapters(self) -> Self {
        self.with("WGPU_BACKEND", "noop")
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        std::fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn picture(&self, name: &str) -> image::RgbImage {
        image::open(self.path(name)).unwrap().into_rgb8()
    }

    /// Apart from the program's settings.
    pub fn files(&self) -> usize {
        self.folder
            .path()
            .read_dir()
            .unwrap()
            .filter(|entry| entry.as_ref().unwrap().file_name() != "config")
            .count()
    }

    pub fn tool(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(self.folder.path())
            .env("LIFEPLUS_CONFIG", self.path("config"))
            .env("TMPDIR", self.folder.path());
        for variable in ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET", "NO_COLOR"] {
            command.env_remove(variable);
        }
        command.envs(self.variables.iter().cloned());
        command
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.tool(PROGRAM);
        command.args(arguments.split_whitespace());
        command
    }

    /// Runs a line of shell, in which `$L` is the program.
    #[cfg(unix)]
    pub fn shell(&self, line: &str) -> Finished {
        self.tool("sh").env("L", PROGRAM).args(["-c", line]).output().unwrap().into()
    }

    pub fn run(&self, arguments: &str) -> Finished {
        self.command(arguments).output().unwrap().into()
    }

    #[track_caller]
    pub fn succeed(&self, arguments: &str) -> Finished {
        let finished = self.run(arguments);
        assert_eq!(finished.status, 0, "{arguments}: {}", finished.err);
        finished
    }

    #[track_caller]
    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.succeed(&format!("{arguments} --json")).out).unwrap()
    }

    #[track_caller]
    pub fn refuse(&self, arguments: &str, status: i32, said: &str) {
        let Finished { status: found, out, err } = self.run(arguments);
        assert_eq!((found, out.as_str()), (status, ""), "{arguments}: {err}");
        assert!(err.contains(said), "{arguments}: {err}");
    }
}
