// The pane that shows the selected term.

function drawLink(link, quotes) {
  const { hierarchy } = app;
  const chain = !link.asserted && hierarchy.isVisible(link) && hierarchy.findPath(link.term, link.parent, link);
  const isSelected = link.parent.label === app.selectedParent;
  const drawReason = (...parts) => createElement("p", { class: "reason" }, parts);
  return createElement(
    "section",
    { class: `card ${isSelected ? "selected" : ""}`, "aria-label": `${link.term.label} > ${link.parent.label}` },
    createElement(
      "div",
      { class: "top" },
      createElement("h4", {}, link.term.label, createElement("span", { class: "muted" }, " → "), createTermLink(link.parent)),
      createMeter(link),
      link.weight && createElement("span", { class: "count" }, formatCount(link.weight, "sentence")),
      link.asserted && createChip(`asserted by ${hierarchy.imported || "the import"}`),
      link.curated && createChip("accepted by a person", "curated"),
      live && drawLinkActions(link),
    ),
    chain && drawReason("Implied by ", ...intersperse(chain.map(createTermLink), " → ")),
    link.inferred && drawReason(`Inferred: ${link.inferred}`),
    drawQuotes(quotes.get(link.parent.label) ?? [], isSelected ? 5 : undefined),
  );
}

function drawLinks(term, quotes) {
  const { hierarchy } = app;
  const sections = { Parents: [], "Implied links": [], "Below the confidence shown": [] };
  const [direct, implied, weak] = Object.values(sections);
  const isSelected = (link) => link.parent.label === app.selectedParent;
  for (const link of term.parentLinks.toSorted((a, b) => isSelected(b) - isSelected(a) || compareConfidence(a, b))) {
    if (link.parent.isVirtual) continue;
    if (hierarchy.isDirect(link)) direct.push(link);
    else (hierarchy.isVisible(link) ? implied : weak).push(link);
  }
  return Object.entries(sections).map(([title, links]) => (
    links.length && [createElement("h3", {}, title), ...links.map((link) => drawLink(link, quotes))]
  ));
}

function drawDescription({ definition, definitionSource, iri, mappings, translations }) {
  const drawReference = (target) => (isWebUrl(target) ? createWebLink(target) : target);
  const drawList = (title, items) => items.length && createElement("p", { class: "muted references" }, title, intersperse(items, ", "));
  const drawMapping = ([relation, target]) => createElement("span", {}, drawReference(target), relation !== "xref" && ` (${relation} match)`);
  return [
    definition && createElement("blockquote", { class: "definition" }, createElement("p", {}, definition), definitionSource && drawCitation(definitionSource)),
    drawList("IRI: ", iri ? [drawReference(iri)] : []),
    drawList("In other languages: ", translations.map(([language, label]) => `${label} (${language})`)),
    drawList("Mapped to: ", mappings.map(drawMapping)),
  ];
}

function drawProvenance() {
  const { metadata: { title, version, description, creator, license }, imported, sources } = app.hierarchy;
  const lines = [
    [title, version && `version ${version}`, creator, license].filter(Boolean).join(" · "),
    description,
    imported && `Imported from ${imported}`,
    sources.length && `Learned from ${sources.join(", ")}`,
  ];
  return lines.map((line) => line && createElement("p", { class: "muted" }, line));
}

function drawHeading(term, details) {
  const { hierarchy } = app;
  const isRoot = term === hierarchy.root;
  return [
    createElement("p", { class: "path" }, hierarchy.getPathFromRoot(term).slice(0, -1).map((ancestor) => [createTermLink(ancestor), " / "])),
    createElement(
      "div",
      { class: "heading" },
      createElement("h2", {}, term.label),
      isRoot && createChip(term.isVirtual ? "heading of the top concepts" : "root"),
      term.parentLinks.some((link) => link.parent.isVirtual) && createChip("top concept"),
      term.named && createChip("named individual"),
      term.facet && createChip(`by ${term.facet}`),
      term.curated && createChip("edited by a person", "curated"),
      live && drawTermActions(term, details),
    ),
    term.aliases.length && createElement("p", { class: "muted" }, `Also called ${term.aliases.join(", ")}`),
    drawDescription(details),
    isRoot && drawProvenance(),
  ];
}

function drawAbsent(label, reason) {
  const restore = live && createElement("div", { class: "actions" }, createButton("Add parent", () => promptForParent(label)));
  return [
    createElement("p", { class: "path" }),
    createElement("div", { class: "heading" }, createElement("h2", {}, label), createChip("not in the taxonomy"), restore),
    createElement("p", { class: "muted" }, reason),
  ];
}

let latestRenderId = 0;

async function drawTerm() {
  const renderId = ++latestRenderId;
  const { byLabel } = app.hierarchy;
  const { label = app.label, reason } = byLabel.has(app.label) ? {} : await loadAbsence(app.label);
  const term = byLabel.get(label);
  const details = term && await loadDetails(label);
  if (renderId !== latestRenderId) return;
  const pane = getElement("term");
  const hadFocus = pane.contains(document.activeElement);
  if (term) setChildren(pane, drawHeading(term, details), drawNeighbourhood(term), drawLinks(term, details.quotes));
  else setChildren(pane, drawAbsent(label, reason));
  if (hadFocus) Object.assign(pane.querySelector("h2"), { tabIndex: -1 }).focus({ preventScroll: true });
}
