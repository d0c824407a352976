// The panel about one object, container, scope item or group. The address says which, so it can be linked to.

const holders = (among, member) =>
  among
    .filter((kind) => kind.holding(member).length)
    .map((kind) => [
      kind.noun,
      joined(
        kind
          .holding(member)
          .slice(0, 8)
          .map((id) => link(kind, id)),
      ),
    ]);

function placeText(container) {
  const within = scopes
    .slice(1, 3)
    .flatMap((scope) => scope.holding(container).map((item) => [`${scope.noun} `, link(scope, item)]));
  return [link(containers, container), within.length > 0 && h("span.muted", " in ", joined(within))];
}

function objectDetails(object, why) {
  const [before, after] = [fleet.before[object], fleet.after[object]];
  const steps = plan ? allMoves().filter((move) => move.object === object) : [];
  const blocked = plan?.blocked.filter((move) => move.object === objects.names[object]) ?? [];
  const step = (move) =>
    h("li", `Wave ${move.wave + 1} moves it to `, link(containers, move.to), ". Reason: ", reasonText(move).slice(1));
  return [
    facts(
      before === after
        ? [[isChange ? "Stays" : "Place", placeText(after)]]
        : [
            ["Before", placeText(before)],
            ["After", placeText(after)],
          ],
    ),
    facts([
      ...fleet.sizes.map(({ dimension, values, unit }) => [dimension, amount(values[object], unit)]),
      ...holders(partitions, object),
    ]),
    steps.length + blocked.length > 0 && [
      h("h3", "In the plan"),
      h(
        "ul",
        steps.map(step),
        blocked.map((move) => h("li", "Blocked by ", blockingRow(move))),
      ),
    ],
    whyThere(object, why),
  ];
}

function itemLoads(scope, item) {
  const charts = report.loads.filter((chart) => scopes[chart.scope] === scope);
  const columns = [
    column("Load", (chart) => chart.dimension),
    ...stateColumns(figures, (chart, state) => loadText(chart, state, item)),
  ];
  return charts.length > 0 && table("Loads", columns, charts);
}

function objectsTable(heading, listed) {
  const place = (heading, state) => column(heading, (object) => link(containers, fleet[state][object]));
  const anyMoves = listed.some((object) => fleet.before[object] !== fleet.after[object]);
  const columns = [
    column(capital(objects.noun), (object) => link(objects, object)),
    ...(anyMoves ? [place("Before", "before"), place("After", "after")] : [place(capital(containers.noun), "after")]),
    ...sizeColumns((object) => object, 2),
  ];
  return (
    listed.length > 0 && [h("h3", heading, " ", h("small", number(listed.length))), table(heading, columns, listed, 8)]
  );
}

/** The objects that arrive in, leave and stay in some containers. */
function comingsAndGoings(among) {
  const inside = new Set(among);
  const those = (was, is) =>
    allObjects.filter((object) => inside.has(fleet.before[object]) === was && inside.has(fleet.after[object]) === is);
  const crossing = plan ? allMoves().filter((move) => inside.has(move.from) || inside.has(move.to)) : [];
  const parked = crossing.filter((move) => move.reason === "park" && inside.has(move.to)).map((move) => move.object);
  return [
    crossing.length > 0 && [h("h3", "In the plan"), table("In the plan", moveColumns(1), crossing, 8)],
    objectsTable("Parked here", [...new Set(parked)]),
    objectsTable("Arriving", those(false, true)),
    objectsTable("Leaving", those(true, false)),
    objectsTable(isChange ? "Staying" : "Holds", those(true, true)),
  ];
}

function tightestRows(rows) {
  if (!rows) return note("Its rows were not examined: time ran out.");
  const tones = { broken: "bad", binding: "warn", slack: "plain" };
  const columns = [
    column("Constraint", (row) => [row.constraint, h("div.muted", row.about)]),
    figures("Load", (row) => loadAndLimit(row, row.constraint)[0]),
    figures("Limit", (row) => loadAndLimit(row, row.constraint)[1]),
    column("State", (row) => badge(tones[row.state], row.state)),
  ];
  const binding =
    rows.some((row) => row.state === "binding") &&
    note(`A binding row is at its limit, or has no room for even the smallest ${objects.noun}.`);
  return rows.length > 0 && [h("h3", "Tightest rows"), table("Tightest rows", columns, rows), binding];
}

function containerDetails(container, why) {
  return [
    facts(holders(scopes.slice(1), container)),
    itemLoads(containers, container),
    tightestRows(why.containers[container]),
    comingsAndGoings([container]),
  ];
}

function scopeItemDetails(scope, item) {
  const charts = report.loads.filter((chart) => chart.scope === 0).slice(0, 2);
  const level = (chart) =>
    figures(chart.dimension, (id) =>
      fromTo(...["before", "after"].map((state) => levelText(chart, levelOf(chart, state, id)))),
    );
  const columns = [column(capital(containers.noun), (id) => link(containers, id)), ...charts.map(level)];
  const members = scope.members[item];
  return [
    itemLoads(scope, item),
    members.length > 0 && [h("h3", capital(containers.plural)), table(containers.plural, columns, members, 10)],
    comingsAndGoings(members),
  ];
}

function groupDetails(partition, group) {
  const members = partition.members[group];
  const spread = (scope) => {
    const count = (state) =>
      new Set(
        members
          .map((object) => fleet[state][object])
          .filter((at) => at !== NOWHERE)
          .flatMap(scope.holding),
      ).size;
    return [`${capital(scope.plural)} used`, fromTo(number(count("before")), number(count("after")))];
  };
  return [facts(scopes.map(spread)), objectsTable("Members", members)];
}

function detailsOf(kind, id, why) {
  if (id === undefined) return note(`This report has no such ${kind.noun}.`);
  if (kind === objects) return objectDetails(id, why);
  if (kind === containers) return containerDetails(id, why);
  return scopes.includes(kind) ? scopeItemDetails(kind, id) : groupDetails(kind, id);
}

function addressed() {
  const [[address, name] = []] = new URLSearchParams(location.hash.slice(1));
  return { kind: kinds.find((kind) => kind.address === address), name };
}

const panel = h("dialog", {
  "aria-labelledby": "subject",
  // The backdrop counts as the dialog itself, whose content covers all the rest.
  onclick: (event) => event.target === panel && closePanel(),
  oncancel: () => closePanel(),
});

function closePanel() {
  panel.close();
  if (addressed().kind) history.pushState(null, "", new URL(`#${filterAddress}`, location.href));
}

async function followAddress() {
  if (!addressed().kind) return panel.close();
  const why = await explanations();
  const { kind, name } = addressed();
  if (!kind) return;
  const heading = h("h2", { id: "subject", tabindex: -1 }, h("small", kind.noun), " ", h("bdi", name));
  fill(
    panel,
    h(
      "div",
      h("header", heading, h("button", { onclick: closePanel }, "Close")),
      detailsOf(kind, kind.find(name), why),
    ),
  );
  if (!panel.open) panel.showModal();
  heading.focus();
}
