//! A price for each row, and all that the Lagrangian makes of them but the objects' choices.

use trimtab_ir::NodeId;

use crate::model::{Cells, Model, Sum};

pub(crate) struct Dual<'m, 'a> {
    model: &'m Model<'a>,
    pub by_row: Vec<f64>,
    /// What a unit of load costs in each cell and pool.
    pub by_cell: Vec<f64>,
    /// What a unit of each variable earns.
    by_variable: Vec<f64>,
}

impl<'m, 'a> Dual<'m, 'a> {
    /// Prices that add up to more than their variable costs are scaled down.
    pub fn new(model: &'m Model<'a>, mut by_row: Vec<f64>) -> Self {
        by_row.resize(model.rows.len(), 0.0);
        let (mut by_cell, mut by_variable) = (vec![0.0; model.ceilings.len()], vec![0.0; model.variables.len()]);
        model.rows.iter().zip(&by_row).for_each(|(row, price)| by_variable[row.variable as usize] += price);
        for (row, price) in model.rows.iter().zip(&mut by_row) {
            let (all, most) = (by_variable[row.variable as usize], model.variables[row.variable as usize].most_price());
            *price *= if all > most { most / all } else { 1.0 };
            by_cell[row.cell as usize] += *price * row.scale;
        }
        by_variable.iter_mut().zip(&model.variables).for_each(|(all, variable)| *all = all.min(variable.most_price()));
        for priced in &model.loads {
            if let Cells::ByPlace { pool, open, can_vanish, .. } = &priced.cells {
                let prices = open.iter().map(|&cell| by_cell[cell as usize]).chain(can_vanish.then_some(0.0));
                by_cell[*pool as usize] = prices.reduce(f64::min).unwrap_or(0.0);
            }
        }
        Self { model, by_row, by_cell, by_variable }
    }

    /// The same, with each open cell of a load as dear as `least` says of its pool, as far as its rows allow.
    pub fn lifted(mut self, least: impl Fn(u32) -> Option<f64>) -> Self {
        let model = self.model;
        for priced in &model.loads {
            let Cells::ByPlace { pool, open, can_vanish, .. } = &priced.cells else { continue };
            let Some(least) = least(*pool).map(|least| if *can_vanish { least.min(0.0) } else { least }) else {
                continue;
            };
            for &cell in open {
                let mut lacking = least - self.by_cell[cell as usize];
                for &at in model.rows_of.row(cell as usize) {
                    let (row, price) = (model.rows[at as usize], &mut self.by_row[at as usize]);
                    let most = model.variables[row.variable as usize].most_price().max(*price);
                    let new = (*price + lacking.max(0.0) / row.scale).clamp(0.0, most);
                    lacking -= (new - std::mem::replace(price, new)) * row.scale;
                }
            }
        }
        Self::new(model, self.by_row)
    }

    /// Adds what the rows and the variables come to.
    pub fn add_to(&self, sum: &mut Sum) {
        self.model.rows.iter().zip(&self.by_row).for_each(|(row, price)| sum.add(price * row.shift));
        for (variable, &price) in self.model.variables.iter().zip(&self.by_variable) {
            let value = variable.cheapest(price);
            sum.add_cancelled(variable.cost(value) - price * value, variable.cost(value).abs() + (price * value).abs());
        }
    }

    /// The prices of each load by place, without those of the rows that share their variable's cost with others.
    pub fn own_prices(&self) -> Vec<(NodeId, Vec<f64>)> {
        let (model, mut rows) = (self.model, vec![0_u32; self.by_variable.len()]);
        model.rows.iter().for_each(|row| rows[row.variable as usize] += 1);
        let own = |&at: &u32| {
            let (row, price) = (model.rows[at as usize], self.by_row[at as usize]);
            let variable = model.variables[row.variable as usize];
            let is_own = rows[row.variable as usize] == 1 && variable.high != 1.0 && variable.power == 1.0;
            if is_own { price * row.scale } else { 0.0 }
        };
        let by_place = model.loads.iter().filter_map(|priced| match priced.cells {
            Cells::ByPlace { first, pool, .. } => Some((priced.node, first as usize..pool as usize)),
            Cells::Listed(_) => None,
        });
        by_place
            .map(|(node, cells)| (node, cells.map(|cell| model.rows_of.row(cell).iter().map(own).sum()).collect()))
            .collect()
    }
}
