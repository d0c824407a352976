//! The modules of the search can be read in an order, each after those that it uses.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

fn entries(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect()
}

fn text(path: &Path) -> String {
    if path.is_dir() {
        entries(path).iter().map(|path| text(path)).collect()
    } else {
        fs::read_to_string(path).unwrap()
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(|word| !word.is_empty())
}

/// The names that `use` statements take from the module that is called `parent` there.
fn imported<'a>(text: &'a str, parent: &str) -> Vec<&'a str> {
    let opening = format!("\nuse {parent}::");
    let statements = text.split(opening.as_str()).skip(1).map(|rest| rest.split(';').next().unwrap());
    statements.flat_map(|path| words(path).take(if path.starts_with('{') { usize::MAX } else { 1 })).collect::<Vec<_>>()
}

/// The modules of a folder that are in a circle, or use one that is.
fn in_circles(folder: &Path, is_root: bool) -> Vec<String> {
    let (index, parent) = if is_root { ("lib", "crate") } else { ("mod", "super") };
    let name = |path: &PathBuf| path.file_stem().unwrap().to_str().unwrap().to_owned();
    let exports = fs::read_to_string(folder.join(format!("{index}.rs"))).unwrap_or_default();
    let exports = exports.split("use ").skip(1).map(|rest| Vec::from_iter(words(rest.split(';').next().unwrap())));
    let home: BTreeMap<_, _> =
        exports.flat_map(|path| path.clone().into_iter().map(move |item| (item, path[0]))).collect();
    let uses = |path: &PathBuf| {
        // Within a folder, only its index has the same parent.
        let own = if path.is_dir() && !is_root { text(&path.join("mod.rs")) } else { text(path) };
        let used = imported(&own, parent).into_iter().map(|item| home.get(item).copied().unwrap_or(item).to_owned());
        used.filter(|used| *used != name(path)).collect::<BTreeSet<_>>()
    };
    let mut left: BTreeMap<_, _> = entries(folder).iter().map(|path| (name(path), uses(path))).collect();
    while let Some(free) = left.iter().find(|(_, used)| used.iter().all(|used| !left.contains_key(used))) {
        left.remove(&free.0.clone());
    }
    let inner = entries(folder).into_iter().filter(|path| path.is_dir()).flat_map(|path| in_circles(&path, false));
    left.into_keys().map(|module| format!("{}/{module}", folder.display())).chain(inner).collect()
}

#[test]
fn no_modules_of_the_search_import_each_other() {
    for name in ["bound", "eval", "local"] {
        let source = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../crates/trimtab-{name}/src"));
        assert_eq!(in_circles(&source, true), Vec::<String>::new());
    }
}
