// Interlinear text, and the evidence for an analysis.
import { button, element, scrolling, set } from "./dom.js";

const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;

// Most of the words decide, since a sentence may well begin with a name in another script.
function directed(node, texts) {
  const lettered = texts.filter((text) => /\p{L}/u.test(text));
  return set(node, { dir: 2 * lettered.filter((text) => RIGHT_TO_LEFT.test(text)).length >= (lettered.length || 1) ? "rtl" : "ltr" });
}

// `bdi` keeps a left-to-right gloss in order under a right-to-left word.
const morphs = (lines) => element("span", "morphs", element("bdi", "", lines.morphs));
const gloss = (lines) => element("span", "gloss", element("bdi", "", ...lines.runs.map(([text, label]) => (label ? element("abbr", "", text) : text))));
const whole = (lines) => lines.whole && element("span", "whole", element("bdi", "", `‘${lines.whole}’`));
export const inline = (lines) => [lines.morphs && morphs(lines), gloss(lines), whole(lines)];
export const translation = (text) => directed(element("p", "translation", `‘${text}’`), text.split(" "));

export function words(list) {
  const segmented = list.some((word) => word.morphs);
  const nodes = list.map((word, index) => {
    const classes = ["word", word.state, word.changed && "changed"].filter(Boolean);
    const node = element("span", classes.join(" "), element("span", "form", element("bdi", "", word.form)), segmented && morphs(word), gloss(word), whole(word));
    node.dataset.index = index;
    return node;
  });
  return directed(element("div", "words", ...nodes), list.map((word) => word.form));
}

export function sentence(row) {
  const node = element(
    "div",
    "sentence",
    element("div", "label", row.label, row.audio && element("button", "play", "▶ play")),
    words(row.words),
    ...row.translations.map(translation),
    row.problem && element("p", "problem", `Left as it is: ${row.problem}.`),
  );
  node.dataset.number = row.number;
  return node;
}

const SOURCES = {
  morphemes: "new word, known morphemes",
  lexicon: "stem from the lexicon",
  similar: "new stem, like a known one",
  translation: "new stem, glossed from the translation",
  copy: "new stem, taken for a name or a loan",
  attested: "as a word that is spelled almost alike",
  file: "suggested earlier",
  saved: "as in the texts of the saved model",
  model: "the model's guess",
};

function offer(item, index) {
  const why = item.uses ? `used ${item.uses === 1 ? "once" : `${item.uses} times`}` : (SOURCES[item.source] ?? "");
  const percent = Math.floor(100 * item.confidence);
  const node = element(
    "li",
    "offer",
    set(element("button", "lines", ...inline(item)), { title: `Look at this analysis: ${why}` }),
    element("span", "odds", "confidence" in item && (percent ? `${percent}%` : "<1%")),
    element("button", "pick", element("kbd", "", String(index + 1)), " pick"),
    index < 3 && element("span", "quiet", why),
  );
  node.dataset.offer = index;
  return node;
}

export const offers = (list) => (list.length ? element("ol", "", ...list.map(offer)) : element("p", "quiet", "No analysis to offer. Edit the word to type one."));

function heatMap(attention) {
  const most = Math.max(...attention.map(([, weight]) => weight));
  const nodes = attention.flatMap(([word, weight]) => {
    const node = element("span", weight === most && most > 1.5 / attention.length ? "hottest" : "", word);
    node.style.setProperty("--weight", Math.sqrt(weight).toFixed(2));
    return [set(node, { title: `${Math.round(100 * weight)}%` }), " "];
  });
  return directed(element("p", "heat", ...nodes), attention.map(([word]) => word));
}

export function inContext(item) {
  const around = item.words.flatMap((word, index) => [index === item.at ? element("b", "", word) : word, " "]);
  const shortened = item.translation.length > 160 ? `${item.translation.slice(0, 160)}…` : item.translation;
  return [
    item.where && element("span", "quiet", item.where),
    directed(element("span", "context", ...around), item.words),
    element("span", "lines", ...inline(item)),
    shortened && directed(element("span", "quiet quotation", `‘${shortened}’`), shortened.split(" ")),
  ];
}

// `cell` makes what stands in a cell from its line, its position and its value.
export function linesTable(table, cell, heading = (morpheme) => morpheme.marked) {
  const row = (name, cells) => element("tr", "", set(element("th", "", name), { scope: "row" }), ...cells);
  const span = Math.max(table.morphemes.length, 1);
  const rows = table.lines.map((line) =>
    row(line.name, line.cells.map((value, at) => set(element("td", "", cell(line, line.whole ? null : at, value)), { colSpan: line.whole ? span : 1 }))),
  );
  const top = table.morphemes.length && row("Morpheme", table.morphemes.map((morpheme) => element("td", "", heading(morpheme))));
  return element("table", "lines-table", top, ...rows);
}

// `goTo` takes a spot, and `concordance` a morpheme's form.
export function evidence(analysis, { goTo, concordance }) {
  const parts = [];
  const table = { ...analysis.table, lines: analysis.table.lines.filter((line) => line.cells.some(Boolean)) };
  const link = (morpheme) => set(button(morpheme.marked, () => concordance(morpheme.form), "link"), { title: "Show its concordance" });
  if (table.morphemes.length || table.lines.length) parts.push(element("h3", "", "Its lines"), scrolling(linesTable(table, (line, at, value) => value, link)));
  if (analysis.attention?.length) parts.push(element("h3", "", "Where it looked in the translation"), heatMap(analysis.attention));
  const examples = analysis.examples.map((item) => {
    const node = element(item.spot ? "button" : "div", "hit example", ...inContext(item));
    return element("li", "", set(node, { onclick: item.spot ? () => goTo(item.spot) : null }));
  });
  if (examples.length) parts.push(element("h3", "", "Elsewhere in your texts"), element("ul", "", ...examples));
  return parts;
}
