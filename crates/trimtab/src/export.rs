//! A problem as a file for another solver.

use trimtab_backend::BackendError;
use trimtab_mip::{Format, Names};

use crate::Checked;

impl Checked {
    /// The linear model that the exact backends solve, as the text of an LP or MPS file.
    ///
    /// A file has one objective. With no `settled` values it is position 0 of the problem's. Otherwise it is the next
    /// position, and each earlier one is held to at most its settled value.
    pub fn export(&self, format: Format, settled: &[f64]) -> Result<String, BackendError> {
        let (objects, containers) = (self.problem().objects(), self.problem().containers());
        let names = Names { object: &|id| objects.name(id.0).into(), container: &|id| containers.name(id.0).into() };
        trimtab_mip::export(self.graph(), format, names, settled)
    }
}
