//! The limits on what is in flight, as numbered quotas that moves draw on.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use trimtab_ir::SparseRows;
use trimtab_ir::lower::Copies;
use trimtab_model::suggest::quoted;
use trimtab_model::{
    AmountLimit, Bottleneck, ContainerId, Dimension, GroupLimits, Invalid, LimitKind, Map, Measure, Name, ObjectId,
    Partition, Problem, Violation, amounts,
};

use crate::options::PlanOptions;
use crate::rules::Step;

/// By object: each of its groups, and how much it counts there.
type Memberships = SparseRows<(u32, f64)>;

/// What a quota may be passed by, as a share of it.
pub(crate) const ROUNDING: f64 = 1e-9;

/// By container; `None` stands for the containers themselves.
type Regions = Option<Arc<[u32]>>;

/// The quotas of one limit: one for each item of its scope, or one for the whole fleet.
#[derive(Debug)]
struct Family {
    limit: AmountLimit,
    /// A rate has a family for arrivals, and one for departures.
    direction: LimitKind,
    sizes: Dimension,
    measure: Option<Measure>,
    first: usize,
}

impl Family {
    /// The quota that a move draws on. One that stays within an item uses no link of it.
    #[inline]
    fn quota(&self, Step { from, to, .. }: Step) -> Option<usize> {
        let scope = &self.limit.scope;
        let [from, to] = [from, to].map(|at| (at.index() < scope.item_of.len()).then(|| scope.item(at)).flatten());
        let item = match self.direction {
            LimitKind::In => to.filter(|_| from != to),
            LimitKind::Out => from.filter(|_| from != to),
            _ => Some(0),
        };
        item.map(|item| self.first + item as usize)
    }
}

/// What a move carries: the object's size where it arrives, or of a vector, the peak.
pub(crate) fn carried(sizes: &Dimension, step: Step) -> f64 {
    (0..sizes.width()).map(|index| sizes.size(index, step.object, step.to)).fold(0.0, f64::max)
}

/// The quotas of the limits on amounts, then one for each group that has a limit, and then for each other set of copies.
#[derive(Debug)]
pub struct Quotas {
    families: Vec<Family>,
    /// By quota: how much may be drawn on it at once.
    pub most: Vec<f64>,
    /// The partition and the group behind each of the last quotas, and whether that is only the default for copies.
    groups: Vec<(Arc<Partition>, u32, bool)>,
    of_object: Option<SparseRows<u32>>,
    containers: usize,
    /// Copies that have to be placed together draw on their quota once. These are all but the first of them.
    placed_alongside: FxHashSet<(ObjectId, u32)>,
    /// The partitions of copies that may move several at a time, and how many.
    pub(crate) copies_at_once: Map<u32>,
}

impl Quotas {
    /// The limits of the options and of the problem. Any `copies` that those do not cover move one at a time.
    pub fn new(problem: &Problem, copies: Option<&Copies>, options: &PlanOptions) -> Result<Self, Invalid> {
        let (mut limits, mut groups) = options.limits.resolve(problem, "")?;
        let (stated_limits, stated_groups) = problem.plan_limits().resolve(problem, "/plan")?;
        // A rate is a fact and no precaution, so a newer one replaces it.
        let is_replaced = |stated: &AmountLimit, own: &[AmountLimit]| {
            let subject = |it: &AmountLimit| (it.kind, it.scope.name.clone(), it.dimension.clone());
            stated.kind == LimitKind::Rate && own.iter().any(|own| subject(own) == subject(stated))
        };
        limits.extend(Vec::from_iter(stated_limits.into_iter().filter(|stated| !is_replaced(stated, &limits))));
        groups.extend(stated_groups);
        limits.retain(|limit| !(options.ignores_limits || options.ignores_rates && limit.kind == LimitKind::Rate));
        let mut quotas = Self {
            families: Vec::new(),
            most: Vec::new(),
            groups: Vec::new(),
            of_object: None,
            containers: problem.containers().len(),
            placed_alongside: FxHashSet::default(),
            copies_at_once: Map::new(),
        };
        let hosts: Vec<_> = options.hosts.iter().filter_map(|name| problem.scope(name)).collect();
        for limit in limits {
            let is_for_hosts = limit.scope.is_containers() && limit.kind != LimitKind::InFlight && !hosts.is_empty();
            for scope in if is_for_hosts { hosts.clone() } else { vec![&limit.scope] } {
                let mut limit = limit.clone();
                limit.scope = scope.clone();
                quotas.add_families(problem, limit);
            }
        }
        if !options.ignores_limits {
            quotas.add_groups(problem, &groups, copies);
        }
        Ok(quotas)
    }

    fn add_families(&mut self, problem: &Problem, limit: AmountLimit) {
        let directions =
            if limit.kind == LimitKind::Rate { vec![LimitKind::Out, LimitKind::In] } else { vec![limit.kind] };
        for direction in directions {
            let (first, measure) = (self.most.len(), problem.measure(&limit.dimension));
            let count = if direction == LimitKind::InFlight { 1 } else { limit.scope.items.len() };
            self.most.resize(first + count, limit.most);
            let sizes = problem.dimension(&limit.dimension).cloned().unwrap_or(Dimension::Count);
            self.families.push(Family { limit: limit.clone(), direction, sizes, measure, first });
        }
    }

    fn add_groups(&mut self, problem: &Problem, limits: &[GroupLimits], copies: Option<&Copies>) {
        let mut memberships = Vec::new();
        for GroupLimits { partition, most, .. } in limits {
            for (group, most) in (0..).zip(most).filter_map(|(group, most)| Some((group, (*most)?))) {
                memberships.extend(partition.members(group).iter().map(|object| (object.0, self.most.len() as u32)));
                self.most.push(most.into());
                self.groups.push((partition.clone(), group, false));
            }
        }
        for (copies, set) in copies.iter().flat_map(|copies| copies.sets().map(move |set| (copies, set))) {
            let ((partition, group), members, quota) =
                (copies.source(set), copies.members(set), self.most.len() as u32);
            let own = limits.iter().filter(|limits| limits.partition.name == partition.name);
            match own.filter_map(|limits| limits.most[group as usize]).min() {
                Some(..=1) => {}
                Some(several) => {
                    let most = several.max(self.copies_at_once.get(&partition.name).copied().unwrap_or(0));
                    self.copies_at_once.insert(&partition.name, most);
                }
                None => {
                    memberships.extend(members.iter().map(|object| (object.0, quota)));
                    self.placed_alongside.extend(placed_with_another(problem, members).map(|object| (object, quota)));
                    self.most.push(1.0);
                    self.groups.push((partition.clone(), group, true));
                }
            }
        }
        self.of_object =
            (!memberships.is_empty()).then(|| SparseRows::new(problem.objects().len(), memberships.iter().copied()));
    }

    fn first_group(&self) -> usize {
        self.most.len() - self.groups.len()
    }

    /// Calls `add(quota, amount)` for each limit that a move draws on. One that has no `data` counts only as a move.
    #[inline]
    pub fn draw(
        &self,
        object: ObjectId,
        (from, to): (ContainerId, ContainerId),
        data: bool,
        mut add: impl FnMut(usize, f64),
    ) {
        let step = Step { object, from, to };
        let counts = |it: &&Family| it.limit.kind != LimitKind::Rate && (data || matches!(it.sizes, Dimension::Count));
        for family in self.families.iter().filter(counts) {
            family.quota(step).into_iter().for_each(|quota| add(quota, carried(&family.sizes, step)));
        }
        let groups = self.of_object.as_ref().map_or(&[][..], |table| table.row(object.index()));
        let counts =
            |&&quota: &&u32| from.index() < self.containers || !self.placed_alongside.contains(&(object, quota));
        groups.iter().filter(counts).for_each(|&quota| add(quota as usize, 1.0));
    }

    /// Lists what moves that run together draw on each limit, by quota.
    pub(crate) fn demand(&self, steps: &[Step], demand: &mut Vec<(u32, f64)>) {
        demand.clear();
        for step in steps {
            self.draw(step.object, (step.from, step.to), true, |quota, amount| demand.push((quota as u32, amount)));
        }
        sum_up(demand);
    }

    /// How long moves that run together take. Lists the rate at which they use each link meanwhile.
    pub(crate) fn seconds(&self, steps: &[Step], links: &mut Vec<(u32, f64)>) -> f64 {
        links.clear();
        for family in self.families.iter().filter(|family| family.limit.kind == LimitKind::Rate) {
            links.extend(steps.iter().filter_map(|&it| Some((family.quota(it)? as u32, carried(&family.sizes, it)))));
        }
        sum_up(links);
        let seconds = links.iter().map(|&(quota, size)| size / self.most[quota as usize]).fold(0.0, f64::max);
        links.iter_mut().for_each(|link| link.1 /= seconds);
        seconds
    }

    /// Whether an amount is within a quota.
    pub fn allows(&self, quota: usize, amount: f64) -> bool {
        amount <= self.most[quota] * (1.0 + ROUNDING)
    }

    /// A quota that moves pass all by themselves, and their amount.
    pub(crate) fn passed_by(&self, steps: &[Step], demand: &mut Vec<(u32, f64)>) -> Option<(usize, f64)> {
        self.demand(steps, demand);
        demand.iter().map(|&(quota, amount)| (quota as usize, amount)).find(|&(quota, it)| !self.allows(quota, it))
    }

    pub(crate) fn has_rates(&self) -> bool {
        self.families.iter().any(|family| family.limit.kind == LimitKind::Rate)
    }

    pub(crate) fn has_groups(&self) -> bool {
        self.of_object.is_some()
    }

    /// Whether a user has limited some group.
    pub(crate) fn has_stated_groups(&self) -> bool {
        self.groups.first().is_some_and(|group| !group.2)
    }

    /// The dimensions that limits or rates count.
    pub(crate) fn dimensions(&self) -> impl Iterator<Item = &Name> {
        self.families.iter().map(|family| &family.limit.dimension)
    }

    /// The limit of each group, and each object's groups as positions among those.
    pub(crate) fn by_group(&self, objects: usize) -> Option<(&[f64], Memberships)> {
        let (table, first) = (self.of_object.as_ref()?, self.first_group());
        let counted =
            table.iter().filter(|&(object, quota)| !self.placed_alongside.contains(&(ObjectId(object), quota)));
        let groups = counted.map(|(object, quota)| (object, (quota - first as u32, 1.0)));
        Some((&self.most[first..], SparseRows::new(objects, groups)))
    }

    /// The objects that pass a limit all by themselves, each with the regions that it therefore cannot leave.
    pub(crate) fn stuck_objects(&self, start: &[ContainerId]) -> Vec<(Regions, Vec<ObjectId>)> {
        let objects = || start.iter().zip(0..).map(|(&at, object)| Step { object: ObjectId(object), from: at, to: at });
        let limits = self.families.iter().filter(|family| family.limit.kind != LimitKind::Rate);
        let too_large = limits.map(|Family { limit, sizes, first, .. }| {
            let stuck =
                objects().filter(|&step| *first < self.most.len() && !self.allows(*first, carried(sizes, step)));
            ((!limit.scope.is_containers()).then(|| limit.scope.item_of.clone()), stuck.map(|it| it.object).collect())
        });
        let memberships = self.of_object.iter().flat_map(|table| table.iter());
        let frozen = memberships.filter(|&(_, quota)| self.most[quota as usize] < 1.0).map(|it| ObjectId(it.0));
        let mut frozen: Vec<_> = frozen.collect();
        frozen.dedup();
        too_large.chain([(None, frozen)]).filter(|stuck: &(_, Vec<_>)| !stuck.1.is_empty()).collect()
    }

    fn family_of(&self, quota: usize) -> Option<&Family> {
        self.families.iter().rfind(|family| family.first <= quota && quota < self.first_group())
    }

    /// What a quota is of.
    pub(crate) fn subject(&self, quota: usize) -> Bottleneck {
        let mut subject = Bottleneck::default();
        let Some(Family { limit, direction, first, .. }) = self.family_of(quota) else {
            let (partition, group, _) = &self.groups[quota - self.first_group()];
            subject.limit = format!("maxPerGroup {}", partition.name).into();
            subject.item = Some(partition.groups.name(*group).into());
            return subject;
        };
        subject.limit = limit.name.clone();
        if *direction != LimitKind::InFlight {
            subject.item = Some(limit.scope.items.name((quota - first) as u32).into());
            subject.direction = Some(if *direction == LimitKind::In { "in" } else { "out" }.into());
        }
        subject
    }

    /// A quota as a row that an `amount` breaks.
    pub(crate) fn row(&self, quota: usize, amount: f64) -> Violation {
        let (subject, family) = (self.subject(quota), self.family_of(quota));
        let mut row = Violation::new(subject.limit, amount, self.most[quota]);
        *(if family.is_some() { &mut row.item } else { &mut row.group }) = subject.item;
        row.unit = family.and_then(|family| family.measure);
        row
    }

    /// Says that an amount passes a quota.
    pub fn describe(&self, quota: usize, amount: f64) -> String {
        let (item, family) = (quoted(&self.subject(quota).item.unwrap_or_default()), self.family_of(quota));
        let (amount, most) = amounts(amount, self.most[quota], family.and_then(|family| family.measure));
        let Some(family) = family else {
            return match &self.groups[quota - self.first_group()] {
                (partition, _, true) => format!(
                    "{amount} copies of {item} move at once; only one may, unless the limit for each group of {} is raised",
                    quoted(&partition.name)
                ),
                _ => format!("{amount} moves are of the group {item} at once, over the limit of {most}"),
            };
        };
        let what = match family.sizes {
            Dimension::Count => format!("{amount} moves"),
            _ => format!("moves with {amount} of {}", quoted(&family.limit.dimension)),
        };
        let verb = match family.direction {
            LimitKind::In => format!("arrive at {item}"),
            LimitKind::Out => format!("leave {item}"),
            _ => "are in flight".into(),
        };
        format!("{what} {verb} at once, over the limit of {most}")
    }
}

/// Leaves one entry for each quota that is drawn on at all.
fn sum_up(amounts: &mut Vec<(u32, f64)>) {
    amounts.retain(|entry| entry.1 > 0.0);
    amounts.sort_by_key(|entry| entry.0);
    amounts.dedup_by(|later, kept| {
        kept.1 += if later.0 == kept.0 { later.1 } else { 0.0 };
        later.0 == kept.0
    });
}

/// The unassigned `members` that are placed all or nothing with an earlier one.
fn placed_with_another<'a>(problem: &'a Problem, members: &'a [ObjectId]) -> impl Iterator<Item = ObjectId> + 'a {
    let (together, mut seen) = (problem.together(), FxHashSet::default());
    members.iter().copied().filter(move |object| {
        let group = together.map_or(Partition::NO_GROUP, |together| together.group_of[object.index()]);
        let is_unassigned = Some(problem.given()[object.index()]) == problem.nowhere();
        is_unassigned && group != Partition::NO_GROUP && !seen.insert(group)
    })
}
