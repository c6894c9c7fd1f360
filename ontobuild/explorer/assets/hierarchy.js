// The taxonomy, filtered by the confidence threshold.

const normalizeLabel = (label) => label.toLowerCase().replaceAll("-", " ");
const compareConfidence = (first, second) => second.confidence - first.confidence;

class Hierarchy {
  constructor(outline, threshold) {
    this.terms = outline.terms.map(([label, confidence, named, curated, facet, aliases]) => (
      { label, key: normalizeLabel(label), confidence, named, curated, facet, aliases, parentLinks: [], childLinks: [], families: [] }
    ));
    for (const [from, to, confidence, weight, direct, curated, inferred, asserted] of outline.links) {
      const [term, parent] = [this.terms[from], this.terms[to]];
      const link = { term, parent, confidence, weight, direct, curated, inferred, asserted };
      term.parentLinks.push(link);
      parent.childLinks.push(link);
    }
    for (const [parent, facet, members] of outline.families) {
      const memberTerms = new Set(members.map((member) => this.terms[member]));
      this.terms[parent].families.push({ facet, members: memberTerms });
    }
    this.root = this.terms[outline.root];
    this.byLabel = new Map(this.terms.map((term) => [term.label, term]));
    this.decisions = outline.decisions;
    this.root.isVirtual = outline.is_root_virtual;
    this.sources = outline.sources;
    this.imported = outline.imported;
    this.metadata = outline.metadata;
    this.prune(threshold);
  }

  /** Keep what `export --min-confidence` would: strong links, and terms that reach the root. */
  prune(threshold) {
    this.threshold = threshold;
    this.visibleTerms = new Set([this.root]);
    this.descendantCounts = new Map();
    this.linkCount = 0;
    for (const term of this.visibleTerms) {
      for (const link of term.childLinks) {
        if (!this.isVisible(link)) continue;
        this.visibleTerms.add(link.term);
        if (!term.isVirtual) this.linkCount += 1;
      }
    }
  }

  isVisible(link) {
    return (link.curated || link.confidence >= this.threshold) && this.visibleTerms.has(link.parent);
  }

  /** An implied link becomes direct when the slider cuts the chain that implied it. */
  isDirect(link) {
    if (!this.isVisible(link)) return false;
    return link.direct || (this.threshold > 0 && !this.findPath(link.term, link.parent, link));
  }

  getParentLinks(term) {
    return term.parentLinks.filter((link) => this.isDirect(link)).sort(compareConfidence);
  }

  /** Categories from the largest down, then the rest in the order of their labels. */
  getChildLinks(term) {
    const links = term.childLinks.filter((link) => this.isDirect(link));
    return links.sort(({ term: first }, { term: second }) => (
      this.countDescendants(second) - this.countDescendants(first) || (first.key < second.key ? -1 : 1)
    ));
  }

  countDescendants(term) {
    if (!term.childLinks.length) return 0;
    if (!this.descendantCounts.has(term)) {
      const reached = new Set([term]);
      for (const parent of reached) {
        for (const link of parent.childLinks) if (this.isVisible(link)) reached.add(link.term);
      }
      this.descendantCounts.set(term, reached.size - 1);
    }
    return this.descendantCounts.get(term);
  }

  /** Return a shortest path up to `ancestor` that omits `excludedLink`, or null. */
  findPath(term, ancestor, excludedLink) {
    const predecessors = new Map([[term, null]]);
    for (const reached of predecessors.keys()) {
      for (const link of reached.parentLinks) {
        if (link === excludedLink || predecessors.has(link.parent) || !this.isVisible(link)) continue;
        predecessors.set(link.parent, reached);
      }
    }
    if (!predecessors.has(ancestor)) return null;
    const path = [];
    for (let step = ancestor; step; step = predecessors.get(step)) path.unshift(step);
    return path;
  }

  /** The terms from the root down to this one, by each one's most confident parent. */
  getPathFromRoot(term) {
    const terms = [];
    for (let step = term; step; step = this.getParentLinks(step)[0]?.parent) terms.unshift(step);
    return terms;
  }
}

/** State shared by all views. main.js initialises it. */
const app = { hierarchy: null, label: null, selectedParent: null };
