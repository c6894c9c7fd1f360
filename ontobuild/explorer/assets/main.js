// Wires the views together.

const POLL_MILLISECONDS = 2000;
const tree = new Tree(selectTerm);
const queue = new ReviewQueue(selectTerm);
const slider = getElement("threshold");
if (!live) for (const node of document.querySelectorAll("[data-live]")) node.remove();
const tabs = [...getElement("tabs").children];
let revision;

const isShowing = (name) => !getElement(`${name}-pane`).hidden;
const readLabelFromUrl = () => new URLSearchParams(`label=${location.hash.slice(1)}`).get("label");

/** Show a term. Moving through a list replaces the history entry; following a link adds one. */
function selectTerm(label, selectedParent = null) {
  Object.assign(app, { label, selectedParent });
  history.replaceState(null, "", getTermFragment(label));
  document.querySelector("main").scrollTop = 0;
  return redraw();
}

function redraw() {
  if (isShowing("tree")) tree.reveal(app.hierarchy.byLabel.get(app.label));
  return drawTerm().catch(showError);
}

function drawHierarchy() {
  const { root, visibleTerms, terms, linkCount, threshold } = app.hierarchy;
  const [visibleCount, termCount] = [visibleTerms.size - root.isVirtual, terms.length - root.isVirtual];
  const visiblePrefix = visibleCount < termCount ? `${formatNumber(visibleCount)} of ` : "";
  document.title = `${root.label} · ontobuild`;
  setChildren(getElement("root"), root.label);
  setChildren(getElement("counts"), `${visiblePrefix}${formatCount(termCount, "term")} · ${formatCount(linkCount, "link")}`);
  setChildren(getElement("threshold-value"), threshold.toFixed(2));
  tree.rebuild();
}

app.reload = async () => {
  // The revision is read first, so a change that lands meanwhile shows at the next poll.
  if (live) revision = await getJson("api/revision");
  const { outline, review } = await loadOutline();
  app.hierarchy = new Hierarchy(outline, slider.valueAsNumber);
  drawHierarchy();
  drawDecisions();
  if (live) queue.load(review);
  const reviewItem = isShowing("review") && queue.list.current;
  if (reviewItem) return selectTerm(reviewItem.term, reviewItem.parent);
  app.label ??= readLabelFromUrl() || app.hierarchy.root.label;
  history.replaceState(null, "", getTermFragment(app.label));
  return redraw();
};

/** Follow changes that a rebuild or a command makes. A failed request is retried. */
async function pollRevision() {
  const isIdle = () => !document.hidden && !pendingCount;
  const latestRevision = isIdle() && (await getJson("api/revision").catch(() => false));
  if (latestRevision && latestRevision !== revision && isIdle()) await (changeQueue = app.reload().catch(showError));
  setTimeout(pollRevision, POLL_MILLISECONDS);
}

function openTab(selectedTab) {
  for (const tab of tabs) {
    tab.ariaSelected = tab === selectedTab;
    tab.tabIndex = tab === selectedTab ? 0 : -1;
    getElement(tab.getAttribute("aria-controls")).hidden = tab !== selectedTab;
  }
  getElement("results").hidden = !isShowing("query");
  getElement("term").hidden = isShowing("query");
  if (isShowing("review")) queue.list.selectRow(queue.list.index);
  else if (app.hierarchy) redraw();
}

function setUpTabs() {
  tabs.forEach((tab, index) => {
    tab.addEventListener("click", () => {
      openTab(tab);
      getElement(tab.getAttribute("aria-controls")).querySelector(".list, textarea")?.focus();
    });
    tab.addEventListener("keydown", (event) => {
      const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
      if (!step) return;
      const next = tabs.at((index + step) % tabs.length);
      openTab(next);
      next.focus();
    });
  });
  openTab(tabs[0]);
}

function navigateToTerm(label) {
  app.label = label;
  openTab(tabs[0]);
  selectTerm(label);
}

setUpTabs();
if (live) setUpQuery();
await app.reload().catch((error) => {
  showError(error);
  throw error;
});
if (live) pollRevision();

setUpSearch((label) => {
  history.pushState(null, "", getTermFragment(label));
  navigateToTerm(label);
  getElement("tree").focus();
});
addEventListener("hashchange", () => navigateToTerm(readLabelFromUrl() || app.hierarchy.root.label));
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target.matches("textarea, input[type=text]")) return;
  event.preventDefault();
  getElement("search").focus();
});
addEventListener("beforeunload", (event) => pendingCount && event.preventDefault());
slider.addEventListener("input", () => {
  app.hierarchy.prune(slider.valueAsNumber);
  drawHierarchy();
  redraw();
});
getElement("theme").addEventListener("click", () => {
  const { dataset } = document.documentElement;
  const systemTheme = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  dataset.theme = (dataset.theme ?? systemTheme) === "dark" ? "light" : "dark";
});
