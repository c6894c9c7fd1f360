// The review queue: the low-confidence links that affect the most terms.

const getLinkKey = ({ term, parent }) => `${term}\n${parent}`;

class ReviewQueue {
  constructor(onSelect) {
    this.list = new VirtualList(getElement("queue"), 50, (item) => this.drawRow(item), (item) => {
      onSelect(item.term, item.parent);
    });
    getElement("queue").addEventListener("keydown", (event) => this.handleKey(event));
    this.decidedLinks = new Map(); // link key -> whether the server has stored the decision
  }

  load(review) {
    this.review = review;
    for (const [name, stored] of this.decidedLinks) if (stored) this.decidedLinks.delete(name);
    this.show();
  }

  /** Stay on the selected link or, once it is decided, select the one now at its index. */
  show() {
    const { review } = this;
    const { current, index } = this.list;
    const rows = review.queue.filter((item) => !this.decidedLinks.has(getLinkKey(item)));
    const currentIndex = current ? rows.findIndex((item) => getLinkKey(item) === getLinkKey(current)) : -1;
    this.list.setRows(rows, currentIndex < 0 ? Math.min(Math.max(index, 0), rows.length - 1) : currentIndex);
    setChildren(getElement("review-count"), formatNumber(review.total - review.queue.length + rows.length));
  }

  /** The next link shows at once, while the decision on this one is being stored. */
  async submitDecision(command, item) {
    this.decidedLinks.set(getLinkKey(item), false);
    this.show();
    this.list.selectRow(this.list.index);
    await sendDecision(command, item.term, item.parent);
    this.decidedLinks.set(getLinkKey(item), true);
  }

  async handleKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
    const command = { a: "accept", r: "reject" }[event.key];
    if (command && this.list.current) this.submitDecision(command, this.list.current);
    if (event.key !== "u") return;
    while (pendingCount) await changeQueue;
    const last = app.hierarchy.decisions.at(-1);
    if (last) undo(last[1]);
  }

  drawRow(item) {
    return createElement(
      "div",
      { class: "row", role: "option" },
      createElement(
        "div",
        {},
        createElement("b", {}, item.term),
        createElement("span", { class: "muted" }, " → "),
        item.parent,
        createElement("div", { class: "count" }, `affects ${formatCount(item.affected, "term")}`),
      ),
      createMeter(item),
    );
  }
}
