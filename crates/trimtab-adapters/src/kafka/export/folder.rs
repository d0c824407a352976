//! Writing an export to a folder, without losing an earlier one.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::Reassignment;
use super::files::{ELECTION, ROLLBACK, UNDO, WAVE, is_name};

/// Where the files are written before they take the place of earlier ones.
const STAGING: &str = ".unfinished";
/// The folder that has a numbered folder for each earlier export.
const EARLIER: &str = "earlier";

impl Reassignment {
    /// The files in `folder` that [`Self::write`] would move aside. The first wave is first.
    pub fn earlier_files(folder: impl AsRef<Path>) -> io::Result<Vec<PathBuf>> {
        let (folder, mut files) = (folder.as_ref(), Vec::new());
        for stem in [WAVE, ELECTION, ROLLBACK, UNDO] {
            let folder = if stem == UNDO { folder.join(UNDO) } else { folder.into() };
            files.extend(names_in(&folder)?.iter().filter(|name| is_name(name, stem)).map(|name| folder.join(name)));
        }
        Ok(files)
    }

    /// Puts the files in `folder`, which is made if need be. Those of an earlier export, which may be the only way back
    /// from waves that have run, are moved to a new folder in `folder/earlier`.
    ///
    /// If writing fails, the earlier export stays. The first wave is the first to go and the last to come, so a folder
    /// that has one has a whole export.
    pub fn write(&self, folder: impl AsRef<Path>) -> io::Result<()> {
        self.write_keeping(folder).map(drop)
    }

    /// As [`Self::write`], and gives the folder to which an earlier export was moved, if there was one that differs.
    pub fn write_keeping(&self, folder: impl AsRef<Path>) -> io::Result<Option<PathBuf>> {
        let (folder, files) = (folder.as_ref(), self.files());
        let (earlier, staging) = (Self::earlier_files(folder)?, folder.join(STAGING));
        let is_there =
            |(path, text): &(PathBuf, String)| fs::read(folder.join(path)).is_ok_and(|old| old == text.as_bytes());
        if earlier.len() == files.len() && files.iter().all(is_there) {
            return fs::create_dir_all(folder).map(|()| None);
        }
        fs::create_dir_all(&staging)?;
        let staged = |at: usize| staging.join(at.to_string());
        let replace = || {
            for (at, (path, text)) in files.iter().enumerate() {
                fs::create_dir_all(folder.join(path).parent().unwrap_or(folder))?;
                trimtab_io::write_atomically(staged(at), |out| out.write_all(text.as_bytes()))?;
            }
            let kept = (!earlier.is_empty()).then(|| move_aside(folder, &earlier)).transpose()?;
            files.iter().enumerate().rev().try_for_each(|(at, (path, _))| fs::rename(staged(at), folder.join(path)))?;
            Ok(kept)
        };
        let (kept, cleared) = (replace(), fs::remove_dir_all(&staging));
        kept.and_then(|kept| cleared.map(|()| kept))
    }
}

/// Moves `files` from `folder` to the next numbered folder, and gives that.
fn move_aside(folder: &Path, files: &[PathBuf]) -> io::Result<PathBuf> {
    let parent = folder.join(EARLIER);
    fs::create_dir_all(&parent)?;
    let last = names_in(&parent)?.iter().filter_map(|name| name.parse::<u32>().ok()).max();
    let kept = parent.join(format!("{:03}", last.map_or(1, |last| u64::from(last) + 1)));
    // This fails if the folder is there, so nothing in one is ever replaced.
    fs::create_dir(&kept)?;
    for file in files {
        let path = kept.join(file.strip_prefix(folder).expect("the file was found in the folder"));
        fs::create_dir_all(path.parent().unwrap_or(&kept))?;
        fs::rename(file, path)?;
    }
    Ok(kept)
}

/// In order. A folder that is not there has none.
fn names_in(folder: &Path) -> io::Result<Vec<String>> {
    let entries = match fs::read_dir(folder) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries?.collect::<io::Result<Vec<_>>>()?,
    };
    let mut names: Vec<_> = entries.iter().filter_map(|entry| entry.file_name().into_string().ok()).collect();
    names.sort_unstable();
    Ok(names)
}
