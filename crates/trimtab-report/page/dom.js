// Making elements. Every string becomes a text node or an attribute, and none is ever parsed as HTML.

/** Text in which control characters are visible, and cannot reorder their neighbours. */
function visible(text) {
  const escape = (c) => `\\u{${c.codePointAt(0).toString(16)}}`;
  return String(text).replace(/[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu, escape);
}

/** Replaces an element's children. Lists are flattened, and `null` and `false` are left out. */
function fill(element, ...children) {
  const present = children.flat(Infinity).filter((child) => child != null && child !== false);
  element.replaceChildren(...present.map((child) => (child instanceof Node ? child : visible(child))));
  return element;
}

function build(create, selector, children) {
  const [tag, ...classes] = selector.split(".");
  const element = create(tag);
  if (classes.length) element.classList.add(...classes);
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
    else if (value != null) element.setAttribute(key, value);
  }
  return fill(element, children);
}

/** `h("p.muted", {id: "x"}, "text", child)`, where the attributes are optional. */
function h(selector, ...children) {
  return build((tag) => document.createElement(tag), selector, children);
}

/** The same for SVG. */
function s(selector, ...children) {
  return build((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag), selector, children);
}

const range = (length) => Array.from({ length }, (_, at) => at);
const sum = (values) => values.reduce((total, value) => total + value, 0);
const largest = (values, floor = -Infinity) => values.reduce((a, b) => Math.max(a, b), floor);
const smallest = (values, ceiling = Infinity) => values.reduce((a, b) => Math.min(a, b), ceiling);
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** A function that works out its value on the first call. */
function once(compute) {
  let value;
  return () => (value ??= compute());
}

/** How often each value occurs, the commonest first. */
function tally(values) {
  const counts = new Map();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]);
}

async function unpack(id) {
  const text = atob(document.getElementById(id).textContent);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

const column = (heading, cell) => ({ heading, cell, kind: "" });
const figures = (heading, cell) => ({ heading, cell, kind: ".figure" });

const MOST_PRINTED_ROWS = 5000;

/** A table that shows `items` a page at a time. */
function table(label, columns, items, perPage = 12) {
  const shown = columns.filter(Boolean);
  const [body, position] = [h("tbody"), h("span", { "aria-live": "polite" })];
  const lastPage = Math.ceil(items.length / perPage) - 1;
  let page = 0;
  const turn = (text, step) => h("button", { onclick: () => show(clamp(page + step, 0, lastPage)) }, text);
  const [previous, next] = [turn("Previous", -1), turn("Next", 1)];
  function show(wanted, isPrinted = false) {
    page = wanted;
    const first = isPrinted ? 0 : page * perPage;
    const rows = items.slice(first, first + (isPrinted ? MOST_PRINTED_ROWS : perPage));
    const row = (item) =>
      h(
        "tr",
        shown.map(({ cell, kind }) => h("td" + kind, cell(item))),
      );
    fill(body, rows.map(row));
    fill(position, `${number(first + 1)}–${number(first + rows.length)} of ${number(items.length)}`);
    // A button that is really disabled would drop the keyboard's focus.
    previous.ariaDisabled = page === 0;
    next.ariaDisabled = page === lastPage;
  }
  show(0);
  const head = h(
    "thead",
    h(
      "tr",
      shown.map(({ heading, kind }) => h("th" + kind, { scope: "col" }, heading)),
    ),
  );
  const grid = h("div.scrolls", h("table", { "aria-label": visible(label) }, head, body));
  const pager =
    lastPage > 0 && h("div.pager", { onprint: ({ detail }) => show(page, detail) }, position, previous, next);
  return h("div", grid, pager);
}

for (const name of ["beforeprint", "afterprint"]) {
  const tell = (pager) => pager.dispatchEvent(new CustomEvent("print", { detail: name === "beforeprint" }));
  addEventListener(name, () => document.querySelectorAll(".pager").forEach(tell));
}

/** Buttons that each draw a view into `target`. The first is drawn at once. */
function switcher(label, target, views) {
  const buttons = views.map(([text], at) => h("button", { onclick: () => choose(at) }, text));
  function choose(chosen) {
    buttons.forEach((button, at) => (button.ariaPressed = at === chosen));
    fill(target, views[chosen][1]());
  }
  choose(0);
  return views.length > 1 && h("div.switcher", { role: "group", "aria-label": visible(label) }, buttons);
}

/** A labelled list to choose from, whose options are `[value, text]`. */
function choice(label, options, onchange) {
  const select = h(
    "select",
    { onchange },
    options.map(([value, text]) => h("option", { value }, text)),
  );
  return { select, field: h("label", label, select) };
}

const card = (heading, ...content) => h("div.card", heading && h("h3", heading), content);
const badge = (tone, text) => h(`span.badge.${tone}`, text);
const note = (...content) => h("p.note", content);
const facts = (pairs) =>
  h(
    "dl.facts",
    pairs.filter(Boolean).map(([term, value]) => h("div", h("dt", term), h("dd", value))),
  );
const legend = (...entries) =>
  h(
    "p.legend",
    entries.filter(Boolean).map(([kind, text]) => h("span", h(`i.${kind}`), text)),
  );

/** Lets the pointer and the arrow keys pick one of `count` positions in a picture. */
function pickable(picture, { count, label, at, show, open, row = 1 }) {
  let current = 0;
  const go = (position) => show((current = clamp(position, 0, count - 1)));
  const pointed = (event) =>
    at(new DOMPoint(event.clientX, event.clientY).matrixTransform(picture.getScreenCTM().inverse()));
  const leap = Math.max(1, Math.round(count / 20));
  const steps = {
    ArrowLeft: -1,
    ArrowRight: 1,
    ArrowUp: -row,
    ArrowDown: row,
    PageUp: -leap,
    PageDown: leap,
    Home: -count,
    End: count,
  };
  Object.assign(picture, { tabIndex: 0, role: "application", ariaLabel: `${visible(label)}. The arrow keys read it.` });
  picture.addEventListener("focus", () => go(current));
  picture.addEventListener("pointermove", (event) => go(pointed(event)));
  picture.addEventListener("click", (event) => (go(pointed(event)), open?.(current)));
  picture.addEventListener("keydown", (event) => {
    if (event.key === "Enter") open?.(current);
    else if (event.key in steps) go(current + steps[event.key]);
    else return;
    event.preventDefault();
  });
  return picture;
}

/** Round values from `low` to `high`, about `count` of them. */
function ticks(low, high, count = 4) {
  const rough = (high - low) / count;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 2.5, 5].find((factor) => factor * power >= rough) ?? 10);
  const first = Math.ceil(low / step - 1e-9);
  return range(clamp(Math.floor(high / step + 1e-9) - first + 1, 0, 12) || 0).map((at) => (first + at) * step);
}

/** The plot's edges within every line chart. */
const PLOT = { width: 540, height: 220, left: 58, right: 528, top: 12, bottom: 194 };

/** A line chart's frame, with a labelled rule at each `[y, text]` and a label at each `[x, text, anchor]`. */
function plot(rules, labels, ...marks) {
  const rule = ([y, text]) => [
    s("line.rule", { x1: PLOT.left, x2: PLOT.right, y1: y, y2: y }),
    s("text", { x: PLOT.left - 8, y: y + 4, "text-anchor": "end" }, text),
  ];
  const label = ([x, text, anchor]) => s("text", { x, y: PLOT.bottom + 19, "text-anchor": anchor ?? "middle" }, text);
  return s("svg.plot", { viewBox: `0 0 ${PLOT.width} ${PLOT.height}` }, rules.map(rule), labels.map(label), marks);
}
