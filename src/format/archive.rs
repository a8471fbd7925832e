//! Zip files as Golly has them: a pattern, with the rules that it needs. Nothing is unpacked to disk, and scripts are
//! never read.

use std::io::{Cursor, Read};
use std::path::Path;
use std::rc::Rc;

use zip::ZipArchive;

use super::Input;
use super::input::{Allowance, unreadable};
use crate::fault::{Fault, Result};

/// A zip's directory is at its end, so all of it is read into memory.
pub const LARGEST: u64 = 1 << 30;

const MOST_LISTED: usize = 40;

/// The extensions of patterns, and those of files that are taken for patterns only if there are no others.
const PATTERNS: [&[&str]; 2] =
    [&["rle", "mc", "mcl", "lif", "life", "cells", "rle3"], &["", "txt"]];

pub struct Archive {
    name: String,
    zip: ZipArchive<Cursor<Rc<[u8]>>>,
    allowance: Allowance,
}

impl Archive {
    pub fn new(name: &str, bytes: Vec<u8>, allowance: Allowance) -> Result<Self> {
        let zip = ZipArchive::new(Cursor::new(bytes.into())).map_err(|cause| {
            unreadable(name, format!("it is a zip that is damaged or cut short ({cause})"))
        })?;
        Ok(Self { name: name.into(), zip, allowance })
    }

    /// The files, without the hidden ones that macOS adds.
    fn members(&self) -> Vec<String> {
        let is_shown = |name: &String| !name.ends_with('/') && !last_part(name).starts_with('.');
        self.zip.file_names().flatten().map(String::from).filter(is_shown).collect()
    }

    fn patterns(&self) -> Vec<String> {
        let having = |extensions: &[&str]| -> Vec<String> {
            let has_one = |name: &String| {
                let name = name.to_lowercase();
                let extension =
                    Path::new(name.trim_end_matches(".gz")).extension().unwrap_or_default();
                extensions.iter().any(|known| extension == *known)
            };
            self.members().into_iter().filter(has_one).collect()
        };
        PATTERNS.into_iter().map(having).find(|found| !found.is_empty()).unwrap_or_default()
    }

    /// The member that is `wanted`, or else the only pattern.
    pub fn choose(&self, wanted: Option<&str>) -> Result<String> {
        let patterns = self.patterns();
        let problem = match (wanted, &patterns[..]) {
            (Some(wanted), _) if self.members().iter().any(|name| name == wanted) => {
                return Ok(wanted.into());
            }
            (None, [only]) => return Ok(only.clone()),
            (_, []) => {
                return Err(unreadable(&self.name, "it holds no pattern, and scripts are not run"));
            }
            (Some(wanted), _) => format!("has no {wanted}"),
            (None, _) => format!("holds {} patterns", patterns.len()),
        };
        let line = |member: &String| {
            format!("\n    {}/{}", self.name, member.replace(char::is_control, " "))
        };
        let listed: String = patterns.iter().take(MOST_LISTED).map(line).collect();
        let more = if patterns.len() > MOST_LISTED { "\n    …" } else { "" };
        Err(Fault::input(format!("{} {problem}; open one of these:{listed}{more}", self.name)))
    }

    pub fn unpack(&self, member: &str) -> Result<Vec<u8>> {
        let mut zip = self.zip.clone();
        let file = zip.by_name(member).map_err(|cause| unreadable(&self.name, cause))?;
        let stated = file.size();
        self.allowance.check_unpacked(&self.name, stated)?;
        crate::host::check_memory(stated.into(), "unpacking the zip")?;
        // One byte more than is stated shows a size that is false, and reaches the end, where the checksum is tested.
        let mut bytes = Vec::new();
        file.take(stated + 1)
            .read_to_end(&mut bytes)
            .map_err(|cause| unreadable(&self.name, cause))?;
        if bytes.len() as u64 != stated {
            return Err(unreadable(&self.name, "a file in it is not of the size that it states"));
        }
        Ok(bytes)
    }

    /// The `.rule` file of this name, in any folder.
    pub fn rule(&self, name: &str) -> Option<Result<Input<'static>>> {
        let file = format!("{name}.rule");
        let member = self.members().into_iter().find(|member| last_part(member) == file)?;
        let shown = format!("{}/{file}", self.name);
        Some(self.unpack(&member).and_then(|bytes| Input::new(&shown, Cursor::new(bytes), false)))
    }
}

fn last_part(member: &str) -> &str {
    member.rsplit(['/', '\\']).next().unwrap_or(member)
}
