// Why an object is where it is, from the trial moves that were made when the page was written.

const explanations = once(() => unpack("why"));

const VERDICTS = {
  impossible: ["bad", "whatever else moves"],
  blocked: ["bad", "while the others stay put"],
  worse: ["plain", "it would score worse"],
  equal: ["plain", "it would score the same"],
  better: ["good", "it would score better"],
};

const verdictBadge = (verdict) => badge(VERDICTS[verdict][0], verdict);

/** The row that a move would break, and who holds the room in it. */
function obstacleText({ about, load, limit, loadNow, heldBy, holders }, constraint) {
  const [after, bound] = loadAndLimit({ load, limit }, constraint);
  const now = amount(loadNow, ruleUnits.get(constraint));
  const change = loadNow === load ? `would be at ${after}` : `would go from ${now} to ${after}`;
  const against =
    load < limit ? `short of ${bound}` : limit === 0 ? "where none is allowed" : `over the limit of ${bound}`;
  const more = holders > heldBy.length && ` and ${number(holders - heldBy.length)} more`;
  const held =
    holders > 0 && h("span.muted", " Held by ", joined(heldBy.map((name) => linkNamed(objects, name))), more, ".");
  return [
    load === 0 && limit === 0 && loadNow === 0 ? "it is ruled out." : `${about || "it"} ${change}, ${against}.`,
    held,
  ];
}

function changesList({ changes = [] }) {
  const effect = (name, by) => {
    const rule = scores.constraints.findIndex((rule) => rule.name === name);
    const goal = scores.goals.find((goal) => goal.name === name);
    if (goal) return by * Math.sign(goal.weight || 1) > 0 ? "get worse" : "improve";
    if (by < 0) return "be less broken,";
    return scores.after.constraints[rule].count ? "be further broken," : "break,";
  };
  const item = ([name, by]) => h("li", quoted(name), ` would ${effect(name, by)} by ${number(Math.abs(by))}.`);
  return changes.length > 0 && h("ul", changes.map(item));
}

function goingBack(object, answer) {
  const heading = h("h4", "If it went back to ", link(containers, fleet.before[object]));
  if (!answer) return [heading, note("Not examined: time ran out.")];
  const blocker = ({ constraint, nearest }) => h("li", quoted(constraint), ": ", obstacleText(nearest, constraint));
  return [
    heading,
    h("p", verdictBadge(answer.verdict), ` ${VERDICTS[answer.verdict][1]}`),
    answer.blockers && h("ul", answer.blockers.map(blocker)),
    changesList(answer),
  ];
}

function everywhereElse(object, answer) {
  const { tally: counts, blockers = [] } = answer;
  const which = fleet.after[object] === NOWHERE ? "every" : "every other";
  const blocker = ({ constraint, containers: count, nearest }) =>
    h(
      "li",
      quoted(constraint),
      ` blocks ${counted(count, containers)}. The nearest miss is `,
      linkNamed(containers, nearest.container),
      ": ",
      obstacleText(nearest, constraint),
    );
  const found = Object.keys(VERDICTS).filter((verdict) => counts[verdict]);
  return [
    h("h4", `Tried in ${which} ${containers.noun}`),
    h(
      "p.counts",
      found.length
        ? found.map((verdict) => badge(VERDICTS[verdict][0], `${number(counts[verdict])} ${verdict}`))
        : "There is none.",
    ),
    blockers.length > 0 && h("ul", blockers.map(blocker)),
    answer.to != null &&
      h(
        "p",
        "The best that is not blocked is ",
        linkNamed(containers, answer.to),
        `, where ${VERDICTS[answer.verdict][1]}.`,
      ),
    answer.to !== containers.names[fleet.before[object]] && changesList(answer),
  ];
}

function inSample(object, { probes, objects: reached, outcomes, trials }) {
  const rows =
    object < reached ? probes.map((probe, at) => [probe, ...outcomes[trials[object * probes.length + at]]]) : [];
  const others = rows.filter(([probe]) => probe !== fleet.after[object]);
  const columns = [
    column(capital(containers.noun), ([probe]) => link(containers, probe)),
    column("Moving there is", ([, verdict]) => verdictBadge(verdict)),
    column("Because of", ([, , cause]) => cause != null && quoted(cause)),
  ];
  const word = objects.names[object];
  const argument = /^[\w./:@][\w./:@-]*$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
  const extent = others.length
    ? `These ${containers.plural} took a sample of ${objects.plural} most readily. The rest were not examined.`
    : "Time ran out.";
  return [
    h(
      "h4",
      others.length
        ? `Tried in ${number(others.length)} of ${counted(NOWHERE, containers)}`
        : `Not tried in other ${containers.plural}`,
    ),
    others.length > 0 && table("Trial moves", columns, others),
    note(
      extent,
      " To try them all: ",
      h("code", `trimtab explain PROBLEM${isChange ? " SOLUTION" : ""} --object=${argument}`),
    ),
  ];
}

function whyThere(object, why) {
  const [before, after] = [fleet.before[object], fleet.after[object]];
  return [
    h("h3", after === NOWHERE ? "Why it is unplaced" : "Why it is there"),
    before !== after && before !== NOWHERE && goingBack(object, why.back[object]),
    why.full[object] ? everywhereElse(object, why.full[object]) : inSample(object, why.sampled),
    note(
      `Each trial moves this ${objects.noun} alone. What is blocked might work if others moved too; what is impossible would not.`,
    ),
  ];
}

function examinedSection() {
  const { full, back, sampled, probes, containers: gauged, seconds } = report.examined;
  const [all, left] = [allObjects.length, moved.filter((object) => fleet.before[object] !== NOWHERE).length];
  const share = (done, of, kind) =>
    done === of ? `all ${counted(of, kind)}` : `${number(done)} of ${counted(of, kind)}`;
  const isCut = back < left || gauged < NOWHERE || (full < all && sampled < all);
  return card(
    null,
    h(
      "ul",
      h(
        "li",
        "Every score, load and broken row on this page was worked out afresh from the problem and the assignment.",
      ),
      plan &&
        h(
          "li",
          "The plan was replayed against the problem’s constraints. Its reasons and blocked moves are its own, and limits on the number of moves in flight were not checked.",
        ),
      h(
        "li",
        `Tried in every ${containers.noun}: ${share(full, all, objects)}.`,
        full < all && " Those asked for come first, then the unplaced, then those that moved.",
      ),
      left > 0 && h("li", `Tried back where they started: ${share(back, left, objects)} that moved.`),
      full < all &&
        h(
          "li",
          `Tried in ${probes ? counted(probes, containers) : `a few ${containers.plural}`} that take others readily: ${share(sampled, all, objects)}.`,
        ),
      h("li", `Tightest rows listed: ${share(gauged, NOWHERE, containers)}.`),
      h("li", `Not examined: swaps, and any other move of two or more ${objects.plural} together.`),
    ),
    (isCut || full < all) &&
      note(
        `Trials were given ${duration(seconds)}. For more, write the page with `,
        h("code", "--object NAME"),
        isCut && [" or ", h("code", "--explain-for SECONDS")],
        ".",
      ),
  );
}
