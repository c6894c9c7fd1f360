// The SPARQL box of the live page.

const MAX_RESULT_ROWS = 1000;
const MAX_RESULT_CHARACTERS = 200000;

function drawSolutions({ head, results, boolean }) {
  if (!results) return createElement("p", {}, boolean ? "Yes" : "No");
  const createCell = (value = "") => (
    createElement("td", {}, app.hierarchy.byLabel.has(value) ? createTermLink({ label: value }) : value)
  );
  const rows = results.bindings.slice(0, MAX_RESULT_ROWS).map((solution) => (
    createElement("tr", {}, head.vars.map((name) => createCell(solution[name]?.value)))
  ));
  const total = results.bindings.length;
  const truncationNote = total > rows.length && `; the first ${formatNumber(rows.length)} are shown`;
  const header = createElement("tr", {}, head.vars.map((name) => createElement("th", {}, name)));
  return [
    createElement("p", { class: "muted" }, formatCount(total, "row"), truncationNote),
    createElement("table", {}, createElement("thead", {}, header), createElement("tbody", {}, rows)),
  ];
}

async function runQuery() {
  const container = getElement("results");
  const placeholder = createElement("p", { class: "muted" }, "Running…");
  setChildren(container, placeholder);
  let content;
  try {
    const response = await request("sparql", {
      method: "POST",
      headers: {
        "Content-Type": "application/sparql-query",
        Accept: "application/sparql-results+json, text/turtle",
      },
      body: getElement("query").value,
    });
    content = response.headers.get("Content-Type").includes("json")
      ? drawSolutions(await response.json())
      : createElement("pre", {}, (await response.text()).slice(0, MAX_RESULT_CHARACTERS));
  } catch (error) {
    content = createElement("p", { class: "error" }, error.message);
  }
  if (placeholder.isConnected) setChildren(container, content);
}

function setUpQuery() {
  const endpoint = new URL("sparql", location).href;
  setChildren(getElement("results"), createElement("p", { class: "muted" }, `Results show here. Programs can query ${endpoint}`));
  getElement("query-pane").addEventListener("submit", (event) => {
    event.preventDefault();
    runQuery();
  });
  getElement("query").addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) runQuery();
  });
}
