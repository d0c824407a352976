//! Where objects may be, as a spec that lists as few names as it can.

use rustc_hash::FxHashMap;
use trimtab_model::{AllowedPlacesSpec, ProblemBuilder};

/// Objects in classes that are allowed the same containers.
pub(crate) struct Places<'a> {
    numbers: FxHashMap<Vec<bool>, usize>,
    classes: Vec<(Vec<bool>, Vec<&'a str>)>,
    arrivals_only: bool,
}

impl<'a> Places<'a> {
    /// With `arrivals_only`, an object need not leave a container that is closed to it.
    pub fn new(arrivals_only: bool) -> Self {
        Self { numbers: FxHashMap::default(), classes: Vec::new(), arrivals_only }
    }

    /// `allowed` says for each container whether it is open to these objects.
    pub fn add(&mut self, allowed: Vec<bool>, objects: impl IntoIterator<Item = &'a str>) {
        let mut objects = objects.into_iter().peekable();
        if allowed.contains(&false) && objects.peek().is_some() {
            let class = *self.numbers.entry(allowed.clone()).or_insert(self.classes.len());
            self.classes.extend((class == self.classes.len()).then(|| (allowed, Vec::new())));
            self.classes[class].1.extend(objects);
        }
    }

    /// Adds a constraint and a partition that are both called `name`, unless everything is allowed everywhere.
    pub fn state(self, builder: ProblemBuilder, name: &str, (scope, containers): (&str, &[&str])) -> ProblemBuilder {
        if self.classes.is_empty() {
            return builder;
        }
        let group = |objects: &[&str]| format!("like {}", objects[0]);
        let (mut only, mut never) = (Vec::new(), Vec::new());
        for (allowed, objects) in &self.classes {
            let lists_allowed = 2 * allowed.iter().filter(|&&it| it).count() <= allowed.len();
            let listed = containers.iter().zip(allowed).filter(|entry| *entry.1 == lists_allowed).map(|entry| *entry.0);
            if lists_allowed { &mut only } else { &mut never }.push((group(objects), Vec::from_iter(listed)));
        }
        let builder = builder.partition(name, self.classes.iter().map(|(_, objects)| (group(objects), objects)));
        let spec = AllowedPlacesSpec::new(scope, name).only(only).never(never);
        builder.constraint(spec.arrivals_only(self.arrivals_only).name(name))
    }
}
