// DOM builders. Text only ever enters the page as text nodes, never as markup.

const getElement = (id) => document.getElementById(id);

function initializeElement(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value !== undefined) node.setAttribute(name, value);
  }
  return setChildren(node, ...children);
}

/** Replace a node's content. Arrays are flattened, and false, 0 and "" are skipped. */
function setChildren(node, ...children) {
  node.replaceChildren(...children.flat(2).filter(Boolean));
  return node;
}

const createElement = (tag, attributes = {}, ...children) =>
  initializeElement(document.createElement(tag), attributes, children);

const createSvgElement = (tag, attributes = {}, ...children) =>
  initializeElement(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const formatNumber = (count) => count.toLocaleString("en");
const formatCount = (count, noun) => `${formatNumber(count)} ${noun}${count === 1 ? "" : "s"}`;
const getTermFragment = (label) => `#${encodeURIComponent(label)}`;
const createTermLink = (term) => createElement("a", { href: getTermFragment(term.label) }, term.label);
const intersperse = (items, separator) => items.map((item, index) => [index > 0 && separator, item]).flat();
const createChip = (text, kind = "") => createElement("span", { class: `chip ${kind}` }, text);

/** The second click of a double click is ignored. */
const createButton = (text, onClick, kind) => (
  createElement("button", { click: (event) => event.detail < 2 && onClick(), class: kind }, text)
);

function getConfidenceClass({ confidence, curated, asserted }) {
  if (curated) return "curated";
  if (asserted) return "asserted";
  if (confidence >= 0.8) return "high";
  return confidence >= 0.6 ? "medium" : "low";
}

/** An imported link is asserted, and so has no confidence to show. */
function createMeter(link) {
  if (link.asserted && !link.curated) return null;
  const title = link.curated ? "Accepted by a person" : "Confidence";
  const node = createElement("span", { class: `meter ${getConfidenceClass(link)}`, title }, link.confidence.toFixed(2));
  node.style.setProperty("--percentage", `${link.confidence * 100}%`);
  return node;
}
