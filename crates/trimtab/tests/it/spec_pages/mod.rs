//! The pages of docs/specs. Each has a generated head, and then the sections of capacitySpec.md.
//!
//! `UPDATE_DOCS=1 cargo test -p trimtab --test it spec_pages` rewrites the parts that are generated.

#[cfg(feature = "microlp")]
mod exact;
pub mod examples;
mod tables;

use std::fs;
use std::path::PathBuf;

use trimtab::catalogue::{self, Kind};

/// Ends the generated head of a page.
const MARK: &str = "<!-- The text above is generated: UPDATE_DOCS=1 cargo test -p trimtab --test it spec_pages -->\n";

pub fn doc_path(name: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../docs").join(name)
}

pub fn read_doc(name: &str) -> String {
    fs::read_to_string(doc_path(name)).unwrap_or_else(|error| panic!("docs/{name}: {error}"))
}

struct Page {
    kind: &'static Kind,
    file: String,
    /// What follows the generated head.
    body: String,
}

/// The text under a second-level heading.
fn section<'a>(body: &'a str, heading: &str) -> Option<&'a str> {
    let (_, rest) = body.split_once(&format!("\n## {heading}\n"))?;
    rest.split("\n## ").next().map(str::trim)
}

fn body_of(file: &str) -> String {
    let text = read_doc(file);
    format!("\n{}", text.split_once(MARK).map_or(&*text, |(_, body)| body).trim_start())
}

/// Every kind must have a page.
fn pages() -> Vec<Page> {
    let files = catalogue::kinds().iter().map(|kind| (kind, format!("specs/{}.md", kind.name)));
    files.map(|(kind, file)| Page { kind, body: body_of(&file), file }).collect()
}

/// Checks that a file is `text`, or makes it so under `UPDATE_DOCS`.
fn expect_file(file: &str, text: &str) {
    if fs::read_to_string(doc_path(file)).is_ok_and(|found| found == text) {
        return;
    }
    assert!(std::env::var_os("UPDATE_DOCS").is_some(), "docs/{file} is out of date; run this test with UPDATE_DOCS=1");
    trimtab::io::write_atomically(doc_path(file), |out| out.write_all(text.as_bytes())).unwrap();
}

#[test]
fn tables_are_those_of_the_catalogue() {
    for page in pages() {
        expect_file(&page.file, &format!("{}\n{MARK}{}", tables::head(page.kind), page.body));
    }
    let file = format!("specs/{}", tables::SHARED_PAGE);
    expect_file(&file, &format!("{}\n{MARK}{}", tables::shared_head(), body_of(&file)));
}

#[test]
fn one_page_gathers_the_differences_from_rebalancer() {
    let mut text = format!(
        "# Differences from Rebalancer\n\nA model that is written for Meta's Rebalancer means the same here, except as below.\n\
         Each passage is taken from the page that its heading links to, and is edited there.\n\n{}",
        MARK.replace("above", "below")
    );
    let shared = format!("specs/{}", tables::SHARED_PAGE);
    let pages = pages().into_iter().map(|page| (page.kind.name, page.file, page.body));
    for (title, file, body) in [("Many specs", shared.clone(), body_of(&shared))].into_iter().chain(pages) {
        if let Some(passage) = section(&body, "Rebalancer differs") {
            text += &format!("\n## [{title}]({file})\n\n{}\n", passage.replace("](", "](specs/"));
        }
    }
    expect_file("rebalancer.md", &text);
}

#[test]
fn pages_have_the_same_sections() {
    let all = ["Meaning", "Example", "Edge cases", "Exact backends", "Rebalancer differs"];
    for page in pages() {
        let found: Vec<_> = page.body.lines().filter_map(|line| line.strip_prefix("## ")).collect();
        assert!(found == all || found == all[..4], "{} has {found:?}", page.file);
        let exact = section(&page.body, "Exact backends").unwrap();
        assert!(exact.starts_with("Yes") || exact.starts_with("No"), "{}: say Yes or No first", page.file);
    }
}

#[test]
fn examples_give_the_numbers_that_they_state() {
    for page in pages() {
        let problems = examples::run(&page.file, &page.body);
        let shows_the_spec = |example: &examples::Example| example.text.contains(page.kind.name);
        assert!(problems.iter().any(shows_the_spec), "{} has no example of its spec", page.file);
    }
}

#[test]
#[cfg(all(feature = "cli", unix))]
fn the_command_prints_each_page() {
    for Page { kind, body, .. } in pages() {
        let ran = std::process::Command::new(env!("CARGO_BIN_EXE_trimtab")).args(["specs", kind.name]).output();
        let printed = String::from_utf8(ran.unwrap().stdout).unwrap();
        let fields = kind.records().into_iter().flat_map(|record| record.fields());
        let head = fields.flat_map(|field| [field.name, field.doc]).chain([kind.purpose(), kind.roles()]);
        for text in head.chain(body.lines().filter(|line| !line.contains("]("))) {
            assert!(printed.contains(text), "{}: {text}", kind.name);
        }
        assert!(!printed.contains(".md"), "{} has a link that a terminal cannot follow", kind.name);
    }
}

#[test]
fn the_index_leads_to_every_spec_and_sets_apart_those_that_are_carried_over() {
    let index = read_doc("specs/README.md");
    let (main, carried_over) = index.split_once("## For models from Rebalancer").unwrap();
    for kind in catalogue::kinds() {
        let link = format!("[{0}]({0}.md)", kind.name);
        assert_eq!(main.contains(&link), !kind.carried_over, "{}", kind.name);
        assert_eq!(carried_over.contains(&format!("\n| {link}")), kind.carried_over, "{}", kind.name);
    }
}
