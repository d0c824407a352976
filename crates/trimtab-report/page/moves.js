// What moves, and in which waves.

const REASONS = {
  place: "place",
  drain: "drain",
  repair: "repair",
  makeRoom: "make room",
  accompany: "accompany",
  improve: "improve",
  park: "park",
  return: "return",
  requested: "requested",
  unknown: "not given",
};

const reasonText = ({ reason, spec }) => [
  h(`i.swatch.${reason}`),
  REASONS[reason],
  spec != null && h("span.muted", " (", h("bdi", spec), ")"),
];

function wavesCard() {
  const most = largest(
    plan.waves.map((wave) => wave.length),
    1,
  );
  const reasonsIn = (steps) => tally(steps.map((step) => step[3]));
  const stack = (wave) => {
    const reasons = reasonsIn(plan.waves[wave]);
    const label = reasons.map(([reason, count]) => `${REASONS[reason]} ${number(count)}`).join(", ");
    const parts = reasons.map(([reason, count]) => h(`i.${reason}`, { style: `width:${(100 * count) / most}%` }));
    return h("span.stack", { role: "img", "aria-label": label, title: label }, parts);
  };
  const carried = ({ dimension, values, unit }) =>
    figures(`${dimension} moved`, (wave) => amount(sum(plan.waves[wave].map(([object]) => values[object])), unit));
  const peak = ({ dimension, waves }) =>
    column(`Peak ${dimension}`, (wave) => {
      const [container, load, capacity] = waves[wave] ?? [];
      if (!waves[wave]) return null;
      // A safe plan may pass a limit only where the start did, and the reader will want to see that.
      const chart = report.loads.find((chart) => chart.scope === 0 && chart.dimension === dimension);
      const start = chart?.broken.before.includes(container) && percent(levelOf(chart, "before", container));
      return [
        percent(load / capacity),
        h("span.muted", " on "),
        link(containers, container),
        start && h("div.note", `${start} at the start`),
      ];
    });
  const columns = [
    column("Wave", (wave) => wave + 1),
    figures("Moves", (wave) => number(plan.waves[wave].length)),
    column("Reasons", stack),
    ...fleet.sizes.slice(0, 2).map(carried),
    ...plan.peaks.slice(0, 3).map(peak),
  ];
  const peaks = ` A peak is the fullest ${containers.noun} of all, with each ${objects.noun} in flight counted at both ends. One that starts over a limit may be filled as far again, but no further.`;
  return card(
    "Waves",
    table("Waves", columns, range(plan.waves.length)),
    legend(...reasonsIn(plan.waves.flat()).map(([reason, count]) => [reason, `${REASONS[reason]} ${number(count)}`])),
    note("A wave’s moves may run at once, when the wave before has finished.", plan.peaks.length > 0 && peaks),
  );
}

function blockingRow({ row, inFlight }) {
  const [load, limit] = loadAndLimit(row, row.constraint);
  const about = [row.item, row.group].filter((name) => name != null).join(", ");
  return [
    quoted(row.constraint),
    about && ` at ${about}`,
    `: ${load} against a limit of ${limit}`,
    inFlight && " in flight",
  ];
}

function blockedCard() {
  const columns = [
    column(capital(objects.noun), (move) => linkNamed(objects, move.object)),
    column("From", (move) => (move.from == null ? link(containers, NOWHERE) : linkNamed(containers, move.from))),
    column("To", (move) => linkNamed(containers, move.to)),
    column("Blocked by", blockingRow),
  ];
  return card("Moves with no safe order", table("Blocked moves", columns, plan.blocked, 8));
}

/** The items that most objects leave, and that most arrive in. */
function trafficCard(scope) {
  const itemOf = (container) => (container === NOWHERE ? undefined : scope.holding(container)[0]);
  const crossing = moved.filter((object) => itemOf(fleet.before[object]) !== itemOf(fleet.after[object]));
  const ends = ["before", "after"].map((state) =>
    tally(crossing.map((object) => itemOf(fleet[state][object])).filter((item) => item !== undefined)),
  );
  const most = largest(ends.map((counts) => counts[0]?.[1] ?? 0));
  const side = (heading, state, counts) => {
    const bar = (count) => h("span.track.bare", h(`i.${state}`, { style: `width:${(100 * count) / most}%` }));
    const rows = counts
      .slice(0, 5)
      .map(([item, count]) => h("div", link(scope, item), bar(count), h("span.figure", number(count))));
    return h(
      "div",
      h("h4", `${heading} ${counted(counts.length, scope)}`, counts.length > 5 && h("small", " top 5")),
      h("div.bars", rows),
    );
  };
  const heading = [`Between ${scope.plural} `, h("small", counted(crossing.length, objects))];
  return most > 0 && card(heading, h("div.halves", side("Out of", "before", ends[0]), side("Into", "after", ends[1])));
}

const moveColumns = (sizes) => [
  plan && column("Wave", (move) => move.wave + 1),
  column(capital(objects.noun), (move) => link(objects, move.object)),
  column("From", (move) => link(containers, move.from)),
  column("To", (move) => link(containers, move.to)),
  plan && column("Reason", reasonText),
  ...sizeColumns((move) => move.object, sizes),
];

/** The part of the address that holds the filters of the moves. */
let filterAddress = "";

function movesCard() {
  const [body, text] = [h("div"), h("input", { type: "search", oninput: edited })];
  const wave = h("input", { type: "number", min: 1, max: plan?.waves.length, placeholder: "all", oninput: edited });
  const reason =
    plan &&
    choice(
      "Reason",
      [["", "all"], ...tally(allMoves().map((move) => move.reason)).map(([key]) => [key, REASONS[key]])],
      edited,
    );
  const fields = Object.entries(plan ? { wave, reason: reason.select, name: text } : { name: text });
  function show() {
    const wanted = text.value.trim().toLowerCase();
    const names = (kind) => lowerCased()[kinds.indexOf(kind)];
    // A whole name means that one alone, so that `h7` does not also find `h70`.
    const isWhole = wanted && [objects, containers].some((kind) => names(kind).includes(wanted));
    const has = (kind, id) => (isWhole ? names(kind)[id] === wanted : names(kind)[id]?.includes(wanted));
    const isChosen = (field, value) => !field?.value || field.value === String(value);
    const isNamed = (move) =>
      !wanted || has(objects, move.object) || has(containers, move.from) || has(containers, move.to);
    const found = allMoves().filter(
      (move) => isChosen(wave, move.wave + 1) && isChosen(reason?.select, move.reason) && isNamed(move),
    );
    fill(body, found.length ? table("Moves", moveColumns(3), found, 15) : note("No move matches."));
    filterAddress = String(new URLSearchParams(fields.map(([key, { value }]) => [key, value]).filter((it) => it[1])));
  }
  function edited() {
    show();
    history.replaceState(null, "", new URL(`#${filterAddress}`, location.href));
  }
  function followFilters() {
    const given = new URLSearchParams(location.hash.slice(1));
    if (!fields.some(([key]) => given.has(key))) return;
    fields.forEach(([key, field]) => (field.value = given.get(key) ?? ""));
    show();
    requestAnimationFrame(() => body.parentNode.scrollIntoView());
  }
  show();
  followFilters();
  addEventListener("hashchange", followFilters);
  const carried = (size) => [`${size.dimension} moved`, amount(copied(size), size.unit)];
  const filters = h("div.filters", plan && h("label", "Wave", wave), reason?.field, h("label", "Name", text));
  const underWay = fleet.inProgress.length;
  return h(
    "div.card",
    h("header", h("h3", "Every move"), filters),
    facts(fleet.sizes.slice(0, 4).map(carried)),
    body,
    underWay > 0 &&
      note(
        `${counted(underWay, "move")} had begun at the start. Loads are shown from before them, and scores from after.`,
      ),
  );
}

function movesSection() {
  return [
    plan?.waves.length > 0 && [h("div.cards", courseCard()), wavesCard()],
    plan?.blocked.length > 0 && blockedCard(),
    h("div.cards", scopes.slice(0, 2).map(trafficCard)),
    allMoves().length > 0 && movesCard(),
  ];
}
