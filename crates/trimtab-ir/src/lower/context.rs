//! What a spec is lowered with: the problem, the graph so far, and the list of mistakes.

use std::cell::{Cell, RefCell};
use std::fmt::{self, Display};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use trimtab_model::{ContainerId, Diagnostic, Invalid, Name, Names, ObjectId, Problem, Spec, pointer, suggest};

use super::routing::Routed;
use super::subset::Selections;
use super::{Lowered, specs};
use crate::{Builder, Rows, Sizes};

/// A problem that is being lowered.
///
/// Nothing fails on the spot, so that one run lists every mistake. A name that does not exist is reported, and stands
/// for something empty that causes no further error. Each `field` says where a value stands in the spec, as a JSON
/// pointer without its first slash: `"scope"`, or `format_args!("moves/{index}/objName")`. It is only written out if
/// something is wrong.
pub struct Context {
    problem: Problem,
    builder: Builder,
    initial: Arc<[ContainerId]>,
    in_progress: FxHashSet<ObjectId>,
    /// The pointer to the spec that is being lowered.
    path: RefCell<String>,
    report: RefCell<Invalid>,
    /// The scopes and dimensions whose implied capacities have been warned of.
    pub(super) warned: RefCell<FxHashSet<(Name, Name)>>,
    /// Whether the spec that is being lowered keeps new offenders out of its broken rows.
    pub(super) bars_offenders: Cell<bool>,
    // Loads are equal when their tables have one address, so each table is made once.
    pub(super) selections: Selections,
    pub(super) dynamic_sizes: RefCell<FxHashMap<Name, Sizes>>,
    pub(super) no_sizes: Sizes,
    pub(super) routed: Routed,
}

impl Context {
    pub(super) fn new(problem: Problem) -> Self {
        let (mut initial, mut in_progress) = (problem.given().clone(), FxHashSet::default());
        for (object, destination) in specs::moves_in_progress(&problem) {
            if in_progress.insert(object) {
                Arc::make_mut(&mut initial)[object.index()] = destination;
            }
        }
        let (containers, given) = (problem.containers().len(), problem.given().clone());
        let priorities: Vec<_> = problem.unassigned().map(|object| (object, problem.priority(object))).collect();
        let mut builder = match problem.nowhere() {
            Some(_) => Builder::with_unassigned(containers, [given, initial.clone()], &priorities),
            None => Builder::new(containers, given, initial.clone()),
        };
        builder.counts = problem.weights().cloned().map_or(Sizes::Unit, Sizes::ByObject);
        Self {
            builder,
            problem,
            initial,
            in_progress,
            path: RefCell::default(),
            report: RefCell::default(),
            warned: RefCell::default(),
            bars_offenders: Cell::new(false),
            selections: Selections::default(),
            dynamic_sizes: RefCell::default(),
            no_sizes: Sizes::Listed([].into()),
            routed: Routed::default(),
        }
    }

    pub(super) fn finish(self) -> Result<Lowered, Invalid> {
        let mut report = self.report.into_inner();
        if report.has_errors() {
            return Err(report);
        }
        if report.more_warnings > 0 {
            report.warnings.push(Diagnostic::new("", format!("and {} more", report.more_warnings)));
        }
        let graph = self.builder.finish().map_err(|message| Invalid::new("", message))?;
        Ok(Lowered { graph, warnings: report.warnings })
    }

    /// The problem.
    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    /// The graph so far, for constants, axes and loads of the spec's own.
    #[doc(hidden)]
    pub fn builder(&self) -> &Builder {
        &self.builder
    }

    /// Each object's container once the moves in progress have been carried out.
    pub(crate) fn initial(&self) -> &[ContainerId] {
        &self.initial
    }

    /// Whether a move in progress names the object.
    pub(crate) fn is_in_progress(&self, object: ObjectId) -> bool {
        self.in_progress.contains(&object)
    }

    /// The object called `name`, or else an error.
    pub(crate) fn object(&self, field: impl Display, name: &str) -> Option<ObjectId> {
        self.find(field, self.problem.object_name(), self.problem.objects(), name).map(ObjectId)
    }

    /// The container called `name`, or else an error.
    pub(crate) fn container(&self, field: impl Display, name: &str) -> Option<ContainerId> {
        self.find(field, self.problem.container_name(), self.problem.containers(), name).map(ContainerId)
    }

    /// The objects of a list, in order and with any repeats.
    pub(crate) fn objects(&self, field: impl Display, names: &[Name]) -> Vec<ObjectId> {
        names.iter().enumerate().filter_map(|(at, name)| self.object(Child(&field, at), name)).collect()
    }

    /// The rows of a spec that is written at `field` of this one.
    pub fn rows_of(&self, field: impl Display, spec: &Spec) -> Vec<Rows<'_>> {
        self.inside(Child(field, spec.kind().name), || specs::meaning(spec).rows(self))
    }

    /// Runs `lower`, whose fields are then inside `field`. A mistake in its expressions is reported there too.
    pub(crate) fn inside<T>(&self, field: impl Display, lower: impl FnOnce() -> T) -> T {
        let (errors, pending) = (self.errors(), self.builder.take_error());
        let outer = self.path.replace(self.path_to(field));
        let result = lower();
        // After an error the expressions are built from stand-ins, and their faults are not the user's.
        if let Some(message) = self.builder.take_error().filter(|_| self.errors() == errors) {
            self.error("", message);
        }
        self.path.replace(outer);
        if let Some(message) = pending {
            self.builder.fail(message);
        }
        result
    }

    /// Refuses the problem. The empty field is the spec as a whole.
    pub fn error(&self, field: impl Display, message: impl Display) {
        self.report.borrow_mut().error_with(|| Diagnostic::new(self.path_to(field), message.to_string()));
    }

    /// Like [`Self::error`], for a mistake that one spec can run into several times.
    pub(super) fn error_once(&self, field: impl Display, message: impl Display) {
        let (path, message) = (self.path_to(&field), message.to_string());
        let is_listed = self.report.borrow().errors.iter().any(|error| error.path == path && error.message == message);
        self.error_if(!is_listed, field, message);
    }

    /// Refuses the problem if `is_wrong`.
    pub fn error_if(&self, is_wrong: bool, field: impl Display, message: impl Display) {
        if is_wrong {
            self.error(field, message);
        }
    }

    /// Points out what looks like a mistake, though it has a meaning.
    pub fn warn(&self, field: impl Display, message: impl Display) {
        self.report.borrow_mut().warn(self.path_to(field), message.to_string());
    }

    pub(super) fn find(&self, field: impl Display, what: &str, names: &Names, name: &str) -> Option<u32> {
        let found = names.find(name);
        if found.is_none() {
            self.unknown(field, what, name, names.iter());
        }
        found
    }

    /// Looks for a suggestion only while errors are still listed, so that a flood of wrong names costs little.
    pub(super) fn unknown<'a>(
        &self,
        field: impl Display,
        what: &str,
        name: &str,
        known: impl Iterator<Item = &'a str> + Clone,
    ) {
        let diagnostic = || Diagnostic::new(self.path_to(field), suggest::unknown(what, name, known));
        self.report.borrow_mut().error_with(diagnostic);
    }

    fn errors(&self) -> usize {
        let report = self.report.borrow();
        report.errors.len() + report.more_errors
    }

    fn path_to(&self, field: impl Display) -> String {
        match field.to_string().as_str() {
            "" => self.path.borrow().clone(),
            field => format!("{}/{field}", self.path.borrow()),
        }
    }
}

/// The field that a key or an index has inside another, escaped as a JSON pointer needs.
pub(super) struct Child<F, K>(pub F, pub K);

impl<F: Display, K: Display> Display for Child<F, K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.0, pointer("", &self.1))
    }
}
