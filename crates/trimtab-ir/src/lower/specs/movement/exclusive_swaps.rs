//! `exclusiveSwapsSpec`: the objects that have moved can be paired off with partners that went the other way.

use trimtab_model::{ExclusiveSwapsSpec, ObjectId, SubsetDefinition};

use super::trades::{all_matched, gone};
use crate::lower::{Context, Lower};
use crate::{Rows, Sizes};

impl Lower for ExclusiveSwapsSpec {
    fn rows<'c>(&self, cx: &'c Context) -> Vec<Rows<'c>> {
        // Two containers meet in two cells, once each way round, so a rule need only be stated for one direction.
        let (here, yonder) = (cx.containers(), cx.containers().twin());
        let there = |sizes: &Sizes| gone(cx, sizes, &here, &yonder);
        let back = |sizes: &Sizes| gone(cx, sizes, &yonder, &here);
        let surplus = |going: &Sizes, partners: &Sizes| (there(going) - back(partners)).positive();
        let Some(names) = &self.subset_objects else { return all_matched(surplus(&Sizes::Unit, &Sizes::Unit)) };

        let mut is_chosen = vec![false; cx.problem().objects().len()];
        cx.objects("subsetObjects", names).into_iter().for_each(|object| is_chosen[object.index()] = true);
        let [chosen, others] = [true, false]
            .map(|side| cx.sizes((0..).map(ObjectId).zip(is_chosen.iter().map(|&own| f64::from(own == side)))));
        all_matched(match self.subset_definition {
            SubsetDefinition::ExactlyOneInSubset => (there(&others) - back(&chosen)).abs(),
            SubsetDefinition::BothSameSideOfSubset => surplus(&chosen, &chosen) + surplus(&others, &others),
            _ => surplus(&Sizes::Unit, &Sizes::Unit) + surplus(&others, &chosen),
        })
    }
}
