// The page, in Chromium. TRIMTAB names the command that writes it.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { after, before, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import axe from "axe-core";
import { largeFleet, launch, open, pathOf, save, trimtab } from "./support.js";

const inRepository = (path) => fileURLToPath(new URL(`../../../${path}`, import.meta.url));

let browser;
before(async () => (browser = await launch()));
after(() => browser.close());

/** Writes and opens a report, runs `check` on it, and fails on any error or request that the page made. */
async function withReport({ problem, solution, plan, flags = [], hash = "", ...options }, check) {
  Object.entries({ problem, solution, plan }).forEach(([name, value]) => value && save(`${name}.json`, value));
  const files = [...(solution ? ["solution.json"] : []), ...(plan ? ["--plan", "plan.json"] : [])];
  trimtab("report", "problem.json", ...files, ...flags, "-o", "page.html");
  const { page, faults } = await open(browser, pathToFileURL(pathOf("page.html")) + hash, options);
  await check(page);
  await page.close();
  assert.deepEqual(faults, []);
}

function solved(problem, ...flags) {
  save("problem.json", problem);
  trimtab("solve", "problem.json", "--iterations", "100000", "--threads", "1", "-o", "solved.json", ...flags);
  return JSON.parse(readFileSync(pathOf("solved.json")));
}

const oneLine = (text) => text.replace(/\s+/g, " ").trim();
const texts = async (page, selector) => (await page.locator(selector).allInnerTexts()).map(oneLine);
const rows = (page, label) => texts(page, `table[aria-label="${label}"] tbody tr`);
const panelText = async (page) => oneLine(await page.locator("dialog[open]").innerText());
const includes = (text, part) => assert.ok(text.includes(part), `${JSON.stringify(part)} is not in: ${text}`);

async function find(page, name) {
  await page.keyboard.press("/");
  await page.keyboard.insertText(name);
  await page.keyboard.press("Enter");
  return panelText(page);
}

/** Three hosts of 10. To empty `old`, `big` (6) needs `left`, where `small` (5) must first make way for it. */
const problem = {
  objectName: "shard",
  containerName: "host",
  assignment: { old: ["big"], left: ["small"], right: ["fixed"] },
  scopes: { rack: { r0: ["old"], r1: ["left", "right"] } },
  partitions: { table: { users: ["big", "small"] } },
  objectDimensions: { disk: { values: { big: 6, small: 5, fixed: 5 } } },
  containerDimensions: { disk: { default: 10 } },
  constraints: [
    { capacitySpec: { name: "fits", scope: "host", dimension: "disk" } },
    { toFreeSpec: { name: "retire", containers: ["old"] } },
  ],
  goals: [{ expressionSpec: { name: "peak", formula: "max(load(disk, host))" }, weight: 2 }],
};
const solution = { assignment: { big: "left", small: "right" } };
const makeRoom = { object: "small", from: "left", to: "right", reason: "makeRoom" };
const drain = { object: "big", from: "old", to: "left", reason: "drain" };
const plan = { waves: [{ moves: [makeRoom] }, { moves: [drain] }] };

test("the figures are those that can be worked out by hand", () =>
  withReport({ problem, solution, plan }, async (page) => {
    assert.deepEqual(await texts(page, ".verdict strong"), ["Feasible", "Safe plan"]);
    assert.deepEqual(await texts(page, ".tile .value"), [
      "11",
      "not known",
      "60% → 100% → 100%",
      "2",
      "2",
      "1 → 0",
      "3 → 2",
    ]);
    includes((await texts(page, ".tile"))[2], "old before, right during, right after");
    const bars = (title) => texts(page, `.chart:has(h3:has-text("${title}")) .bars > div`);
    assert.deepEqual(await bars("disk by host"), ["old 60% → 0%", "left 50% → 60%", "right 50% → 100%"]);
    // A rack has the room of its hosts: 10 and then 16 of 20.
    assert.deepEqual(await bars("disk by rack"), ["r0 60% → 0%", "r1 50% → 80%"]);
    // Before, a broken row costs 10,000 and 100 for its one shard, beside 2 × 6 for the peak.
    assert.deepEqual(await rows(page, "Goals"), ["peak 2 6 10 worse", "Objective 10,112 20 better"]);
    assert.deepEqual(await rows(page, "Broken rows"), ["retire host old 1 0"]);
    assert.deepEqual(await rows(page, "Waves"), ["1 1 5 100% on right", "2 1 6 100% on right"]);
    assert.deepEqual(await rows(page, "Moves"), ["1 small left right make room 5", "2 big old left drain 6"]);
    await page.getByRole("spinbutton", { name: "Wave" }).fill("2");
    assert.deepEqual(await rows(page, "Moves"), ["2 big old left drain 6"]);
  }));

test("a timed plan that parks shows all that is copied, its duration and its course, in the user's units", () => {
  // `a` and `b` change places, and neither host has room for both.
  const swap = {
    containerName: "host",
    units: { disk: "GB" },
    assignment: { h7: ["a"], h70: ["b"], spare: [], gone: ["stuck"] },
    objectDimensions: { disk: { values: { a: 800, b: 700, stuck: 0.536870912 } } },
    containerDimensions: { disk: { default: 1000, values: { gone: 0 } } },
    constraints: [{ capacitySpec: { name: "fits", scope: "host", dimension: "disk" } }],
  };
  const solution = { assignment: { a: "h70", b: "h7" } };
  Object.entries({ swap, solution }).forEach(([name, value]) => save(`${name}.json`, value));
  const plan = JSON.parse(trimtab("plan", "swap.json", "solution.json", "--rate", "disk=100MB", "--json"));
  return withReport({ problem: swap, solution, plan, hash: "#name=h7" }, async (page) => {
    // `a` moves twice, and no move can overlap another.
    assert.deepEqual((await texts(page, ".tile .value")).slice(0, 3), ["2.3 TB", "6 h 23 min", "80% → 80% → 80%"]);
    includes((await texts(page, ".verdict"))[0], "512 MiB against a limit of 0 B");
    assert.ok(!(await page.locator("main").innerText()).includes("∞"));
    assert.deepEqual(await rows(page, "Moves"), ["1 a h7 spare park 800 GB", "2 b h70 h7 make room (fits) 700 GB"]);
    await page.getByRole("spinbutton", { name: "Wave" }).fill("3");
    await page.waitForURL(/#wave=3&name=h7$/, { timeout: 5000 });
    await page.getByRole("application", { name: "The plan over time" }).press("End");
    includes((await texts(page, "#moves .readout"))[0], "By 6 h 23 min: 100% done, with h70 the fullest at 80%");
    await find(page, "spare");
    assert.deepEqual(await rows(page, "In the plan"), [
      "1 a h7 spare park 800 GB",
      "3 a spare h70 make room (fits) 800 GB",
    ]);
    assert.deepEqual(await rows(page, "Parked here"), ["a h7 h70 800 GB"]);
    await page.keyboard.press("Escape");
    await page.waitForURL(/#wave=3&name=h7$/, { timeout: 5000 });
    await page.keyboard.type("/gone\n");
    includes(await panelText(page), "512 MiB of 0 B (no room)");
  });
});

test("printing keeps every row of a table, and a phone the whole of each name", () => {
  const hosts = Array.from({ length: 20 }, (_, at) => `storage-node.eu-west-1.internal.example-${at}`);
  const assignment = Object.fromEntries(hosts.map((host, at) => [host, [`s${at}`]]));
  const solution = { assignment: Object.fromEntries(hosts.map((_, at) => [`s${at}`, hosts[(at + 1) % 20]])) };
  return withReport({ problem: { assignment }, solution, viewport: { width: 390, height: 800 } }, async (page) => {
    const isCut = (links) => links.some((link) => link.scrollWidth > link.clientWidth);
    assert.equal(await page.locator(".bars a").evaluateAll(isCut), false);
    for (const [event, count] of Object.entries({ beforeprint: 20, afterprint: 15 })) {
      await page.evaluate((event) => dispatchEvent(new Event(event)), event);
      assert.equal((await rows(page, "Moves")).length, count);
    }
  });
});

test("the graph has each node's value, key by key", () =>
  withReport({ problem, solution }, async (page) => {
    assert.deepEqual(await texts(page, ".node"), ["largest of a one value 6 → 10", "disk host[3] Σ 16"]);
    await page.locator(".node.load").focus();
    assert.deepEqual(await rows(page, "Values of the node"), ["host right 5 10", "host left 5 6", "host old 6 0"]);
  }));

/** Checks the first line, that nothing is green, and the figures of the tiles. */
const opensWith = (files, words, figures) =>
  withReport({ problem, ...files }, async (page) => {
    const [first] = await texts(page, ".verdict");
    assert.ok(first.startsWith(words[0]), first);
    words.forEach((part) => includes(first, part));
    assert.equal(await page.locator(".verdict.good").count(), 0);
    if (figures) assert.deepEqual(await texts(page, ".tile .value"), figures);
    if (files.plan?.blocked) assert.equal(await page.locator("#search").count(), 0);
  });

test("an unsafe plan opens with a refusal, though its target is optimal", () =>
  // At once, `left` would hold 5 + 6.
  opensWith({ solution: solved(problem), plan: { waves: [{ moves: [makeRoom, drain] }] } }, [
    "Do not apply The plan is unsafe. Wave 1: ",
  ]));

test("a plan that stops short opens with what is left undone, and its figures are of where it ends", async () => {
  const blocked = [{ ...drain, row: { constraint: "fits", item: "left", load: 11, limit: 10 }, inFlight: true }];
  const broken = "retire is broken at host old: 1 against a limit of 0.";
  await opensWith(
    { solution: solved(problem), plan: { waves: [], blocked } },
    ["Left undone The plan is partial", "big cannot go to left, because of fits at left: 11 against", broken],
    ["60%", "0", "1", "3"],
  );
  const short = { waves: [{ moves: [makeRoom] }] };
  const figures = ["5", "not known", "60% → 100% → 100%", "1", "1", "1", "3 → 2"];
  await opensWith({ solution, plan: short }, ["Left undone The plan leaves 1 shard elsewhere", broken], figures);
  await opensWith({ plan: short }, ["Left undone 1 constraint is left broken.", broken], figures);
});

test("copies move together only in a plan that was made so, and the page says that it was", async () => {
  const apart = { groupCountSpec: { scope: "host", partitionName: "table" } };
  const copies = { ...problem, assignment: { ...problem.assignment, x: [], y: [] }, constraints: [apart] };
  const waves = [
    {
      moves: [
        { ...makeRoom, to: "x" },
        { ...drain, to: "y" },
      ],
    },
  ];
  await opensWith({ problem: copies, plan: { waves } }, ["Do not apply", '2 copies of "users" move at once']);
  await withReport({ problem: copies, plan: { waves, maxPerGroup: { table: 2 } } }, async (page) => {
    includes((await texts(page, ".verdict.good"))[1], "up to 2 copies of one table move at once");
  });
});

test("a solution's proof and progress are shown only for the assignment that it found", async () => {
  const found = solved(problem);
  await withReport({ problem, solution: found }, async (page) => {
    assert.equal((await texts(page, ".verdict strong"))[0], "Optimal");
    await page.locator("#search svg").press("End");
    includes((await texts(page, "#search .readout"))[0], ": 20");
    await page.keyboard.press("Home");
    includes((await texts(page, "#search .readout"))[0], ": 10,112");
  });
  await withReport({ problem, solution: solved(problem, "--max-moves", "2") }, async (page) => {
    includes((await texts(page, ".verdict"))[0], "nothing within 2 moves is better");
  });
  const edited = { ...found, assignment: { big: "left" } };
  await withReport({ problem, solution: edited }, async (page) => {
    assert.deepEqual(await texts(page, ".verdict strong"), ["Do not apply", "No plan", "Warning"]);
    assert.deepEqual(await rows(page, "Broken rows"), ["fits host left 11 10"]);
    assert.equal(await page.locator("#search").count(), 0);
  });
});

test("the keyboard alone finds an object, follows its explanation, and comes back", () =>
  withReport({ problem, solution, plan }, async (page) => {
    const text = await find(page, "SMA");
    includes(text, "Wave 1 moves it to right");
    includes(text, "If it went back to left blocked while the others stay put");
    includes(text, "host left would go from 6 to 11, over the limit of 10. Held by big.");
    // Past the button that closes the panel, to the host that it came from.
    for (const key of ["Tab", "Tab", "Enter"]) await page.keyboard.press(key);
    await page.locator("dialog h2", { hasText: "host left" }).waitFor();
    assert.deepEqual(await rows(page, "Loads"), ["disk 5 of 10 (50%) 6 of 10 (60%)", "shard_count 1 1"]);
    assert.deepEqual(await rows(page, "Arriving"), ["big old left 6"]);
    await page.goBack();
    await page.locator("dialog h2", { hasText: "shard small" }).waitFor();
    await page.keyboard.press("Escape");
    assert.equal(await page.evaluate(() => document.activeElement.id), "find");
    await page.keyboard.press("Enter");
    includes(await panelText(page), "shard small");
    includes(await find(page, "users"), "Racks used 2 → 1");
    includes(await find(page, "r1"), "disk 10 of 20 (50%) 16 of 20 (80%)");
  }));

test("an object that cannot be placed is shown with its cause", () => {
  const disk = { values: { ...problem.objectDimensions.disk.values, huge: 11 } };
  const waiting = { ...problem, unassigned: ["huge"], objectDimensions: { disk } };
  return withReport({ problem: waiting, solution }, async (page) => {
    assert.match((await texts(page, ".verdict"))[0], /^Left undone 1 shard is unplaced\. 1 shard kept off .*fits/);
    assert.match((await rows(page, "Causes"))[0], /^1 .*fits.* huge$/);
    includes(await find(page, "huge"), "Why it is unplaced Tried in every host 3 impossible");
  });
});

test("every name is text, and can be found and linked to", async () => {
  const tag = "</script><b>";
  const names = [`${tag}a`, `<!--<script>&amp;"'`, "#object=x&y=%20+", "__proto__", "東京 🚚", "x".repeat(400)];
  const marked = (text) => text.replace(/"(shard|host|rack|table|users|disk|fits|retire|old|left|r1)"/g, `"${tag}$1"`);
  const odd = JSON.parse(marked(JSON.stringify({ problem: { ...problem, goals: [] }, solution, plan })));
  odd.problem.assignment.right.push(...names, "bell\u0007\u202e");
  await withReport({ ...odd, flags: ["--title", `${tag}title`] }, async (page) => {
    assert.equal(await page.title(), `${tag}title · trimtab report`);
    assert.deepEqual(await rows(page, "Broken rows"), [`${tag}retire ${tag}host ${tag}old 1 0`]);
    for (const name of names) {
      await find(page, name);
      assert.equal(await page.locator("dialog h2 bdi").textContent(), name);
      includes(await panelText(page), "Why it is there");
      assert.equal(await page.locator("b:not(.track b)").count(), 0);
    }
    await page.reload();
    includes(await panelText(page), names.at(-1));
    includes(await find(page, "bell"), "bell\\u{7}\\u{202e}");
  });
});

for (const [colorScheme, background] of [
  ["light", "rgb(245, 246, 248)"],
  ["dark", "rgb(15, 18, 22)"],
]) {
  test(`in ${colorScheme}, it passes an audit of contrast, labels and focus, and fits a phone`, () => {
    const fleet = largeFleet(300, 100);
    const solution = solved(fleet, "--plan", "planned.json");
    const plan = JSON.parse(readFileSync(pathOf("planned.json")));
    return withReport({ problem: fleet, solution, plan, colorScheme }, async (page) => {
      const colour = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
      const audit = async () => {
        const { violations } = await page.evaluate(() => window.axe.run());
        assert.deepEqual(
          violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
          [],
        );
      };
      assert.equal(await colour(), background);
      await page.evaluate(axe.source);
      await audit();
      await find(page, "shard-0");
      await audit();
      await page.keyboard.press("Escape");
      await page.locator("#theme").press("Enter");
      assert.notEqual(await colour(), background);
      await page.setViewportSize({ width: 390, height: 800 });
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
    });
  });
}

test("a large fleet makes a small page, which says what it did not examine", () => {
  const flags = ["--explain-for", "0", "--object", "shard-7"];
  const large = { problem: largeFleet(100_000, 5_000), solution: { assignment: { "shard-9": "host-20" } }, flags };
  return withReport(large, async (page) => {
    assert.ok((await page.locator("*").count()) < 3000);
    includes((await texts(page, "#examined"))[0], "Tried in every host: 1 of 100,000 shards");
    includes(await find(page, "shard-7"), "Tried in every other host");
    includes(await find(page, "shard-9"), "Not examined: time ran out. Not tried in other hosts");
    await page.keyboard.press("Escape");
    await page.getByRole("button", { name: "Map" }).first().press("Enter");
    for (const key of ["Tab", "Tab", "ArrowRight", "Enter"]) await page.keyboard.press(key);
    includes(await panelText(page), "host host-1 ");
  });
});

test("past the objects that are tried everywhere, each is tried in a few containers", () =>
  withReport({ problem: largeFleet(2400, 40), flags: ["--explain-for", "600"] }, async (page) => {
    includes((await texts(page, "#examined"))[0], "Tried in every host: 2,000 of 2,400 shards");
    // It is on the last host, whose shards are numbered last. Only the 20 hosts that are not being drained take anything.
    assert.match(await find(page, "shard-27"), /Tried in 1[12] of 40 hosts/);
    const trials = await rows(page, "Trial moves");
    assert.ok(trials.length >= 11);
    for (const [host, verdict] of trials.map((row) => row.split(" "))) {
      const words = ["--object", "shard-27", "--to", host, "--time-limit", "0.1", "--json"];
      const explained = JSON.parse(trimtab("explain", "problem.json", ...words));
      assert.match(host, /^host-[23]\d$/);
      // The command searches, and so may prove what a single trial cannot.
      assert.equal(verdict, explained.verdict.replace("impossible", "blocked"), host);
    }
  }));

/** Runs in the page: draws every graph and two panels, and gives all the HTML that was shown. */
async function showEverything() {
  const [list, seen] = [document.querySelector("#graph select"), []];
  for (const option of list.options) {
    option.selected = true;
    list.dispatchEvent(new Event("change"));
    seen.push(document.querySelector("#graph").innerHTML);
  }
  for (const address of ["#object=", "#container="]) {
    const link = document.querySelector(`a[href^="${address}"]`);
    link?.click();
    const isShown = () => document.querySelector("dialog bdi")?.textContent === link.textContent;
    while (link && !isShown()) await new Promise((done) => setTimeout(done));
    seen.push(document.querySelector("dialog").innerHTML);
  }
  return seen.join() + document.querySelector("main").innerHTML;
}

test("a problem with nothing, and one with each kind of spec, is drawn whole", { timeout: 600_000 }, () =>
  withReport({ problem: { assignment: {} } }, async (page) => {
    const folder = inRepository("crates/trimtab/tests/cases");
    for (const file of readdirSync(folder)) {
      solved(JSON.parse(readFileSync(`${folder}/${file}`, "utf8").split("\n")[0]).problem);
      trimtab("report", "problem.json", "solved.json", "-o", "page.html");
      await page.goto(pathToFileURL(pathOf("page.html")).href);
      await page.locator("footer").waitFor();
      const [fault] = (await page.evaluate(showEverything)).match(/NaN|undefined|Infinity|\[object/) ?? [];
      assert.equal(fault, undefined, file);
    }
  }),
);
