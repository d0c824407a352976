// A plan over time: how full the fullest container gets, and how much has been copied.

const shareOf = ([, load, capacity]) => load / capacity;
const highest = (peaks) => peaks.filter(Boolean).reduce((a, b) => (a && shareOf(a) >= shareOf(b) ? a : b), null);
const peaksOf = (chart) => (chart.scope === 0 ? plan?.peaks.find((it) => it.dimension === chart.dimension) : null);

/** The item with the highest share of its capacity, with its load and that capacity. */
const fullestOf = (chart, state) =>
  highest(chart[state].map((load, item) => chart.capacity[item] > 0 && [item, load, chart.capacity[item]]));

/** The load that comes nearest to its capacity once moves begin, and its fullest items before, during and after. */
const tightest = once(() => {
  const stated = report.loads.filter((chart) => chart.capacity && !chart.isSummed);
  const candidates = stated.some((chart) => chart.scope === 0) ? stated.filter((chart) => chart.scope === 0) : stated;
  const described = candidates.map((chart) => {
    const [before, after] = [fullestOf(chart, "before"), fullestOf(chart, "after")];
    const { waves = [], spans } = peaksOf(chart) ?? {};
    return { chart, before, during: highest([...waves, ...(spans ?? [])]), after };
  });
  const height = ({ during, after }) => shareOf(during ?? after);
  return described.filter(({ after }) => after).sort((a, b) => height(b) - height(a))[0] ?? false;
});

/** The dimensions that are data: those in bytes, or else the first. */
const copiedSizes = once(() => {
  const inBytes = fleet.sizes.filter(({ unit }) => ["decimal", "binary"].includes(unit?.kind));
  return inBytes.length ? inBytes.slice(0, 2) : fleet.sizes.slice(0, 1);
});

/** An object that parks counts each time that it moves. */
const copied = ({ values }) => sum(allMoves().map((move) => values[move.object]));

function courseCard() {
  const [peaks, size] = [tightest() && peaksOf(tightest().chart), copiedSizes()[0]];
  const isTimed = plan.ends != null;
  const count = isTimed ? plan.spans : plan.waves.length;
  const fullest = peaks && (isTimed ? peaks.spans : peaks.waves);
  const weights =
    size && copied(size) > 0 ? allMoves().map((move) => size.values[move.object]) : allMoves().map(() => 1);
  const done = range(count).map(() => 0);
  allMoves().forEach((move, at) => (done[isTimed ? plan.ends[at] : move.wave] += weights[at]));
  done.forEach((_, at) => (done[at] += done[at - 1] ?? 0));
  const progress = done.map((part) => part / (done.at(-1) || 1));
  const top = largest(fullest ? fullest.map(shareOf) : [], 1);
  const x = (period) => +(PLOT.left + ((PLOT.right - PLOT.left) * period) / count).toFixed(1);
  const y = (share) => +(PLOT.bottom - ((PLOT.bottom - PLOT.top) * Math.max(share, 0)) / top).toFixed(1);
  const when = (period) => (isTimed ? longDuration((plan.timing.seconds * period) / count) : `wave ${period}`);
  const [cursor, readout] = [
    s("line.cursor", { y1: PLOT.top, y2: PLOT.bottom }),
    h("p.readout", { "aria-live": "polite" }),
  ];
  const steps = fullest && fullest.map((peak, at) => `${at ? "V" : `M${x(0)} `}${y(shareOf(peak))}H${x(at + 1)}`);
  const slope = progress.map((share, at) => `L${x(at + 1)} ${y(share)}`);
  const picture = plot(
    ticks(0, top).map((share) => [y(share), percent(share)]),
    [
      [PLOT.left, "start", "start"],
      [PLOT.right, when(count), "end"],
    ],
    s("path.line.before", { d: `M${x(0)} ${y(0)}${slope.join("")}` }),
    steps && s("path.line.after", { d: steps.join("") }),
    cursor,
  );
  pickable(picture, {
    count,
    label: "The plan over time",
    at: (point) => Math.floor(((point.x - PLOT.left) / (PLOT.right - PLOT.left)) * count),
    open: (at) => fullest && visit(containers, fullest[at][0]),
    show(at) {
      ["x1", "x2"].forEach((end) => cursor.setAttribute(end, x(at + 0.5)));
      const peak = fullest && [", with ", h("strong", containers.names[fullest[at][0]]), " the fullest at "];
      fill(readout, `By ${when(at + 1)}: ${percent(progress[at])} done`, peak, peak && percent(shareOf(fullest[at])));
    },
  });
  return card(
    "The plan over time",
    picture,
    legend(fullest && ["after", `fullest ${containers.noun}, of its ${peaks.dimension}`], ["before", "done"]),
    readout,
  );
}
