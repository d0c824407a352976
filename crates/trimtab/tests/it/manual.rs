//! The commands in the manual work, and print what it says. Its Rust is run by the examples' doctests.

use std::fs;
use std::path::Path;

use crate::support::Folder;

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

/// A folder that looks like a checkout.
fn checkout() -> Folder {
    let folder = Folder::new();
    for examples in ["problems", "locality", "tables", "kafka", "kubernetes", "opensearch"] {
        let examples = &format!("examples/{examples}");
        fs::create_dir_all(folder.path(examples)).unwrap();
        for file in fs::read_dir(Path::new(ROOT).join(examples)).unwrap().map(Result::unwrap) {
            fs::copy(file.path(), folder.path(examples).join(file.file_name())).unwrap();
        }
    }
    folder
}

/// Runs the page's `trimtab` commands in order, and counts them. In a `console` block, the lines under a command must be
/// among those that it prints, in order; one that ends in `...` only has to begin so.
fn run_page(page: &str) -> usize {
    let (folder, text) = (checkout(), fs::read_to_string(Path::new(ROOT).join(page)).unwrap());
    let mut commands = 0;
    for block in text.split("```").skip(1).step_by(2) {
        let (language, body) = block.split_once('\n').unwrap();
        if let Some((_, name)) = language.split_once(" title=") {
            folder.write(name.trim_matches('"'), body);
        }
        let sessions: Vec<_> = match language {
            "sh" => body.lines().collect(),
            "console" => body.split("$ ").collect(),
            _ => continue,
        };
        for session in sessions.iter().filter_map(|session| session.strip_prefix("trimtab ")) {
            let (line, shown) = session.split_once('\n').unwrap_or((session, ""));
            let ran = folder.run(line.split(['#', '>', '&']).next().unwrap());
            assert_eq!(ran.code, if shown.starts_with("error") { 2 } else { 0 }, "{page}: {line}: {ran:?}");
            let mut printed = ran.err.lines().chain(ran.out.lines());
            for wanted in shown.lines() {
                let matches =
                    |got: &str| wanted.strip_suffix("...").map_or(got == wanted, |start| got.starts_with(start));
                assert!(
                    wanted == "..." || printed.any(matches),
                    "{page}: {wanted:?} is not in:\n{}{}",
                    ran.err,
                    ran.out
                );
            }
            commands += 1;
        }
    }
    commands
}

#[test]
fn a_rack_is_drained_and_reported_as_the_manual_says() {
    assert!(run_page("docs/drain.md") > 0 && run_page("docs/report.md") > 0);
}

#[test]
fn the_commands_in_the_manual_work() {
    for page in [
        "README.md",
        "docs/commands.md",
        "docs/backends.md",
        "docs/explanations.md",
        "docs/placing.md",
        "docs/plans.md",
        "docs/tables.md",
        "examples/README.md",
    ] {
        assert!(run_page(page) > 0, "{page} has no commands");
    }
}

#[test]
fn the_commands_on_the_page_on_locality_work() {
    assert_eq!(run_page("docs/locality.md"), 5);
}

#[test]
fn the_commands_on_the_page_on_kafka_work() {
    assert_eq!(run_page("docs/kafka.md"), 4);
}

#[test]
fn the_commands_on_the_pages_on_kubernetes_and_opensearch_work() {
    assert_eq!(["docs/kubernetes.md", "docs/opensearch.md"].map(run_page), [4, 3]);
}
