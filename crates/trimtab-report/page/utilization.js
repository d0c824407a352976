// A picture of each dimension on each scope.

/** Up to this many items get a bar each. */
const MOST_BARS = 24;
const CHARTS_AT_FIRST = 8;
const SHADES = 10;

/** An item's load as a share of its capacity, or the load itself where there is none. */
function levelOf(chart, state, item) {
  const load = chart[state][item];
  return chart.capacity && load !== 0 ? load / chart.capacity[item] : load;
}

const levels = (chart, state) => chart[state].map((_, item) => levelOf(chart, state, item));
const levelText = (chart, level) => (chart.capacity ? percent(level) : amount(level, chart.unit));
const fullestFirst = (values) => range(values.length).sort((a, b) => values[b] - values[a] || a - b);

function loadText(chart, state, item) {
  if (!chart.capacity) return amount(chart[state][item], chart.unit);
  return `${pair(chart[state][item], chart.capacity[item], chart.unit).join(" of ")} (${percent(levelOf(chart, state, item))})`;
}

/** A chart with all that its views share: levels, their order, broken items, and the ends of its axis. */
function prepared(chart) {
  const state = (name) => {
    const values = levels(chart, name);
    return { name, values, order: fullestFirst(values), broken: new Set(chart.broken[name]) };
  };
  const states = (isChange ? ["before", "after"] : ["after"]).map(state);
  const finite = states.flatMap((state) => state.values).filter(Number.isFinite);
  const [low, high] = [smallest(finite, 0), largest(finite, chart.capacity ? 1 : 0)];
  // A limit that is far off would flatten everything else.
  const limits = chart.limits.filter(({ level }) => level >= low && level <= 2 * high);
  const top =
    largest(
      limits.map((limit) => limit.level),
      high,
    ) || 1;
  const fraction = (level) => clamp((level - low) / (top - low), 0, 1);
  const title = `${chart.dimension}${chart.isPeak ? " (peak)" : ""} by ${scopes[chart.scope].noun}`;
  return { chart, scope: scopes[chart.scope], title, states, last: states.at(-1), low, top, limits, fraction };
}

const brokenKeys = (states) => [
  isChange && states[0].broken.size > 0 && ["before.broken", "broken before"],
  states.at(-1).broken.size > 0 && ["broken", isChange ? "broken after" : "broken"],
];

function chartLegend({ chart, states, limits }) {
  return legend(
    isChange && ["before", "before"],
    ["after", isChange ? "after" : "now"],
    ...brokenKeys(states),
    ...limits
      .slice(0, 2)
      .map(({ constraint, level }) => ["limit", [quoted(constraint), ` ${levelText(chart, level)}`]]),
  );
}

function bars(view) {
  const { chart, scope, states, limits, fraction } = view;
  const width = (level) => `${100 * fraction(level)}%`;
  const row = (item) => {
    const bar = ({ name, values, broken }) =>
      h(`i.${name}${broken.has(item) ? ".broken" : ""}`, { style: `width:${width(values[item])}` });
    const marks = limits.map(({ level }) => h("b", { style: `left:${width(level)}` }));
    const text = (state) => levelText(chart, levelOf(chart, state, item));
    const track = h(
      chart.capacity ? "span.track.room" : "span.track",
      { style: `--room:${width(1)}`, title: states.map(({ name }) => loadText(chart, name, item)).join(" → ") },
      states.map(bar),
      marks,
    );
    return h("div", link(scope, item), track, h("span.figure", fromTo(text("before"), text("after"))));
  };
  return [h("div.bars", range(scope.names.length).map(row)), chartLegend(view)];
}

/** Each state's items from the fullest to the emptiest. */
function profile(view) {
  const { chart, scope, states, last, limits, fraction } = view;
  const [count, span] = [scope.names.length, PLOT.right - PLOT.left];
  const x = (rank) => (PLOT.left + (span * rank) / count).toFixed(1);
  const y = (level) => (PLOT.bottom - (PLOT.bottom - PLOT.top) * fraction(level)).toFixed(1);
  const steps = ({ values, order }) => {
    const heights = order.map((item) => y(values[item]));
    const corners = heights.map((height, rank) =>
      rank && height !== heights[rank - 1] ? `H${x(rank)}V${height}` : "",
    );
    return `M${x(0)} ${heights[0]}${corners.join("")}H${x(count)}`;
  };
  const dots = ({ name, values, order, broken }) => {
    const places = order.flatMap((item, rank) => (broken.has(item) ? [`M${x(rank + 0.5)} ${y(values[item])}h0`] : []));
    return s(`path.dots.${name}`, { d: [...new Set(places)].join("") });
  };
  const [cursor, readout] = [
    s("line.cursor", { y1: PLOT.top, y2: PLOT.bottom }),
    h("p.readout", { "aria-live": "polite" }),
  ];
  const picture = plot(
    ticks(view.low, view.top).map((level) => [
      +y(level),
      chart.capacity ? percent(level) : chart.unit ? amount(level, chart.unit, 3) : compact(level),
    ]),
    [
      [PLOT.left, "fullest", "start"],
      [PLOT.left + span / 2, `${counted(count, scope)}, sorted`],
      [PLOT.right, "emptiest", "end"],
    ],
    s("path.area", { d: `${steps(last)}V${y(0)}H${x(0)}Z` }),
    limits.map(({ level }) => s("line.limit", { x1: PLOT.left, x2: PLOT.right, y1: y(level), y2: y(level) })),
    states.map((state) => [s(`path.line.${state.name}`, { d: steps(state) }), dots(state)]),
    cursor,
  );
  pickable(picture, {
    count,
    label: view.title,
    at: (point) => Math.floor(((point.x - PLOT.left) / span) * count),
    open: (rank) => visit(scope, last.order[rank]),
    show(rank) {
      ["x1", "x2"].forEach((end) => cursor.setAttribute(end, x(rank + 0.5)));
      fill(readout, `No. ${number(rank + 1)}${isChange ? " after" : ""} is `, itemReadout(view, last.order[rank]));
    },
  });
  return [picture, chartLegend(view), readout];
}

const itemReadout = ({ chart, scope }, item) => [
  h("strong", scope.names[item]),
  ": ",
  fromTo(loadText(chart, "before", item), loadText(chart, "after", item)),
];

/** A square for each item, in the same place in both states. Containers stand with the others of their first scope. */
function map(view) {
  const { chart, scope, states, fraction } = view;
  const neighbours = scope === containers ? (scopes[1]?.members.flat() ?? []) : [];
  const order = [...new Set([...neighbours, ...range(scope.names.length)])];
  const across = Math.ceil(Math.sqrt(order.length * 1.4));
  const [down, side] = [Math.ceil(order.length / across), across > 50 ? 1 : 0.88];
  const square = (at) => `M${at % across} ${Math.floor(at / across)}h${side}v${side}h-${side}z`;
  const [cursors, readout] = [states.map(() => s("path.cursor")), h("p.readout", { "aria-live": "polite" })];
  const tint = (shade) => `color-mix(in oklab, var(--full) ${(100 * shade) / SHADES}%, var(--empty))`;
  const half = ({ name, values, broken }, position) => {
    const paths = range(SHADES + 2).map(() => []);
    order.forEach((item, at) =>
      paths[broken.has(item) ? SHADES + 1 : Math.ceil(SHADES * fraction(values[item]))].push(square(at)),
    );
    const shade = (squares, at) =>
      s("path", {
        d: squares.join(""),
        style: `fill:${at > SHADES ? `var(--${name === "before" ? "mended" : "broken"})` : tint(at)}`,
      });
    const picture = pickable(s("svg.map", { viewBox: `0 0 ${across} ${down}` }, paths.map(shade), cursors[position]), {
      count: order.length,
      row: across,
      label: `${view.title}, ${name}`,
      at: (point) => Math.floor(point.y) * across + clamp(Math.floor(point.x), 0, across - 1),
      open: (at) => visit(scope, order[at]),
      show(at) {
        cursors.forEach((cursor) => cursor.setAttribute("d", square(at)));
        fill(readout, itemReadout(view, order[at]));
      },
    });
    return h("figure", h("figcaption", isChange ? capital(name) : "Now"), picture);
  };
  const scale = ["ramp", `${levelText(chart, view.low)} to ${levelText(chart, view.top)}`];
  return [h("div.maps", states.map(half)), legend(scale, ...brokenKeys(states)), readout];
}

function loadsTable({ chart, scope, last, title }) {
  const name = column(capital(scope.noun), (item) => link(scope, item));
  return table(title, [name, ...stateColumns(figures, (item, state) => loadText(chart, state, item))], last.order, 8);
}

function chartCard(chart) {
  const view = prepared(chart);
  const [count, body] = [view.scope.names.length, h("div")];
  const pictures =
    count <= MOST_BARS
      ? [["Bars", bars]]
      : [
          ["Curve", profile],
          ["Map", map],
        ];
  const views = [...pictures, ["Table", loadsTable]].map(([text, draw]) => [text, () => draw(view)]);
  const atRank = (rank) => {
    const texts = view.states.map(({ values, order }) => levelText(chart, values[order[rank]]));
    return fromTo(texts[0], texts.at(-1));
  };
  const unit = !chart.capacity
    ? "no capacity is given"
    : chart.isSummed
      ? `of its ${containers.plural}’ capacity`
      : "of capacity";
  return h(
    "div.card.chart",
    h("header", h("h3", view.title, " ", h("small", unit)), switcher(view.title, body, views)),
    facts([
      ["Fullest", atRank(0)],
      ["Median", atRank(count >> 1)],
      ["Emptiest", atRank(count - 1)],
    ]),
    body,
  );
}

function utilizationSection() {
  // Pictures of one scope are of one height, so they stand together. Scopes that have capacities of their own lead.
  const isBare = (scope) => !report.loads.some((chart) => chart.scope === scope && !chart.isSummed);
  const charts = report.loads.toSorted((a, b) => isBare(a.scope) - isBare(b.scope) || a.scope - b.scope);
  if (!charts.length) return note(`There are no ${containers.plural}.`);
  const [cards, rest] = [
    h("div.cards", charts.slice(0, CHARTS_AT_FIRST).map(chartCard)),
    charts.slice(CHARTS_AT_FIRST),
  ];
  function showRest(event) {
    cards.append(...rest.map(chartCard));
    cards.children[CHARTS_AT_FIRST].querySelector("button").focus();
    event.target.remove();
  }
  return [cards, rest.length > 0 && h("button", { onclick: showRest }, `Show ${number(rest.length)} more`)];
}
