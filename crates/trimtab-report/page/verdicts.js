// What the page opens with: whether to apply the change, and if not, why. A verdict is `[tone, word, sentence, reasons]`.

/** The most broken constraints, blocked moves and causes that the opening names, of each. */
const MOST_REASONS = 3;

const firstFew = (things, describe) => [
  ...things.slice(0, MOST_REASONS).map(describe),
  ...(things.length > MOST_REASONS ? [`And ${number(things.length - MOST_REASONS)} more, listed below.`] : []),
];

const isOrAre = (count, kind) => `${counted(count, kind)} ${count === 1 ? "is" : "are"}`;
const withinMoves = report.search?.maxMoves == null ? "" : ` within ${counted(report.search.maxMoves, "move")}`;

/** The positions of the constraints that are not SOFT, and are broken at the end. */
const brokenRules = range(scores.constraints.length).filter(
  (at) => scores.constraints[at].policy !== "SOFT" && scores.after.constraints[at].count > 0,
);

function whyBroken(at) {
  const { count, rows } = scores.after.constraints[at];
  const [load, limit] = loadAndLimit(rows[0], scores.constraints[at].name);
  const where = rows[0].about.length > 0 && [count > 1 ? ", worst at " : " at ", keyLinks(rows[0].about)];
  const many = count > 1 && ` in ${counted(count, "row")}`;
  return [quoted(scores.constraints[at].name), " is broken", many, where, `: ${load} against a limit of ${limit}.`];
}

const whyBlocked = (move) => [
  linkNamed(objects, move.object),
  " cannot go to ",
  linkNamed(containers, move.to),
  ", because of ",
  blockingRow(move),
  ".",
];

/** What keeps the change from being whole: a phrase for each kind of thing, and the reasons. */
function shortfall() {
  const blocked = plan?.blocked ?? [];
  const astray = plan?.blockedCount ? 0 : (plan?.astray ?? 0);
  const phrases = [
    plan?.blockedCount > 0 && `the plan is partial: no safe order was found for ${counted(plan.blockedCount, "move")}`,
    plan?.parked > 0 && `${isOrAre(plan.parked, objects)} left parked`,
    astray > 0 && `the plan leaves ${counted(astray, objects)} elsewhere than the solution has them`,
    brokenRules.length > 0 && `${isOrAre(brokenRules.length, "constraint")} ${isChange || plan ? "left " : ""}broken`,
    unplaced.length > 0 && `${isOrAre(unplaced.length, objects)} unplaced`,
  ].filter(Boolean);
  const reasons = [
    ...firstFew(blocked, whyBlocked),
    ...firstFew(brokenRules, whyBroken),
    ...firstFew(report.whole.causes, (cause) => `${capital(cause.summary)}.`),
  ];
  return { sentence: phrases.length ? `${capital(phrases.join("; "))}.` : "", reasons };
}

function refusal() {
  if (plan?.fault) return `The plan is unsafe. ${plan.fault}`;
  if (report.search?.proof === "infeasible") return `The constraints cannot all hold${withinMoves}.`;
  return !scores.after.feasible && "A constraint is broken beyond what its policy allows.";
}

/** The first line. It is good only if nothing is unsafe, and nothing is left undone. */
function mainVerdict() {
  const { sentence, reasons } = shortfall();
  if (refusal()) return ["bad", "Do not apply", refusal(), reasons];
  if (sentence) return ["warn", isChange || plan ? "Left undone" : "Violated", sentence, reasons];
  const holds = brokenRows("after") ? "Every constraint that is not SOFT holds" : "Every constraint holds";
  if (report.search?.proof === "optimal")
    return ["good", "Optimal", `${holds}, and the solver proved that nothing${withinMoves} is better.`];
  return ["good", "Feasible", `${holds}. A better assignment may exist.`];
}

/** The way there. `isWhole` says whether the first line is good. */
function planVerdict(isWhole) {
  if (!plan)
    return isChange && ["warn", "No plan", "The moves are in no order, and running them as they are may be unsafe."];
  if (plan.fault) return ["plain", "The figures", "They show where the plan would end if every wave ran."];
  const several = Object.entries(plan.maxPerGroup).map(
    ([partition, most]) => ` As was asked, up to ${number(most)} copies of one ${partition} move at once.`,
  );
  const waves = plan.waves.length ? "Every wave is safe when replayed" : "There is nothing to run";
  if (isWhole)
    return ["good", "Safe plan", [waves, plan.waves.length > 0 && ", and the last ends as shown here", ".", several]];
  return ["plain", "The waves", [`${waves}. The figures show where the plan ends.`, several]];
}

function verdicts() {
  const first = mainVerdict();
  const warnings = report.warnings.map((warning) => ["warn", "Warning", warning]);
  const shortOf = ({ goal, reached, wanted }) => [
    quoted(goal),
    ` ends at ${number(reached)}. It could be ${number(wanted)}, but no safe order was found that leads there.`,
  ];
  warnings.push(...(plan?.cutBack ?? []).slice(0, MOST_REASONS).map((goal) => ["plain", "Cut back", shortOf(goal)]));
  const line = ([tone, word, sentence, reasons = []]) =>
    h(
      `div.verdict.${tone}`,
      h("strong", word),
      h(
        "div",
        sentence,
        reasons.length > 0 &&
          h(
            "ul",
            reasons.map((reason) => h("li", reason)),
          ),
      ),
    );
  return h("div.verdicts", [first, planVerdict(first[0] === "good"), ...warnings].filter(Boolean).map(line));
}
