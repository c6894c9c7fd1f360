// A virtualised list, which draws only the rows in view, with one selected row.

class VirtualList {
  constructor(container, rowHeight, drawRow, onSelect) {
    Object.assign(this, { container, rowHeight, drawRow, onSelect, rows: [], index: -1 });
    this.canvas = container.appendChild(createElement("div", { role: "presentation" }));
    container.addEventListener("scroll", () => this.draw());
    container.addEventListener("keydown", (event) => this.navigate(event));
    new ResizeObserver(() => this.draw()).observe(container);
  }

  get current() {
    return this.rows[this.index];
  }

  setRows(rows, index) {
    Object.assign(this, { rows, index });
    this.canvas.style.height = `${rows.length * this.rowHeight}px`;
    this.draw();
  }

  /** Select a row as a click would. */
  selectRow(index) {
    if (!this.rows.length) return;
    this.index = Math.max(0, Math.min(index, this.rows.length - 1));
    this.scrollToCurrent();
    this.onSelect(this.current);
  }

  /** Scroll as little as brings the selected row into view, with `margin` rows around it. */
  scrollToCurrent(margin = 1) {
    const { container, rowHeight, index } = this;
    const padding = Math.min(margin * rowHeight, container.clientHeight / 3);
    const minScrollTop = (index + 1) * rowHeight + padding - container.clientHeight;
    container.scrollTop = Math.min(Math.max(container.scrollTop, minScrollTop), index * rowHeight - padding);
    this.draw();
  }

  navigate(event) {
    const page = Math.floor(this.container.clientHeight / this.rowHeight);
    const rowCount = this.rows.length;
    const steps = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, End: rowCount, Home: -rowCount };
    if (!steps[event.key]) return;
    event.preventDefault();
    this.selectRow(this.index + steps[event.key]);
  }

  draw() {
    const { container, rowHeight } = this;
    const first = Math.max(0, Math.floor(container.scrollTop / rowHeight) - 10);
    const visibleRows = this.rows.slice(first, first + Math.ceil(container.clientHeight / rowHeight) + 20);
    setChildren(this.canvas, visibleRows.map((row, offset) => {
      const index = first + offset;
      const node = this.drawRow(row);
      node.id = `${container.id}-${index}`;
      node.ariaSelected = index === this.index;
      node.style.top = `${index * rowHeight}px`;
      node.style.height = `${rowHeight}px`;
      node.addEventListener("click", () => this.selectRow(index));
      return node;
    }));
    container.setAttribute("aria-activedescendant", `${container.id}-${this.index}`);
  }
}
