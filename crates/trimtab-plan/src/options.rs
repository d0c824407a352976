//! What a caller may choose about a plan.

use std::fmt::Display;
use std::time::Duration;

use trimtab_model::{Name, Plan, PlanLimits, Problem};

/// Limits on what is in flight at once, and the rates at which it is copied. They apply beside those in the problem.
///
/// Each call adds a limit. By default one copy of a group moves at a time, and there is no other limit. Copies are the
/// objects of a group that a `groupCountSpec` holds to one for each item.
///
/// ```
/// let options = trimtab_plan::PlanOptions::default()
///     .with_max_in(4)
///     .with_max_out("disk=200GB")
///     .with_max_out("rack:disk=1TB")
///     .with_max_per_group("table", "25%")
///     .with_rate("disk=100MB");
/// assert_eq!(options.limits().max_out.len(), 2);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct PlanOptions {
    pub(crate) limits: PlanLimits,
    pub(crate) time_limit: Option<Duration>,
    pub(crate) ignores_rates: bool,
    pub(crate) ignores_limits: bool,
    pub(crate) hosts: Vec<Name>,
}

impl PlanOptions {
    /// Limits what arrives at any one container, as `4` or `"disk=200GB"`, or at any one item of a scope, as `"rack=20"`
    /// or `"rack:disk=1TB"`.
    pub fn with_max_in(mut self, limit: impl Display) -> Self {
        self.limits.max_in.push(limit.to_string().into());
        self
    }

    /// Limits what leaves, in the same forms.
    pub fn with_max_out(mut self, limit: impl Display) -> Self {
        self.limits.max_out.push(limit.to_string().into());
        self
    }

    /// Limits what moves in the whole fleet, as `50` or `"disk=5TB"`.
    pub fn with_max_in_flight(mut self, limit: impl Display) -> Self {
        self.limits.max_in_flight.push(limit.to_string().into());
        self
    }

    /// Limits the objects that move of each group of a partition, such as `"job"`, or of one, such as `"job:web"`.
    /// `most` is a number, or a share such as `"25%"`.
    ///
    /// If the groups are copies, this replaces their default of one at a time.
    pub fn with_max_per_group(mut self, groups: impl Into<Name>, most: impl Display) -> Self {
        self.limits.max_per_group.push(format!("{}={most}", groups.into()).into());
        self
    }

    /// Says what a container can send, and what it can receive, each second, as `"disk=100MB"`; or an item of a scope,
    /// as `"rack:disk=1GB"`. The plan then has a duration, and is ordered to be short.
    pub fn with_rate(mut self, rate: impl Display) -> Self {
        self.limits.rate.push(rate.to_string().into());
        self
    }

    /// Sets all the limits and rates at once.
    pub fn with_limits(self, limits: PlanLimits) -> Self {
        Self { limits, ..self }
    }

    /// Limits the time spent on finding an order. The moves that it has no time for are blocked.
    pub fn with_time_limit(self, limit: Duration) -> Self {
        Self { time_limit: Some(limit), ..self }
    }

    /// For a caller that runs waves, which rates would only make smaller.
    #[doc(hidden)]
    pub fn ignoring_rates(self) -> Self {
        Self { ignores_rates: true, ..self }
    }

    /// For a caller that keeps to the limits by itself, those of the problem and of copies too.
    #[doc(hidden)]
    pub fn ignoring_limits(self) -> Self {
        Self { ignores_limits: true, ..self }
    }

    /// For a caller whose containers are not its hosts: a limit on each container is one on each item of these scopes.
    #[doc(hidden)]
    pub fn for_each_item_of(self, scopes: impl IntoIterator<Item = impl Into<Name>>) -> Self {
        Self { hosts: scopes.into_iter().map(Into::into).collect(), ..self }
    }

    /// With the limits that `plan` was made under, where these have none for the same thing, and `problem` still has the
    /// groups that they name.
    #[doc(hidden)]
    pub fn continuing(mut self, plan: &Plan, problem: &Problem) -> Self {
        let (mut earlier, knows) = (plan.limits.clone(), |name: &str| problem.partition(name));
        earlier.max_per_group.retain(|limit| {
            let subject = limit.rsplit_once('=').map_or("", |parts| parts.0);
            let has_group =
                |(at, _)| knows(&subject[..at]).is_some_and(|it| it.groups.find(&subject[at + 1..]).is_some());
            knows(subject).is_some() || subject.match_indices(':').any(has_group)
        });
        self.limits = self.limits.or(earlier);
        // A plan may say only how many copies it moves at once.
        let stated = [&self.limits, problem.plan_limits()].map(|limits| limits.max_per_group.clone()).concat();
        let is_stated =
            |name: &str| stated.iter().any(|it| it.strip_prefix(name).is_some_and(|it| it.starts_with(['=', ':'])));
        let open = plan.max_per_group.iter().filter(|it| !is_stated(it.0) && knows(it.0).is_some());
        open.fold(self, |options, (name, most)| options.with_max_per_group(name, most))
    }

    /// The limits and rates that were set.
    pub fn limits(&self) -> &PlanLimits {
        &self.limits
    }
}
