//! Bytes on disk: encodings, gzip, and replacing a file.

use std::{fs, io, io::Write};

use flate2::{Compression, write::GzEncoder};
use trimtab_io::{parse_problem, read_problem, write_atomically};

const TEXT: &str = "{\"assignment\":\r\n {\"köln\": [\"a\"]}}\r\n";

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let marked = format!("\u{feff}{TEXT}");
    let (head, tail) = TEXT.as_bytes().split_at(9);
    let forms: [Vec<u8>; 5] = [
        marked.clone().into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        gzip(marked.as_bytes()),
        [gzip(head), gzip(tail)].concat(),
    ];
    for bytes in forms {
        assert_eq!(parse_problem(bytes).unwrap().containers().name(0), "köln");
    }
}

#[test]
fn damaged_bytes_are_refused() {
    let latin1: Vec<u8> = TEXT.chars().map(|c| c as u8).collect();
    assert_eq!(parse_problem(latin1).unwrap_err().to_string(), "2:5: this is not UTF-8 text; save the file as UTF-8");
    let zipped = gzip(TEXT.as_bytes());
    assert!(parse_problem(&zipped[..zipped.len() - 3]).unwrap_err().to_string().starts_with("cannot be unzipped: "));
}

#[test]
fn errors_name_the_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("fleet.json");
    let error = || read_problem(&path).unwrap_err().to_string();
    assert!(error().starts_with(&format!("{}: cannot be read: ", path.display())));
    fs::write(&path, r#"{"assignment": 3}"#).unwrap();
    assert_eq!(error(), format!("{}:1:16: /assignment: expected a map, found 3", path.display()));
}

#[test]
fn a_failed_write_leaves_the_old_file_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("solution.json");
    write_atomically(&path, |out| out.write_all(b"old")).unwrap();
    write_atomically(&path, |out| out.write_all(b"ne").and(Err(io::Error::other("disk full")))).unwrap_err();
    assert_eq!((fs::read(&path).unwrap(), fs::read_dir(&folder).unwrap().count()), (b"old".to_vec(), 1));
}

#[cfg(unix)]
#[test]
fn a_link_stays_and_its_target_keeps_its_mode() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = tempfile::tempdir().unwrap();
    let (link, target) = (folder.path().join("latest.json"), folder.path().join("monday.json"));
    symlink("monday.json", &link).unwrap();
    write_atomically(&link, |out| out.write_all(b"first")).unwrap();
    fs::set_permissions(&target, fs::Permissions::from_mode(0o640)).unwrap();
    write_atomically(&link, |out| out.write_all(b"second")).unwrap();
    assert!(link.is_symlink());
    assert_eq!(fs::read(&target).unwrap(), b"second");
    assert_eq!(fs::metadata(&target).unwrap().permissions().mode() & 0o777, 0o640);
}

#[cfg(target_os = "linux")]
#[test]
fn an_open_descriptor_is_written_to_not_replaced() {
    use std::os::fd::AsRawFd;
    let mut log = tempfile::NamedTempFile::new().unwrap();
    log.write_all(b"before, ").unwrap();
    write_atomically(format!("/dev/fd/{}", log.as_raw_fd()), |out| out.write_all(b"after")).unwrap();
    assert_eq!(fs::read(log.path()).unwrap(), b"before, after");
}
