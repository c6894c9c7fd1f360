// Search by label or alternative label.

const searchEntries = new WeakMap();

function getSearchEntries(hierarchy) {
  if (!searchEntries.has(hierarchy)) {
    const entries = hierarchy.terms.flatMap((term) => (
      [term.label, ...term.aliases].map((name) => ({ key: normalizeLabel(name), name, label: term.label, term }))
    ));
    searchEntries.set(hierarchy, entries);
  }
  return searchEntries.get(hierarchy);
}

/** Lower is better, and undefined is no match. */
function rankMatch(key, query) {
  if (key === query) return 0;
  if (query.startsWith(key) && ["s", "es"].includes(query.slice(key.length))) return 1;
  const offset = key.indexOf(query);
  if (offset < 0) return undefined;
  return offset === 0 || key[offset - 1] === " " ? 2 : 3;
}

function findTerms(text, limit) {
  const query = normalizeLabel(text.trim());
  if (!query) return [];
  const candidates = [];
  for (const entry of getSearchEntries(app.hierarchy)) {
    const rank = rankMatch(entry.key, query);
    if (rank !== undefined) candidates.push({ entry, rank });
  }
  candidates.sort((first, second) => first.rank - second.rank || first.entry.key.length - second.entry.key.length);
  const best = new Map();
  for (const { entry } of candidates) {
    if (best.size === limit) break;
    if (!best.has(entry.label)) best.set(entry.label, entry);
  }
  return [...best.values()];
}

function describeMatch({ name, label, term }) {
  if (!term) return "why is it missing?";
  if (name !== label) return `also called ${name}`;
  if (!app.hierarchy.visibleTerms.has(term)) return "below the confidence shown";
  return app.hierarchy.getParentLinks(term).map((link) => link.parent.label).join(", ");
}

function setUpSearch(onSelect) {
  const [input, listbox] = [getElement("search"), getElement("matches")];
  let matches = [];
  let active = 0;

  function close() {
    listbox.hidden = true;
    input.ariaExpanded = false;
  }

  function selectMatch(match) {
    input.value = "";
    close();
    onSelect(match.label);
  }

  function draw() {
    const rows = matches.map((match, index) => createElement(
      "div",
      { class: "row", role: "option", id: `match-${index}`, "aria-selected": index === active, click: () => selectMatch(match) },
      createElement("span", { class: "label" }, match.label),
      createElement("span", { class: "muted" }, describeMatch(match)),
    ));
    setChildren(listbox, rows.length ? rows : createElement("div", { class: "row muted" }, "No term matches"));
    listbox.hidden = !input.value.trim();
    input.ariaExpanded = !listbox.hidden;
    input.setAttribute("aria-activedescendant", `match-${active}`);
  }

  function updateMatches() {
    const label = input.value.trim();
    [matches, active] = [findTerms(label, 12), 0];
    if (live && label && matches[0]?.key !== normalizeLabel(label)) matches.push({ label });
    draw();
  }

  input.addEventListener("input", updateMatches);
  input.addEventListener("focus", updateMatches);
  input.addEventListener("blur", close);
  listbox.addEventListener("mousedown", (event) => event.preventDefault()); // keeps the focus
  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Escape") getElement("tree").focus();
    if (event.key === "Enter" && matches[active]) selectMatch(matches[active]);
    if (step && matches.length) {
      event.preventDefault();
      active = (active + step + matches.length) % matches.length;
      draw();
    }
  });
}
