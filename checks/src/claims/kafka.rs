//! What must hold of any files that are given as a Kafka cluster.

use trimtab_adapters::kafka::{ExportOptions, ImportOptions, Reassignment, Snapshot};
use trimtab_model::Invalid;

/// They are refused with a message, or give a problem without a warning, whose start exports to files that read back.
pub fn cluster_is_refused_or_exported(snapshot: Result<Snapshot, Invalid>) {
    let snapshot = match snapshot {
        Ok(snapshot) => snapshot,
        Err(invalid) => return assert!(invalid.has_errors()),
    };
    for options in [ImportOptions::default(), ImportOptions::default().with_drain([1])] {
        let Ok(imported) = snapshot.import(&options).inspect_err(|invalid| {
            // An error with a path is the builder's, and so the importer's fault.
            assert!(invalid.has_errors() && invalid.errors.iter().all(|error| error.path.is_empty()), "{invalid}");
        }) else {
            continue;
        };
        let lowered = trimtab_ir::lower(&imported.problem).expect("an imported problem has no mistakes");
        assert_eq!([imported.problem.warnings(), &lowered.warnings].concat(), []);
        let (graph, options) = (&lowered.graph, ExportOptions::default());
        match Reassignment::of_target(&imported.problem, graph, graph.initial(), &options) {
            Ok(reassignment) => {
                for (_, text) in reassignment.files().iter().filter(|file| !file.0.ends_with("election.json")) {
                    let again = Snapshot::default().parse("wave", text).expect("an export can be read");
                    again.import(&ImportOptions::default()).expect("an export is an assignment");
                }
            }
            Err(invalid) => {
                let told = invalid.to_string();
                assert!(told.contains("is broken") || told.contains("short of a replica"), "{invalid}");
            }
        }
    }
}
