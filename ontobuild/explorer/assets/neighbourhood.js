// A diagram of a term between its ancestors, to the left, and its children, to the right.

const DIAGRAM = { width: 920, columns: 5, rows: 6, rowHeight: 34, nodeWidth: 138, nodeHeight: 26 };

/** Columns of terms from left to right. An ancestor is in the column of its longest path. */
function buildColumns(term) {
  const { hierarchy } = app;
  const children = hierarchy.getChildLinks(term).map((link) => link.term);
  const columns = children.length ? [[term], children] : [[term]];
  while (columns.length < DIAGRAM.columns) {
    const above = columns[0].slice(0, DIAGRAM.rows).flatMap((child) => hierarchy.getParentLinks(child));
    if (!above.length) break;
    columns.unshift([...new Set(above.map((link) => link.parent))]);
  }
  return columns.map((column, columnIndex) => {
    const leftTerms = new Set(columns.slice(0, columnIndex).flatMap((left) => left.slice(0, DIAGRAM.rows)));
    return column.filter((member) => !leftTerms.has(member));
  }).filter((column) => column.length);
}

/** Give each column the ancestors whose links cross it, so that no line runs behind a term. */
function computeLayout(term) {
  const columns = buildColumns(term).map((members) => (
    { visible: members.slice(0, DIAGRAM.rows), rest: members.slice(DIAGRAM.rows).length, crossing: new Set() }
  ));
  const findColumnIndex = (member) => columns.findIndex(({ visible }) => visible.includes(member));
  const edges = columns.flatMap(({ visible }, from) => visible
    .flatMap((child) => app.hierarchy.getParentLinks(child))
    .map((link) => ({ link, from, to: findColumnIndex(link.parent) }))
    .filter(({ to }) => to >= 0 && to < from));
  for (const { link, from, to } of edges) {
    for (const { crossing } of columns.slice(to + 1, from)) crossing.add(link.parent);
  }
  for (const column of columns) column.slots = [...column.visible, ...column.crossing];
  return { columns, edges };
}

/** Draw a line through `positions`, from the parent to the term. */
function drawEdge(link, positions) {
  const half = DIAGRAM.nodeWidth / 2;
  const curves = positions.slice(1).map(({ x, y }, step) => {
    const middle = (positions[step].x + x) / 2;
    return `H${positions[step].x + half}C${middle} ${positions[step].y} ${middle} ${y} ${x - half} ${y}`;
  });
  return createSvgElement(
    "path",
    {
      d: `M${positions[0].x + half} ${positions[0].y}${curves.join("")}`,
      class: `${getConfidenceClass(link)} ${link.inferred ? "inferred" : ""}`,
      "stroke-width": 0.6 + 1.8 * link.confidence,
    },
    createSvgElement("title", {}, `${link.term.label} → ${link.parent.label}: ${link.asserted ? "asserted" : link.confidence.toFixed(2)}`),
  );
}

function drawNode(term, { x, y }, isCentre) {
  const { nodeWidth: width, nodeHeight: height } = DIAGRAM;
  const codePoints = [...term.label];
  return createSvgElement(
    "a",
    { href: getTermFragment(term.label), class: isCentre ? "centre" : undefined, "aria-label": term.label },
    createSvgElement("title", {}, term.label),
    createSvgElement("rect", { x: x - width / 2, y: y - height / 2, width, height, rx: term.named ? 4 : 13 }),
    createSvgElement("text", { x, y }, codePoints.length > 19 ? `${codePoints.slice(0, 18).join("")}…` : term.label),
  );
}

function drawNeighbourhood(term) {
  const { width, rowHeight, nodeWidth } = DIAGRAM;
  const { columns, edges } = computeLayout(term);
  const countRows = ({ slots, rest }) => slots.length + Math.sign(rest);
  const height = Math.max(...columns.map(countRows)) * rowHeight;
  const stride = Math.min(300, (width - nodeWidth - 4) / Math.max(1, columns.length - 1));
  const getPosition = (columnIndex, row) => ({
    x: width / 2 + (columnIndex - (columns.length - 1) / 2) * stride,
    y: height / 2 + (row - (countRows(columns[columnIndex]) - 1) / 2) * rowHeight,
  });
  const getTermPosition = (columnIndex, member) => getPosition(columnIndex, columns[columnIndex].slots.indexOf(member));
  const lines = edges.map(({ link, from, to }) => {
    const waypoints = columns.slice(to, from).map((_, step) => getTermPosition(to + step, link.parent));
    return drawEdge(link, [...waypoints, getTermPosition(from, link.term)]);
  });
  const nodes = columns.map(({ visible, slots, rest }, columnIndex) => [
    ...visible.map((member) => drawNode(member, getTermPosition(columnIndex, member), member === term)),
    rest && createSvgElement("text", { ...getPosition(columnIndex, slots.length), class: "rest" }, `and ${formatNumber(rest)} more`),
  ]);
  const attributes = { viewBox: `0 0 ${width} ${height}`, role: "group", "aria-label": "Neighbourhood" };
  return createElement("figure", { class: "card diagram" }, createSvgElement("svg", attributes, lines, nodes));
}
