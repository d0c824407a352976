//! A session is held to a problem that is built afresh, and a window to the whole.

use serde_json::{Value, json};
use trimtab::session::{Container, Object, Session};
use trimtab::{ContainerId, Name, Options, Problem, Status};
use trimtab_checks::problems::{Size, problem_of};
use trimtab_checks::{Draw, for_all, samples};
use trimtab_ir::{Graph, Values, lower};
use trimtab_model::catalogue::kinds;
use trimtab_model::live::{Fleet, Specs};

fn parse(document: &Value) -> Problem {
    trimtab_io::parse_problem(document.to_string()).unwrap()
}

/// Takes a name out of every list of a map of lists.
fn unlist(lists: &mut Value, name: &str) {
    lists
        .as_object_mut()
        .unwrap()
        .values_mut()
        .for_each(|list| list.as_array_mut().unwrap().retain(|each| each != name));
}

fn unlist_value(table: &mut Value, name: &str) {
    table.get_mut("values").and_then(Value::as_object_mut).map(|values| values.remove(name));
}

fn parts<'a>(document: &'a mut Value, key: &str) -> impl Iterator<Item = &'a mut Value> {
    document.get_mut(key).and_then(Value::as_object_mut).into_iter().flat_map(|map| map.values_mut())
}

fn append(list: &mut Value, entry: Value) {
    *list = list.as_array().into_iter().flatten().cloned().chain([entry]).collect();
}

fn put(document: &mut Value, object: &str, container: Option<&str>) {
    unlist(&mut document["assignment"], object);
    document["unassigned"] =
        document["unassigned"].as_array().into_iter().flatten().filter(|it| *it != object).cloned().collect();
    append(
        if let Some(at) = container { &mut document["assignment"][at] } else { &mut document["unassigned"] },
        json!(object),
    );
}

/// Makes one edit in the session and, if it is taken, by hand in the tables of the document.
fn edit(draw: &mut Draw, session: &mut Session, document: &mut Value, number: usize) {
    let before = session.problem().unwrap();
    let any = |draw: &mut Draw, names: &trimtab::Names| {
        names.get(draw.below(names.len().max(1)) as u32).unwrap_or("none").to_owned()
    };
    let (object, container, size) =
        (any(draw, before.objects()), any(draw, before.containers()), draw.between(0, 5) as f64);
    let sized = Vec::from_iter(document["objectDimensions"].as_object().into_iter().flatten().map(|it| it.0.clone()));
    let (mut new, name) = (document.clone(), format!("new{number}"));
    let result = match draw.below(7) {
        0 | 1 => {
            new["objectDimensions"]["cpu"]["values"][&object] = json!(size);
            session.update([Object::new(&object).size("cpu", size)])
        }
        2 => {
            put(&mut new, &name, None);
            sized.iter().for_each(|it| new["objectDimensions"][it]["values"][&name] = json!(size));
            append(&mut new["partitions"]["job"]["j0"], json!(name));
            session.add([sized.iter().fold(Object::new(&name).group("job", "j0"), |row, it| row.size(it, size))])
        }
        3 => {
            put(&mut new, &object, None);
            new["unassigned"].as_array_mut().unwrap().pop();
            parts(&mut new, "objectDimensions").for_each(|it| unlist_value(it, &object));
            parts(&mut new, "partitions").for_each(|groups| unlist(groups, &object));
            session.remove([&object])
        }
        4 => {
            new["containerDimensions"]["cpu"]["values"][&container] = json!(size + 4.0);
            session.update_containers([Container::new(&container).capacity("cpu", size + 4.0)])
        }
        5 => {
            let held = new["assignment"].as_object_mut().unwrap().remove(&container).unwrap_or(json!([]));
            held.as_array().unwrap().iter().for_each(|object| append(&mut new["unassigned"], object.clone()));
            parts(&mut new, "containerDimensions").for_each(|it| unlist_value(it, &container));
            parts(&mut new, "scopes").for_each(|items| unlist(items, &container));
            session.lose([&container])
        }
        _ => session.drain([&container]),
    };
    match result {
        Ok(()) => *document = new,
        Err(_) => {
            assert_eq!(session.problem().unwrap().digest(), before.digest(), "a refused edit has changed something")
        }
    }
}

/// The tables that were edited by hand, as facts about single things. Empty groups and items may have gone.
fn facts(document: &Value) -> std::collections::BTreeSet<String> {
    let mut tables = document.clone();
    tables.as_object_mut().unwrap().retain(|key, _| {
        !key.starts_with("routing")
            && !key.starts_with("dynamic")
            && !["constraints", "goals", "scopeDimensions", "placement"].contains(&key.as_str())
    });
    let (problem, mut facts) = (parse(&tables), std::collections::BTreeSet::new());
    for (object, name) in (0..).map(trimtab::ObjectId).zip(problem.objects().iter()) {
        facts.insert(format!("{name} in {:?}", problem.name_of(problem.given()[object.index()])));
        for (dimension, kind) in problem.dimension_names().map(|it| (it, problem.dimension(it).unwrap())) {
            let sizes = (0..kind.width()).map(|index| kind.size(index, object, ContainerId(0)));
            facts.insert(format!("{name} has {} {dimension}", sizes.fold(f64::MIN, f64::max)));
        }
    }
    for partition in problem.partition_names().map(|it| problem.partition(it).unwrap()) {
        for (group, name) in (0..).zip(partition.groups.iter()) {
            facts.extend(
                partition.members(group).iter().map(|it| format!("{} of {name}", problem.objects().name(it.0))),
            );
        }
    }
    for (at, name) in problem.containers().iter().enumerate() {
        facts
            .insert(format!("{name} has room for {}", problem.capacities("cpu", problem.container_scope()).values[at]));
        let scopes = problem.scope_names().map(|it| problem.scope(it).unwrap());
        facts.extend(scopes.map(|scope| format!("{name} within {:?}", scope.items.get(scope.item_of[at]))));
    }
    facts
}

#[test]
fn any_edits_under_any_specs_give_the_problem_and_the_verdicts_of_one_built_afresh() {
    for_all(250, |draw| {
        let chosen = draw.several(1, 3, |draw| {
            let (is_additive, all) = (!draw.one_in(3), kinds().iter());
            draw.pick(&Vec::from_iter(all.filter(|kind| kind.additive == is_additive)))
        });
        let mut document = problem_of(draw, Size::Small, &chosen).document.clone();
        if draw.one_in(2) {
            let mut plain = document.clone();
            plain.as_object_mut().unwrap().retain(|key, _| !key.starts_with("routing") && !key.starts_with("dynamic"));
            document = Some(plain)
                .filter(|it| trimtab_io::parse_problem(it.to_string()).is_ok_and(|it| lower(&it).is_ok()))
                .unwrap_or(document);
        }
        let (problem, mut draw) = (parse(&document), draw.fork());
        let (mut session, mut document) = (Session::new(&problem).unwrap().always_in_windows(), json!(problem));
        assert_eq!(session.problem().unwrap().digest(), problem.digest());
        for number in 0..8 {
            let (digest, mut scratch) = (session.problem().unwrap().digest(), document.clone());
            session.trial(|trial| (0..2).for_each(|more| edit(&mut draw, trial, &mut scratch, 100 + more)));
            assert_eq!(session.problem().unwrap().digest(), digest, "a trial has left something behind");
            edit(&mut draw, &mut session, &mut document, number);
            let written = json!(session.problem().unwrap());
            assert_eq!(facts(&written), facts(&document));

            let fresh = trimtab::check(&parse(&written)).unwrap();
            let (problem, start) = (fresh.problem(), Values::new(fresh.graph(), fresh.initial()).assess());
            let options =
                Options::default().with_iterations(3000).with_threads(1).with_backend("local").with_max_moves(3);
            let (step, mut end) = (session.solve(&options).unwrap(), fresh.initial().to_vec());
            for step in &step.moves {
                end[problem.objects().find(&step.object).unwrap() as usize] =
                    ContainerId(problem.containers().find(&step.to).unwrap());
            }
            let values = Values::new(fresh.graph(), &end);
            assert_eq!(step.is_ok(), values.all_hold() && values.assess().feasible, "{step:?} in {written}");
            assert_eq!(
                matches!(step.status, Status::Feasible | Status::Violated),
                values.assess().feasible,
                "{step:?} in {written}"
            );
            assert!(
                !start.feasible || values.assess().compare(&start).is_le(),
                "{step:?} is for the worse in {written}"
            );
            let failed = Vec::from_iter(step.moves.iter().map(|it| &it.object).filter(|_| draw.one_in(4)));
            session.commit(&step, &failed).unwrap();
            step.moves
                .iter()
                .filter(|it| !failed.contains(&&it.object))
                .for_each(|it| put(&mut document, &it.object, Some(&it.to)));
        }
    });
}

fn words(json: &Value, found: &mut Vec<Name>) {
    match json {
        Value::String(text) => found.extend(text.split(|c: char| !c.is_alphanumeric() && c != '_').map(Name::from)),
        Value::Array(list) => list.iter().for_each(|each| words(each, found)),
        Value::Object(map) => map.iter().for_each(|(key, each)| (found.push(key.into()), words(each, found)).1),
        _ => {}
    }
}

/// What a move changes of each goal and each excess.
fn changes(graph: &Graph, end: &[ContainerId]) -> Vec<f64> {
    let [before, after] = [graph.initial(), end].map(|it| Values::new(graph, it));
    let goals = (0..graph.goals().len()).map(|at| after.goal(at) - before.goal(at));
    let own = (0..graph.constraints().len()).filter(|&at| !graph.constraints()[at].is_built_in);
    goals.chain(own.map(|at| after.excess(at) - before.excess(at))).collect()
}

#[test]
fn under_additive_specs_a_move_changes_a_window_as_it_does_the_whole() {
    let (mut wrong, mut compared) = (std::collections::BTreeMap::new(), 0);
    for (kind, mut draw) in
        kinds().iter().filter(|kind| kind.additive).flat_map(|kind| samples(60).map(move |it| (kind, it)))
    {
        let mut document = problem_of(&mut draw, Size::Small, &[kind]).document.clone();
        document.as_object_mut().unwrap().retain(|key, _| !key.starts_with("routing") && !key.starts_with("dynamic"));
        let Ok(problem) = trimtab_io::parse_problem(document.to_string()) else { continue };
        let (Ok(whole), mut fleet, mut named) = (lower(&problem), Fleet::new(&problem).unwrap(), Vec::new()) else {
            continue;
        };
        words(&json!([problem.constraints(), problem.goals()]), &mut named);
        let (constraints, goals) = (problem.constraints().into(), problem.goals().into());
        fleet.set_specs(Specs { constraints, goals, named: named.into_iter().collect() });
        for _ in 0..if problem.objects().is_empty() || whole.graph.ties_groups() { 0 } else { 6 } {
            let (object, to) =
                (draw.below(problem.objects().len()), ContainerId(draw.below(problem.containers().len()) as u32));
            let groups = Vec::from_iter(fleet.groups_of(object as u32));
            let window = fleet.window(&[object as u32], &groups);
            let Some(part) = lower(&window.problem).ok().filter(|it| !it.graph.ties_groups()) else { continue };
            let [mut all, mut some] = [&whole, &part].map(|it| it.graph.initial().to_vec());
            (all[object], some[window.id(object as u32).index()], compared) = (to, to, compared + 1);
            let (all, some) = (changes(&whole.graph, &all), changes(&part.graph, &some));
            if all.iter().zip(&some).any(|(a, b)| (a - b).abs() > 1e-9 * (1.0 + a.abs())) {
                wrong
                    .insert(kind.name, format!("{all:?} {some:?} {}", json!([problem.constraints(), problem.goals()])));
            }
        }
    }
    assert!(wrong.is_empty() && compared > 5000, "{compared}: {wrong:#?}");
}

#[test]
fn while_failover_capacity_holds_the_objects_of_any_host_can_be_placed_largest_first() {
    let held = samples(3000).map(|mut draw| {
        let hosts = draw.several(2, 5, |draw| (draw.between(8, 40), draw.several(0, 4, |draw| draw.between(1, 9))));
        let name = |host, at| format!("{host}.{at}");
        let objects = || {
            hosts
                .iter()
                .enumerate()
                .map(|(host, it)| (host, it.1.iter().enumerate().map(move |(at, &size)| (name(host, at), size as f64))))
        };
        let problem = Problem::builder("shard", "host")
            .assignment(objects().map(|(host, held)| (host.to_string(), held.map(|it| it.0))))
            .object_dimension("disk", trimtab::Values::all(0).with(objects().flat_map(|it| it.1)))
            .container_dimension(
                "disk",
                trimtab::Values::default().with(hosts.iter().enumerate().map(|(at, it)| (at.to_string(), it.0 as f64))),
            )
            .constraint(trimtab::specs::FailoverCapacitySpec::new("host", "disk"));
        let graph = lower(&problem.build().unwrap()).unwrap().graph;
        let holds = Values::new(&graph, graph.initial()).all_hold();
        for lost in (0..hosts.len()).filter(|_| holds) {
            let mut free = Vec::from_iter(hosts.iter().map(|it| it.0.saturating_sub(it.1.iter().sum())));
            let mut sizes = hosts[lost].1.clone();
            (free[lost], ()) = (0, sizes.sort_unstable());
            sizes.iter().rev().for_each(|size| {
                *free.iter_mut().find(|room| **room >= *size).unwrap_or_else(|| panic!("{hosts:?}")) -= size
            });
        }
        holds
    });
    assert!((500..2900).contains(&held.filter(|&holds| holds).count()));
}
