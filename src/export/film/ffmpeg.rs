//! MP4 and WebM, by piping raw frames to ffmpeg.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Seek, Write};
use std::process::{Child, Command, Stdio};

use glam::UVec2;
use image::RgbImage;

use super::Encoder;
use crate::export::Kind;
use crate::fault::{Fault, Result};
use crate::format::{Destination, Staged};

/// With `-loglevel level+error`, ffmpeg puts one of these in each message of its own.
const ERROR_TAGS: [&str; 3] = ["[error] ", "[fatal] ", "[panic] "];

pub struct Video {
    /// Declared first so that it is dropped first: ffmpeg must close the file before `staged` removes it.
    ffmpeg: Ffmpeg,
    staged: Staged,
}

struct Ffmpeg {
    child: Child,
    /// A temporary file, since a pipe could fill up and block ffmpeg.
    stderr: File,
}

/// Encodes one small frame, which shows both that there is an ffmpeg and that it has the codec.
pub fn check(kind: Kind) -> Result<()> {
    let trial = Ffmpeg::start(kind, UVec2::splat(16), 1, "-f null", "-".as_ref());
    let tried =
        trial.and_then(|mut ffmpeg| ffmpeg.send(&[0; 16 * 16 * 3]).and_then(|()| ffmpeg.end()));
    tried.map_err(|cause| {
        let problem = match cause.kind() {
            io::ErrorKind::NotFound => {
                "there is no ffmpeg on the PATH (on Debian: apt install ffmpeg)".into()
            }
            _ => cause.to_string(),
        };
        Fault::input(format!("{problem}; .gif, .apng and frame-%04d.png need no other program"))
    })
}

impl Video {
    pub fn begin(destination: &Destination, kind: Kind, size: UVec2, rate: u32) -> Result<Self> {
        let (staged, path) = destination.reserve()?;
        let container = if kind == Kind::Mp4 { "-movflags +faststart -f mp4" } else { "-f webm" };
        // Without `file:`, ffmpeg would take a colon in the name for a protocol.
        let url = [OsStr::new("file:"), path.as_os_str()].join(OsStr::new(""));
        let ffmpeg = Ffmpeg::start(kind, size, rate, container, &url);
        Ok(Self { ffmpeg: ffmpeg.map_err(|cause| destination.failure(cause))?, staged })
    }
}

impl Encoder for Video {
    fn add(&mut self, picture: &RgbImage, frames: u32) -> io::Result<()> {
        (0..frames).try_for_each(|_| self.ffmpeg.send(picture))
    }

    fn finish(mut self: Box<Self>) -> Result<Staged> {
        self.ffmpeg.end().map_err(|cause| self.staged.destination().failure(cause))?;
        Ok(self.staged)
    }
}

impl Ffmpeg {
    fn start(kind: Kind, size: UVec2, rate: u32, container: &str, url: &OsStr) -> io::Result<Self> {
        let input = format!("-f rawvideo -pix_fmt rgb24 -s {}x{} -r {rate} -i -", size.x, size.y);
        // Players need even sides and yuv420p, and guess the colour matrix unless it is stated.
        let colour = "-vf pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709,format=yuv420p \
                      -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1";
        let codec = match kind {
            Kind::Mp4 => "-c:v libx264 -preset faster -crf 20",
            _ => "-c:v libvpx-vp9 -crf 30 -b:v 0 -cpu-used 5 -row-mt 1",
        };
        let arguments = ["-y -loglevel level+error", &input, colour, codec, container];
        let stderr = tempfile::tempfile()?;
        let mut command = Command::new("ffmpeg");
        command.args(arguments.iter().flat_map(|group| group.split_whitespace())).arg(url);
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(stderr.try_clone()?);
        // In its own process group ffmpeg does not get Ctrl-C, so a stopped film can still be finished.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        #[cfg(windows)]
        {
            use std::os::windows::process::CommandExt;
            const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
            command.creation_flags(CREATE_NEW_PROCESS_GROUP);
        }
        Ok(Self { child: command.spawn()?, stderr })
    }

    fn send(&mut self, frame: &[u8]) -> io::Result<()> {
        let sent = self.child.stdin.as_mut().map_or(Ok(()), |pipe| pipe.write_all(frame));
        sent.or_else(|cause| self.end().and(Err(cause)))
    }

    /// Some versions of ffmpeg report a full disk and yet exit with success, so a line that ffmpeg
    /// tags as an error is a failure too. Other lines come from the loader, a library or a wrapper
    /// script. They fail nothing, but the last of them may explain a bad exit status.
    fn end(&mut self) -> io::Result<()> {
        let status = self.child.wait()?;
        let failure =
            |reason: &str| io::Error::other(Fault::limit(format!("ffmpeg failed: {reason}")));
        let mut reason = status.to_string();
        self.stderr.rewind()?;
        for line in BufReader::new(&self.stderr).split(b'\n') {
            let line = String::from_utf8_lossy(&line?).trim().to_owned();
            if let Some(tag) = ERROR_TAGS.into_iter().find(|tag| line.contains(tag)) {
                return Err(failure(&line.replacen(tag, "", 1)));
            }
            if !line.is_empty() {
                reason = format!("{line} ({status})");
            }
        }
        if status.success() { Ok(()) } else { Err(failure(&reason)) }
    }
}

impl Drop for Ffmpeg {
    fn drop(&mut self) {
        // ffmpeg has exited already, unless the film was cancelled.
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
