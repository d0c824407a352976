//! `capacityWithSupplyAndDrSpec`: in one site, each group's use and worst failover fit its limit and supply.

use rustc_hash::FxHashMap;
use trimtab_model::suggest::quoted;
use trimtab_model::{CapacityWithSupplyAndDrSpec, ContainerId, ObjectId};

use crate::lower::context::Child;
use crate::lower::{Context, Lower, Partition, Scope};
use crate::{Expr, Groups, Rows, Sizes};

impl Lower for CapacityWithSupplyAndDrSpec {
    fn rows<'c>(&self, cx: &'c Context) -> Vec<Rows<'c>> {
        let sites = cx.scope("prodScope", &self.prod_scope);
        let site = Site {
            cx,
            spec: self,
            item: sites.only(sites.find("prodItem", &self.prod_item)),
            groups: cx.partition("partitionName", &self.partition_name),
            sizes: cx.dimension("dimension", &self.dimension).no_vector().no_dynamic().no_routing().sizes(0),
        };
        let limits = cx.group_limits("limit", &self.limit, &site.groups);
        let demand = site.in_use() + site.failover();
        let ratio = if self.has_ratio() { self.ratio } else { 1.0 };
        let allowed = (limits.value() + site.supply()) * site.groups.table("exceptions", &self.exceptions, ratio);
        vec![Rows::new((demand - allowed) * limits.bounded()).showing(demand, allowed)]
    }
}

struct Site<'c, 's> {
    cx: &'c Context,
    spec: &'s CapacityWithSupplyAndDrSpec,
    item: Scope<'c>,
    groups: Partition<'c>,
    sizes: Sizes,
}

impl<'c> Site<'c, '_> {
    /// By group: each member's size, once if it is in the site and once for each of its dependents that is.
    fn in_use(&self) -> Expr<'c> {
        let dependents = self.spec.dependencies.iter().filter_map(|(name, others)| {
            let field = Child("dependencies", name);
            let (object, others) = (self.cx.object(&field, name), self.cx.objects(&field, others));
            Some((object?, others))
        });
        let dependents: FxHashMap<_, _> = dependents.collect();
        let members =
            self.groups.keys().flat_map(|group| self.groups.members(group).iter().map(move |&at| (at, group)));
        let users = members.flat_map(|(member, group)| {
            let users = [member].into_iter().chain(dependents.get(&member).into_iter().flatten().copied());
            users.map(move |user| (user, group, self.size(member)))
        });
        self.load(Sizes::Unit, self.cx.grouping(self.groups.axis(), users))
    }

    /// By group: the most that the failure of one item wakes in the site.
    fn failover(&self) -> Expr<'c> {
        let cx = self.cx;
        let failing = cx.scope("scope", &self.spec.scope).filter("filter", &self.spec.filter);
        let pairs = self.spec.dr_pairs.iter().filter_map(|(name, regular)| {
            let field = Child("drPairs", name);
            let (standby, regular) = (cx.object(&field, name), cx.object(&field, regular));
            if self.size(standby?) < 0.0 {
                cx.error(&field, format_args!("the standby {} has a negative size", quoted(name)));
            }
            Some((standby?, regular?))
        });
        let (standbys, regulars): (Vec<_>, Vec<_>) = pairs.unzip();
        let (axis, groups_of) = (cx.list_axis("drPairs", standbys.len()), self.groups.groups().of_object);
        let ready = self.load(self.sizes.clone(), cx.grouping_each(axis, standbys.iter().map(|&standby| [standby])));
        let exposed = failing.tally(Sizes::Unit, cx.grouping_each(axis, regulars.iter().map(|&regular| [regular])));
        let links = regulars.iter().zip(0..).flat_map(|(regular, pair)| {
            groups_of.row(regular.index()).iter().map(move |&(group, _)| (pair, group, 1.0))
        });
        (exposed * ready).gather(axis, self.groups.axis(), links).max_over(failing.axis())
    }

    /// By group: the size, in the site, of its namesake in the supply partition.
    fn supply(&self) -> Expr<'c> {
        let supplies = self.cx.partition("supplyPartition", &self.spec.supply_partition);
        let namesakes = self.groups.namesakes(&supplies);
        self.load(self.sizes.clone(), self.cx.grouping_each(self.groups.axis(), namesakes))
    }

    fn load(&self, sizes: Sizes, groups: Groups) -> Expr<'c> {
        self.cx.builder().load(sizes).within(self.item.place_of()).by_group(groups).expr()
    }

    /// Dynamic dimensions are refused, so any container will do.
    fn size(&self, object: ObjectId) -> f64 {
        self.sizes.of(object, ContainerId(0))
    }
}
