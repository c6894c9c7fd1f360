// The collapsible tree. A term has one row under each parent, so a row is known by its path.

const joinPath = (parent, label) => `${parent}\n${label}`;

class Tree {
  constructor(onSelect) {
    this.expanded = new Map(); // by path; the root and the families start open
    this.list = new VirtualList(getElement("tree"), 28, (row) => this.drawRow(row), (row) => {
      if (row.term) onSelect(row.term.label);
    });
    getElement("tree").addEventListener("keydown", (event) => this.handleKey(event));
  }

  /** The rows directly under a row. */
  getChildRows(row) {
    const createChildRow = (fields) => ({ ...fields, parent: row, depth: row.depth + 1 });
    // A family's members keep their parent's path, so a path is always a chain of terms.
    const base = row.term ? row.path : row.parent.path;
    const createLinkRow = (link) => createChildRow({ link, term: link.term, path: joinPath(base, link.term.label) });
    if (!row.term) return row.links.map(createLinkRow);
    let ungrouped = app.hierarchy.getChildLinks(row.term);
    const families = row.term.families.flatMap(({ facet, members }, number) => {
      const links = ungrouped.filter((link) => members.has(link.term));
      if (links.length < 2) return [];
      ungrouped = ungrouped.filter((link) => !members.has(link.term));
      const size = links.reduce((sum, link) => sum + app.hierarchy.countDescendants(link.term), 0);
      return createChildRow({ facet, links, size, path: `${base}\t${number}` });
    });
    return [...families.sort((first, second) => second.size - first.size), ...ungrouped.map(createLinkRow)];
  }

  hasChildren(row) {
    return !row.term || app.hierarchy.countDescendants(row.term) > 0;
  }

  isExpanded(row) {
    return this.expanded.get(row.path) ?? (!row.term || !row.parent);
  }

  rebuild(selected = this.list.current?.path) {
    const { root } = app.hierarchy;
    const rows = [];
    const stack = [{ term: root, path: joinPath("", root.label), depth: 0 }];
    while (stack.length) {
      const row = stack.pop();
      rows.push(row);
      if (this.isExpanded(row)) for (const child of this.getChildRows(row).reverse()) stack.push(child);
    }
    this.list.setRows(rows, rows.findIndex((row) => row.path === selected));
  }

  /** Expand the path to a term and select it, unless one of its rows is selected already. */
  reveal(term) {
    if (term && this.list.current?.term === term) return;
    if (!app.hierarchy.visibleTerms.has(term)) return this.rebuild(null);
    let path = "";
    for (const step of app.hierarchy.getPathFromRoot(term)) {
      this.expanded.set(path, true);
      path = joinPath(path, step.label);
    }
    for (const key of this.expanded.keys()) {
      const [parent, family] = key.split("\t");
      if (family && path.startsWith(`${parent}\n`)) this.expanded.delete(key);
    }
    this.rebuild(path);
    this.list.scrollToCurrent(8);
  }

  toggle(row) {
    this.expanded.set(row.path, !this.isExpanded(row));
    this.rebuild();
  }

  handleKey(event) {
    const { list } = this;
    const row = list.current;
    if (!row || event.altKey || !["ArrowRight", "ArrowLeft", "Enter", " "].includes(event.key)) return;
    event.preventDefault();
    const open = this.hasChildren(row) && this.isExpanded(row);
    if (event.key === "ArrowRight" && open) list.selectRow(list.index + 1);
    else if (event.key === "ArrowLeft" && !open) list.selectRow(list.rows.indexOf(row.parent));
    else if (this.hasChildren(row)) this.toggle(row);
  }

  drawRow(row) {
    const { term, link } = row;
    const isExpandable = this.hasChildren(row);
    const toggle = (event) => {
      if (!isExpandable) return;
      event.stopPropagation();
      this.toggle(row);
    };
    let kind = term?.named ? "named" : "";
    if (isExpandable) kind = term ? "category" : "family";
    const size = term && app.hierarchy.countDescendants(term);
    const node = createElement(
      "div",
      {
        class: `row ${kind}`,
        role: "treeitem",
        "aria-level": row.depth + 1,
        "aria-expanded": isExpandable ? this.isExpanded(row) : undefined,
        click: (event) => (event.detail === 2 || !term) && toggle(event),
      },
      createElement("span", { class: "toggle", click: toggle }),
      createElement("span", { class: "label", title: term?.label }, term ? term.label : `by ${row.facet}`),
      size && createElement("span", { class: "count", title: "Terms below it" }, formatNumber(size)),
      term?.facet && term.facet !== row.parent?.facet && createChip(term.facet),
      link && createMeter(link),
    );
    node.style.setProperty("--depth", row.depth);
    return node;
  }
}
