//! What goes on a page besides the assignment.

use std::time::Duration;

use trimtab_model::{ObjectId, Plan, Provenance};

/// What a [`Report`](crate::Report) shows besides the assignment, and how long it may take over explanations.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[must_use]
pub struct ReportOptions {
    pub(crate) title: Option<String>,
    pub(crate) provenance: Option<Provenance>,
    pub(crate) plan: Option<Plan>,
    pub(crate) objects: Vec<ObjectId>,
    pub(crate) time_limit: Duration,
    pub(crate) findings: Vec<Finding>,
    pub(crate) warnings: Vec<String>,
}

impl Default for ReportOptions {
    fn default() -> Self {
        let time_limit = Duration::from_secs(5);
        Self {
            title: None,
            provenance: None,
            plan: None,
            objects: Vec::new(),
            time_limit,
            findings: Vec::new(),
            warnings: Vec::new(),
        }
    }
}

impl ReportOptions {
    /// Sets the page's heading.
    pub fn with_title(self, title: impl Into<String>) -> Self {
        Self { title: Some(title.into()), ..self }
    }

    /// Shows the search that found the assignment: pass `&solution`. It is left out, with a warning on the page, if it
    /// was of another problem or ended on another score.
    pub fn with_search(self, provenance: impl Into<Provenance>) -> Self {
        Self { provenance: Some(provenance.into()), ..self }
    }

    /// Shows a plan's waves, and whether they are safe when replayed. Every figure is then of where the plan ends.
    pub fn with_plan(self, plan: Plan) -> Self {
        Self { plan: Some(plan), ..self }
    }

    /// Tries these objects in every container, however long that takes.
    pub fn with_objects(self, objects: impl IntoIterator<Item = ObjectId>) -> Self {
        Self { objects: objects.into_iter().collect(), ..self }
    }

    /// Sets the time after which no more explanations are begun; by default 5 seconds. The page says what was left out.
    pub fn with_time_limit(self, time_limit: Duration) -> Self {
        Self { time_limit, ..self }
    }

    /// Shows the answer to a question at the top of the page: pass `&answer` from one of the `what_if` methods.
    pub fn with_finding(mut self, finding: impl Into<Finding>) -> Self {
        self.findings.push(finding.into());
        self
    }

    /// Adds a warning to the top of the page.
    pub fn with_warning(mut self, warning: impl Into<String>) -> Self {
        self.warnings.push(warning.into());
        self
    }
}

/// The answer to a question, in words and as a table.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// The question.
    pub question: String,
    /// The answer, in a few sentences.
    pub answer: String,
    /// The headings and the rows of the table, if there is one.
    pub rows: Vec<Vec<String>>,
}

impl Finding {
    /// A finding.
    pub fn new(question: String, answer: String, rows: Vec<Vec<String>>) -> Self {
        Self { question, answer, rows }
    }
}
