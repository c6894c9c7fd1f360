// Data access: the JSON embedded in this file, or the server's API.

const live = !getElement("outline-data");
const readEmbedded = (name) => JSON.parse(getElement(`${name}-data`).textContent);
let embeddedDetails;

async function request(path, options) {
  const response = await fetch(path, options).catch(() => {
    throw new Error("The server does not respond. Is `ontobuild serve` still running?");
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

const getJson = async (path) => (await request(path)).json();

async function postJson(path, value) {
  const headers = { "Content-Type": "application/json" };
  return (await request(path, { method: "POST", headers, body: JSON.stringify(value) })).json();
}

const loadOutline = async () => (live ? getJson("api/outline") : { outline: readEmbedded("outline") });

/** Load the reason that a term is absent, or its label if `term` is another form of one. */
async function loadAbsence(term) {
  if (live) return getJson(`api/absence?${new URLSearchParams({ term })}`);
  return { reason: "The taxonomy has no such term. `ontobuild explain` says why." };
}

/** Load a term's definition, references and translations, and its quotes by parent label. */
async function loadDetails(label) {
  const { sentences, origins, quotes, descriptions } = live
    ? await getJson(`api/details?${new URLSearchParams({ term: label })}`)
    : (embeddedDetails ??= readEmbedded("details"));
  const unpackQuote = ([sentence, origin, pattern, term, parent, isPassage]) => (
    { sentence: sentences[sentence], origin: origins[origin], pattern, spans: { term, parent }, isPassage }
  );
  const links = Object.entries(Object.hasOwn(quotes, label) ? quotes[label] : {});
  const [definition = "", definitionSource, iri, mappings = [], translations = []] = (
    Object.hasOwn(descriptions, label) ? descriptions[label] : []
  );
  const quotesByParent = new Map(links.map(([parent, rows]) => [parent, rows.map(unpackQuote)]));
  return { definition, definitionSource, iri, mappings, translations, quotes: quotesByParent };
}
