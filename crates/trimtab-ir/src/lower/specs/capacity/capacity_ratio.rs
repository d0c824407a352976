//! `capacityRatioSpec`: each entry caps one item's load at a multiple of another's.

use trimtab_model::CapacityRatioSpec;

use crate::Rows;
use crate::lower::{Context, Lower};

impl Lower for CapacityRatioSpec {
    fn rows<'c>(&self, cx: &'c Context) -> Vec<Rows<'c>> {
        let scope = cx.scope("scope", &self.scope);
        let load = cx.dimension("dimension", &self.dimension).load_on(&scope).expr();
        let ratios = scope.links("ratios", &self.ratios);
        let rows = scope.axis_of(&ratios.iter().map(|&(capped, ..)| capped).collect::<Vec<_>>());
        let entries = || ratios.iter().zip(0..);
        let capped = load.gather(scope.axis(), rows, entries().map(|(&(capped, ..), row)| (capped, row, 1.0)));
        let cap = load.gather(scope.axis(), rows, entries().map(|(&(_, other, ratio), row)| (other, row, ratio)));
        vec![Rows::new(capped - cap).showing(capped, cap)]
    }
}
