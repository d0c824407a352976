//! `bipartiteSwapsSpec`: between any two containers on opposite sides, as many objects go one way as the other.

use trimtab_model::BipartiteSwapsSpec;

use super::trades::{all_matched, gone};
use crate::lower::{Context, Lower};
use crate::{Rows, Sizes};

impl Lower for BipartiteSwapsSpec {
    fn rows<'c>(&self, cx: &'c Context) -> Vec<Rows<'c>> {
        cx.error_if(self.subset_containers.is_empty(), "subsetContainers", "there must be at least one");
        let containers = cx.containers();
        let near = containers.only(containers.find_all("subsetContainers", &self.subset_containers));
        let far = containers.retain(|container| near.key_from_whole(container).is_none());
        all_matched((gone(cx, &Sizes::Unit, &near, &far) - gone(cx, &Sizes::Unit, &far, &near)).abs())
    }
}
