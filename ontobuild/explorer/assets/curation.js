// Decisions made on the live page, and the list of those made so far.

let toastTimer;

function showToast(message, { error = false, decision } = {}) {
  const container = getElement("toast");
  const close = () => setChildren(container);
  setChildren(
    container,
    createElement("p", { class: error ? "error" : undefined }, message),
    decision && createButton("Undo", () => undo(decision)),
    createElement("button", { click: close, class: "quiet", "aria-label": "Close" }, "×"),
  );
  clearTimeout(toastTimer);
  if (!error) toastTimer = setTimeout(close, 12000);
}

const showError = (error) => showToast(error.message, { error: true });

let changeQueue = Promise.resolve();
let pendingCount = 0;

async function sendChange(path, body) {
  const { message, decision } = await postJson(path, body);
  getElement("dialog").close();
  const isUndo = path === "api/undo";
  if (["rename", "merge"].includes(decision.action)) {
    const [from, to] = isUndo ? [decision.other, decision.term] : [decision.term, decision.other];
    if (app.label === from) app.label = to;
  }
  if (pendingCount === 1) await app.reload();
  showToast(message, { decision: !isUndo && decision });
}

/** Changes are sent in order from a queue, so the user need not wait for each response. */
function enqueueChange(path, body, onFailure = showError) {
  pendingCount += 1;
  document.body.ariaBusy = true;
  changeQueue = changeQueue.then(() => sendChange(path, body)).catch((error) => {
    onFailure(error);
    return app.reload().catch(showError); // the error may mean that the page is out of date
  }).finally(() => {
    pendingCount -= 1;
    document.body.ariaBusy = pendingCount > 0;
  });
  return changeQueue;
}

const sendDecision = (command, term, other) => enqueueChange("api/decide", { command, term, other });
const undo = (decision) => enqueueChange("api/undo", decision);

/** Prompt for a label and send `createRequest(label)`. An error shows in the dialog. */
function openPrompt(question, createRequest, { initial = "", mayBeNamed = false, mayBeEmpty = false } = {}) {
  const [dialog, input] = [getElement("dialog"), getElement("dialog-input")];
  dialog.firstElementChild.reset();
  setChildren(getElement("dialog-prompt"), question);
  setChildren(getElement("dialog-error"));
  setChildren(getElement("suggestions"));
  getElement("named-choice").hidden = !mayBeNamed;
  getElement("cancel").onclick = () => dialog.close();
  Object.assign(input, { value: initial, required: !mayBeEmpty });
  input.oninput = () => {
    const matches = initial || mayBeEmpty ? [] : findTerms(input.value, 8);
    setChildren(getElement("suggestions"), matches.map((match) => createElement("option", { value: match.label })));
  };
  dialog.onsubmit = (event) => {
    event.preventDefault();
    const body = { ...createRequest(input.value), named: getElement("named").checked };
    enqueueChange("api/decide", body, (error) => setChildren(getElement("dialog-error"), error.message));
  };
  dialog.showModal();
  input.select();
}

function promptForParent(term) {
  openPrompt(`What is “${term}” a kind of?`, (other) => ({ command: "add", term, other }));
}

function drawTermActions({ label: term, isVirtual, named, aliases, childLinks }, { definition }) {
  const isRoot = term === app.hierarchy.root.label;
  const createChildRequest = (label) => ({ command: "add", term: label, other: term });
  const requestFactory = (command) => (other) => ({ command, term, other });
  return createElement(
    "div",
    { class: "actions" },
    !isRoot && createButton("Add parent", () => promptForParent(term)),
    createButton("Add child", () => openPrompt(`What goes under “${term}”?`, createChildRequest, { mayBeNamed: true })),
    createButton("Rename", () => openPrompt(`What should “${term}” be called?`, requestFactory("rename"), { initial: term })),
    !isVirtual && createButton("Define", () => openPrompt(`What does “${term}” mean?`, requestFactory("define"), { initial: definition, mayBeEmpty: true })),
    !isVirtual && createButton("Add synonym", () => openPrompt(`What else is “${term}” called?`, requestFactory("add synonym"))),
    aliases.length && createButton("Remove synonym", () => openPrompt(`Which synonym of “${term}” is wrong?`, requestFactory("remove synonym"), { initial: aliases[0] })),
    !isRoot && !childLinks.length && createButton(named ? "Make class" : "Make individual", () => enqueueChange("api/decide", { command: "retype", term, named: !named })),
    !isRoot && createButton("Merge", () => openPrompt(`Which term does “${term}” merge into?`, requestFactory("merge"))),
    !isRoot && createButton("Reject term", () => sendDecision("reject", term), "danger"),
  );
}

function drawLinkActions({ term, parent, curated, asserted }) {
  return createElement(
    "div",
    { class: "actions" },
    !curated && !asserted && createButton("Accept", () => sendDecision("accept", term.label, parent.label)),
    createButton("Reject", () => sendDecision("reject", term.label, parent.label), "danger"),
  );
}

function drawDecisions() {
  const { decisions } = app.hierarchy;
  const rows = decisions.toReversed().map(([text, decision]) => createElement(
    "li",
    {},
    createElement("div", {}, text, createElement("div", { class: "count" }, decision.made_at.slice(0, 10))),
    live && createButton("Undo", () => undo(decision)),
  ));
  const emptyMessage = live ? "No decisions yet. The Review tab says where to start." : "No decisions.";
  setChildren(getElement("decisions"), rows.length ? rows : createElement("li", { class: "muted" }, emptyMessage));
  setChildren(getElement("decisions-count"), rows.length && formatNumber(rows.length));
}
