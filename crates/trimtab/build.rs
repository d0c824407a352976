//! Embeds the specs' pages, for `trimtab specs NAME`.
//!
//! `pages` links to docs/specs, and `cargo package` puts copies in its place. A checkout that has no symbolic links
//! still builds, and its command describes only the fields.

use std::fmt::Write;
use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=pages");
    let mut files: Vec<_> = fs::read_dir("pages").into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    files.sort();
    let mut table = String::new();
    for file in files {
        let name = file.file_name().and_then(|name| name.to_str()?.strip_suffix(".md"));
        if let Some(kind) = name.filter(|name| name.ends_with("Spec")) {
            let page = fs::read_to_string(&file)?;
            let written = page.split_once("-->").map_or("", |(_generated, written)| written.trim());
            writeln!(table, "({kind:?}, {written:?}),").map_err(io::Error::other)?;
        }
    }
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?);
    fs::write(out.join("pages.rs"), format!("&[{table}]"))
}
