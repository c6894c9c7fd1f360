// A link's sentences, with the two terms marked and the source linked.

const INITIAL_QUOTE_COUNT = 2;
const QUOTE_PAGE_SIZE = 50;

function highlightSpans({ sentence, spans }) {
  const codePoints = [...sentence]; // spans count code points, not UTF-16 units
  const sliceSentence = (start, end) => codePoints.slice(start, end).join("");
  const parts = [];
  let offset = 0;
  for (const [role, [start, end]] of Object.entries(spans).sort((a, b) => a[1][0] - b[1][0])) {
    if (end <= offset) continue;
    parts.push(sliceSentence(offset, start), createElement("mark", { class: role }, sliceSentence(Math.max(start, offset), end)));
    offset = end;
  }
  return [...parts, sliceSentence(offset)];
}

const isWebUrl = (url) => /^https?:\/\//i.test(url);
const createWebLink = (url, text = url) => createElement("a", { href: url, target: "_blank", rel: "noopener noreferrer" }, text);

function drawCitation([file, title, url, page], remark) {
  const source = isWebUrl(url) ? createWebLink(url, title || url) : [title, file].filter(Boolean).join(", ");
  return createElement("footer", {}, intersperse([source, page && `page ${page}`, remark].filter(Boolean), " · "));
}

function drawQuote(quote) {
  const remark = quote.isPassage ? "the passage that the inference rests on" : `pattern “${quote.pattern}”`;
  return createElement("blockquote", {}, createElement("p", {}, highlightSpans(quote)), drawCitation(quote.origin, remark));
}

function drawQuotes(quotes, count = INITIAL_QUOTE_COUNT) {
  const rest = quotes.slice(count);
  const more = createButton(`Show ${formatCount(Math.min(rest.length, QUOTE_PAGE_SIZE), "more sentence")}`, () => {
    const [first, ...others] = drawQuotes(rest, QUOTE_PAGE_SIZE);
    more.replaceWith(first, ...others);
    first.tabIndex = -1;
    first.focus({ preventScroll: true });
  }, "more");
  return [...quotes.slice(0, count).map(drawQuote), ...(rest.length ? [more] : [])];
}
