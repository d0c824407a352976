//! Replacing a file without ever leaving half of it.

use std::{
    fs::{self, OpenOptions},
    io::{self, Write},
    path::{Path, PathBuf},
};

use atomic_write_file::AtomicWriteFile;

/// Gives `path` what `write` writes, or leaves it as it was if anything fails.
///
/// A symbolic link stays, and its target is replaced. A pipe, a device or an open descriptor such as `/dev/stdout`
/// cannot be replaced, so it is written to directly.
pub fn write_atomically(
    path: impl AsRef<Path>,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let path = path.as_ref();
    match replaceable_target(path)? {
        Some(target) => {
            let mut file = AtomicWriteFile::open(target)?;
            write(&mut file)?;
            file.commit()
        }
        None => write(&mut OpenOptions::new().append(true).open(path)?),
    }
}

/// Fails if [`write_atomically`] could not begin, and changes nothing. A pipe is not opened, as that would end it.
pub fn check_writable(path: impl AsRef<Path>) -> io::Result<()> {
    let path = path.as_ref();
    if path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator) {
        return Err(io::ErrorKind::IsADirectory.into());
    }
    replaceable_target(path)?.map_or(Ok(()), |target| AtomicWriteFile::open(target)?.discard())
}

/// The regular file, which need not exist yet, that `path` leads to.
fn replaceable_target(path: &Path) -> io::Result<Option<PathBuf>> {
    // This also refuses a loop of links, so the walk below ends.
    match fs::metadata(path) {
        Ok(found) if !found.is_file() => return Ok(None),
        Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
        _ => {}
    }
    let mut path = std::path::absolute(path)?;
    loop {
        let folder = fs::canonicalize(path.parent().unwrap_or(&path))?;
        // A descriptor may lead to a regular file, but whoever opened it would not see a replacement.
        if folder.starts_with("/proc") || folder.starts_with("/dev/fd") {
            return Ok(None);
        }
        match fs::read_link(&path) {
            Ok(target) => path = folder.join(target),
            Err(_) => return Ok(Some(path)),
        }
    }
}
