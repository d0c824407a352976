// The search box.

const MOST_MATCHES = 10;

const lowerCased = once(() => kinds.map((kind) => kind.names.map((name) => name.toLowerCase())));

/** The first names that hold `text`: those that are it, then those that begin with it. */
function matches(text) {
  const [wanted, ranks] = [text.toLowerCase(), [[], [], [], []]];
  let count = 0;
  kinds.forEach((kind, at) =>
    lowerCased()[at].forEach((name, id) => {
      const position = name.indexOf(wanted);
      if (position < 0) return;
      const rank = ranks[kind.names[id] === text ? 0 : name === wanted ? 1 : position === 0 ? 2 : 3];
      if (rank.length < MOST_MATCHES) rank.push({ kind, id });
      count++;
    }),
  );
  return { first: ranks.flat().slice(0, MOST_MATCHES), count };
}

function finder() {
  let [found, active] = [[], 0];
  const [list, status] = [
    h("ul", { id: "matches", role: "listbox", "aria-label": "Matches" }),
    h("p.note", { role: "status" }),
  ];
  const popup = h("div.popup", { hidden: "", onmousedown: (event) => event.preventDefault() }, list, status);
  const label = visible(`Find any ${objects.noun} or ${containers.noun}`);
  const input = h("input", {
    id: "find",
    role: "combobox",
    placeholder: `${label}  ( / )`,
    autocomplete: "off",
    spellcheck: false,
    "aria-label": label,
    "aria-controls": "matches",
    "aria-expanded": false,
    oninput: search,
    onfocus: () => input.select(),
    onblur: () => reveal(false),
    onkeydown: press,
  });
  function reveal(isOpen) {
    popup.hidden = !isOpen;
    input.ariaExpanded = isOpen;
  }
  function choose({ kind, id }) {
    reveal(false);
    visit(kind, id);
  }
  function draw() {
    const option = (match, at) => {
      const attributes = {
        id: `match-${at}`,
        role: "option",
        "aria-selected": at === active,
        onclick: () => choose(match),
      };
      return h("li", attributes, h("bdi", match.kind.names[match.id]), h("span.muted", match.kind.noun));
    };
    fill(list, found.map(option));
    input.setAttribute("aria-activedescendant", found.length ? `match-${active}` : "");
  }
  function search() {
    const text = input.value.trim();
    const { first, count } = text ? matches(text) : { first: [], count: 0 };
    [found, active] = [first, 0];
    fill(
      status,
      count === 0 ? "Nothing has that name." : count > first.length && `${number(count - first.length)} more match.`,
    );
    draw();
    reveal(text !== "");
  }
  function press(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Escape") ((input.value = ""), search());
    else if (event.key === "Enter" && found.length) choose(found[active]);
    else if (step && found.length) {
      active = (active + step + found.length) % found.length;
      draw();
      reveal(true);
    } else return;
    event.preventDefault();
  }
  addEventListener("keydown", (event) => {
    const isFresh = event.target === input && input.selectionEnd - input.selectionStart === input.value.length;
    if (event.key !== "/" || event.ctrlKey || event.metaKey || (event.target.matches("input") && !isFresh)) return;
    event.preventDefault();
    closePanel();
    input.focus();
    input.select();
  });
  return h("div.finder", { role: "search" }, input, popup);
}
