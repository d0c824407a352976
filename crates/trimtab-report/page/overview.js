// The headline figures, and the goals and constraints.

const brokenRows = (state) => sum(scores[state].constraints.map((broken) => broken.count));

/** The positions of the user's constraints, and of any that trimtab adds if it is broken. */
const shownRules = range(scores.constraints.length).filter(
  (at) => !scores.constraints[at].isBuiltIn || scores.after.constraints[at].count > 0,
);

const tile = (label, value, detail) => h("div.tile", h("dt", label), h("dd.value", value), h("dd.muted", detail));

function copiedTile(size) {
  const parks = allMoves().some((move) => move.reason === "park");
  const whole = sum(size.values);
  const share = whole > 0 && `${percent(copied(size) / whole)} of all`;
  const detail = joined([share, parks && "parking included"].filter(Boolean));
  return tile(`Copied ${size.dimension}`, amount(copied(size), size.unit), detail);
}

function durationTile() {
  if (!plan.timing) return tile("Duration", "not known", "the plan was given no rate");
  const { seconds, leastSeconds, bottleneck } = plan.timing;
  const cause = bottleneck && [", because of ", h("bdi", bottleneck.item ?? bottleneck.limit)];
  return tile("Duration", longDuration(seconds), bottleneck && [`at least ${longDuration(leastSeconds)}`, cause]);
}

function fullestTile({ chart, before, during, after }) {
  const states = Object.entries(isChange ? { before, during, after } : { now: after }).filter(([, peak]) => peak);
  const shares = states.map(([, peak]) => percent(shareOf(peak)));
  const named = states.map(([when, [item]]) => [link(scopes[chart.scope], item), ` ${when}`]);
  const earlier = shares.slice(0, -1).map((share) => h("span.was", share, " → "));
  return tile(
    `Fullest ${scopes[chart.scope].noun}, of its ${chart.dimension}`,
    [earlier, shares.at(-1)],
    joined(named),
  );
}

function tiles() {
  const inUse = (state) => new Set(fleet[state].filter((at) => at !== NOWHERE)).size;
  const wereUnplaced = fleet.before.filter((at) => at === NOWHERE).length;
  const both = (figure) => fromTo(figure("before"), figure("after"));
  return h(
    "dl.tiles",
    allMoves().length > 0 && [copiedSizes().map(copiedTile), plan && durationTile()],
    tightest() && fullestTile(tightest()),
    isChange &&
      tile(
        `${capital(objects.plural)} moved${wereUnplaced ? " or placed" : ""}`,
        number(moved.length),
        `${percent(moved.length / allObjects.length)} of ${number(allObjects.length)}`,
      ),
    plan && tile("Waves", number(plan.waves.length), counted(sum(plan.waves.map((wave) => wave.length)), "move")),
    wereUnplaced > 0 &&
      tile(
        "Unplaced",
        fromTo(number(wereUnplaced), number(unplaced.length)),
        `of ${counted(allObjects.length, objects)}`,
      ),
    tile(
      "Broken rows",
      both((state) => number(brokenRows(state))),
      `across ${counted(shownRules.length, "constraint")}`,
    ),
    tile(
      `${capital(containers.plural)} in use`,
      both((state) => number(inUse(state))),
      `of ${number(NOWHERE)}`,
    ),
  );
}

function findingCard({ question, answer, rows: [headings, ...rows] }) {
  const columns = headings?.map((heading, at) => column(heading, (row) => row[at]));
  return h("div.card", h("h2", question), h("p", answer), columns && table(question, columns, rows));
}

function overview(title) {
  const others = [...scopes, ...partitions].slice(0, 6).map((kind) => counted(kind.names.length, kind));
  return h(
    "section",
    { id: "overview" },
    h("h1", title),
    h("p.muted", joined([counted(allObjects.length, objects), ...others], " · "), !isChange && " · nothing moves"),
    report.findings.map(findingCard),
    verdicts(),
    tiles(),
  );
}

function constraintsCard() {
  const anyBinds = report.whole.binding.some(Boolean);
  const standing = (at, state) => {
    const { count } = scores[state].constraints[at];
    const tone = scores.constraints[at].policy === "SOFT" ? "warn" : "bad";
    return count ? badge(tone, `${counted(count, "row")} broken`) : badge("good", "holds");
  };
  const columns = [
    column("Constraint", (at) => scores.constraints[at].name),
    column("Policy", (at) => h("span.muted", scores.constraints[at].policy)),
    ...stateColumns(column, standing),
    anyBinds && figures("Binding", (at) => number(report.whole.binding[at] ?? 0)),
  ];
  const isBroken = (at) => scores.after.constraints[at].count > 0;
  const order = shownRules.toSorted((a, b) => isBroken(b) - isBroken(a));
  return card(
    "Constraints",
    order.length
      ? [
          table("Constraints", columns, order),
          note(
            `A row is one case of a constraint, such as one ${containers.noun}’s limit.`,
            anyBinds && " A binding row holds, with no room to spare.",
          ),
        ]
      : note("There are none."),
  );
}

function goalsCard() {
  const hasLevels = scores.after.objective.length > 1;
  const goal = (goal, at) => ({ ...goal, before: scores.before.goals[at], after: scores.after.goals[at] });
  const total = (after, level) => ({
    name: h("strong", "Objective"),
    level,
    before: scores.before.objective[level],
    after,
  });
  const rows = [...scores.goals.map(goal), ...scores.after.objective.map(total)].sort((a, b) => a.level - b.level);
  const trend = ({ before, after, weight = 1 }) => {
    if (number(before) === number(after) || weight === 0) return h("span.muted", "same");
    return (after - before) * weight < 0 ? h("span.gain", "better") : h("span.muted", "worse");
  };
  const columns = [
    column("Goal", (row) => row.name),
    hasLevels && figures("Level", (row) => row.level),
    figures("Weight", (row) => row.weight !== undefined && number(row.weight, 3)),
    ...stateColumns(figures, (row, state) => number(row[state])),
    isChange && column("Change", trend),
  ];
  const order = hasLevels ? " A level counts only where those before it tie." : "";
  return card(
    "Goals",
    table("Goals", columns, rows),
    note(`Lower is better. The objective is the weighted goals plus the charges for broken rows.${order}`),
  );
}

/** The worst of each constraint, then the second worst of each, so that the first page shows every kind of trouble. */
const listedBrokenRows = (state) =>
  scores[state].constraints
    .flatMap(({ rows }, at) => rows.map((row, rank) => ({ ...row, rank, constraint: scores.constraints[at].name })))
    .sort((a, b) => a.rank - b.rank);

function brokenRowsTable(state) {
  const rows = listedBrokenRows(state);
  if (!rows.length) return note("No row is broken.");
  const columns = [
    column("Constraint", (row) => row.constraint),
    column("Row", (row) => keyLinks(row.about)),
    figures("Load", (row) => loadAndLimit(row, row.constraint)[0]),
    figures("Limit", (row) => loadAndLimit(row, row.constraint)[1]),
  ];
  const more = brokenRows(state) - rows.length;
  return [
    table("Broken rows", columns, rows, 6),
    more > 0 && note(`These are the worst of each constraint; ${number(more)} more are not listed.`),
  ];
}

function brokenRowsCard() {
  const states = isChange ? ["after", "before"].sort((a, b) => !brokenRows(a) - !brokenRows(b)) : ["after"];
  if (!states.some(brokenRows)) return null;
  const body = h("div");
  const view = (state) => [`${capital(state)} (${number(brokenRows(state))})`, () => brokenRowsTable(state)];
  const heading = brokenRows("after") ? "Broken rows" : "Rows that were broken, and now hold";
  const views = brokenRows("after") ? states.map(view) : [view("before")];
  return h("div.card", h("header", h("h3", heading), switcher("Broken rows", body, views)), body);
}

function unplacedCard() {
  const columns = [
    column(capital(objects.noun), (object) => link(objects, object)),
    ...sizeColumns((object) => object),
  ];
  const causes = [
    column("Why", (cause) => cause.summary),
    column("Such as", (cause) => joined(cause.examples.map((name) => linkNamed(objects, name)))),
  ];
  if (!unplaced.length) return null;
  const body = h("div");
  const views = [
    ["By cause", () => table("Causes", causes, report.whole.causes, 6)],
    ["Each", () => table("Unplaced", columns, unplaced, 6)],
  ];
  return h("div.card", h("header", h("h3", `Unplaced ${objects.plural}`), switcher("Unplaced", body, views)), body);
}

function rulesSection() {
  return [
    h("div.cards", constraintsCard(), goalsCard()),
    unplacedCard(),
    brokenRowsCard(),
    !scores.after.allHold &&
      note(
        h("code", "trimtab explain"),
        " looks for the constraints that conflict, and for changes that would let them hold.",
      ),
  ];
}
