// The report's data, and links to the things in it.

const report = await unpack("front");
const { fleet, scores, plan } = report;
const { objects, scopes, partitions } = fleet;
const containers = scopes[0];

/** Where an unplaced object is. */
const NOWHERE = containers.names.length;

const allObjects = range(objects.names.length);
const moved = allObjects.filter((object) => fleet.before[object] !== fleet.after[object]);
const unplaced = allObjects.filter((object) => fleet.after[object] === NOWHERE);

/** Whether there are two states to compare. Otherwise the page is about the start alone. */
const isChange = moved.length > 0;

/** A column for each state that is shown. */
function stateColumns(make, cell) {
  const states = isChange
    ? [
        ["Before", "before"],
        ["After", "after"],
      ]
    : [["Now", "after"]];
  return states.map(([heading, state]) => make(heading, (item) => cell(item, state)));
}

const fromTo = (before, after) => (isChange && before !== after ? [h("span.was", before, " → "), after] : after);

/** Everything that has a name. Its `address` tells the kinds apart in a link, as two may have one noun. */
const kinds = [objects, ...scopes, ...partitions];
objects.address = "object";
scopes.forEach((scope) => (scope.address = scope === containers ? "container" : `scope.${scope.noun}`));
partitions.forEach((partition) => (partition.address = `partition.${partition.noun}`));

for (const kind of kinds) {
  const ids = once(() => new Map(kind.names.map((name, id) => [name, id])));
  kind.find = (name) => ids().get(name);
  const owners = once(() => {
    const owners = [];
    kind.members.forEach((members, id) => members.forEach((member) => (owners[member] ??= []).push(id)));
    return owners;
  });
  /** The items of this scope that hold a container, or the groups of this partition that hold an object. */
  kind.holding = (member) => (kind === containers ? [member] : (owners()[member] ?? []));
}

const addressOf = (kind, name) => `#${new URLSearchParams([[kind.address, name]])}`;
const linkNamed = (kind, name) => h("a.name", { href: addressOf(kind, name) }, name === "" ? "(no name)" : name);
const isNowhere = (kind, id) => kind === containers && id === NOWHERE;
const link = (kind, id) => (isNowhere(kind, id) ? h("span.muted", "unplaced") : linkNamed(kind, kind.names[id]));
const visit = (kind, id) => (location.hash = addressOf(kind, kind.names[id]));

/** A key of the graph, such as `rack r1, job web`, with links to the parts that the page knows. */
function keyLinks(about) {
  const part = ([axis, name]) => {
    const kind = kinds.find((kind) => kind.noun === axis && kind.find(name) !== undefined);
    return [h("span.muted", axis, " "), kind ? linkNamed(kind, name) : h("bdi", name)];
  };
  return about.length ? joined(about.map(part)) : h("span.muted", "the whole");
}

const sizeColumns = (objectOf, most = 3) =>
  fleet.sizes
    .slice(0, most)
    .map(({ dimension, values, unit }) => figures(dimension, (item) => amount(values[objectOf(item)], unit)));

const ruleUnits = new Map(scores.constraints.map(({ name, unit }) => [name, unit]));

/** The load and the limit of a constraint's row, in its unit. */
const loadAndLimit = ({ load, limit }, constraint) => pair(load, limit, ruleUnits.get(constraint));

/** The plan's moves in order, or else one for each object that ends somewhere else. */
const allMoves = once(() => {
  const planned = (steps, wave) =>
    steps.map(([object, from, to, reason, spec]) => ({ wave, object, from, to, reason, spec }));
  const direct = (object) => ({ object, from: fleet.before[object], to: fleet.after[object] });
  return plan ? plan.waves.flatMap(planned) : moved.map(direct);
});
