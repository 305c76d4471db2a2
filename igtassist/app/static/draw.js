// Interlinear text: in sentences, in lists and in tables.
import { count, element, set } from "./dom.js";

const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;

// Most of the words decide, since a sentence may well begin with a name in another script.
export function directed(node, texts) {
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

export const times = (number) => (number === 1 ? "once" : count(number, "time"));
const STATUSES = { suggested: "igtassist's suggestion", guess: "another program's guess", open: "not glossed" };
const LONGEST_QUOTATION = 160;

// A translation, whole if a part of it is marked.
function quotation({ translation: text, quoted }) {
  const shortened = text.length > LONGEST_QUOTATION ? `${text.slice(0, LONGEST_QUOTATION)}…` : text;
  const parts = quoted ? [quoted[0], element("mark", "", quoted[1]), quoted[2]] : [shortened];
  return text && directed(element("span", "quiet quotation", "‘", ...parts, "’"), text.split(" "));
}

// What nobody has confirmed is set as it is in the text, and says whose it is.
const analysis = (item) =>
  element("span", `lines of-${item.status}`, ...inline(item), item.status in STATUSES && element("span", "quiet", STATUSES[item.status]));

export function inContext(item) {
  const around = item.words.flatMap(([form, isMarked]) => [isMarked ? element("b", "", form) : form, " "]);
  return [
    element("span", "quiet where", element("bdi", "", item.where), !item.spot && " (not under review)"),
    directed(element("span", "context", ...around), item.words.map(([form]) => form)),
    ...item.analyses.map(analysis),
    item.further && element("span", "lines", element("mark", "", item.further)),
    quotation(item),
  ];
}

// An entry of a list. One that is not under review has no spot, but must take the Enter that is meant for it.
export const hit = (item, visit, className = "") => element("li", "", set(element("button", `hit ${className}`.trim(), ...inContext(item)), { onclick: () => visit(item.spot) }));

// `cell` makes what stands in a cell from its line, its position and its value.
export function linesTable(table, cell) {
  const row = (name, cells) => element("tr", "", set(element("th", "", name), { scope: "row" }), ...cells);
  const span = Math.max(table.morphemes.length, 1);
  const rows = table.lines.map((line) =>
    row(line.name, line.cells.map((value, at) => set(element("td", "", cell(line, line.whole ? null : at, value)), { colSpan: line.whole ? span : 1 }))),
  );
  const top = table.morphemes.length && row("Morpheme", table.morphemes.map((morpheme) => element("td", "", morpheme.marked)));
  return directed(element("table", "lines-table", top, ...rows), table.morphemes.map((morpheme) => morpheme.form));
}
