// The alternatives for a word, and what speaks for each.
import { button, count, element, scrolling, set } from "./dom.js";
import { directed, hit, inline, linesTable, times } from "./draw.js";

const SOURCES = {
  morphemes: "new word, known morphemes",
  gap: "new stem, with no gloss to offer",
  lexicon: "stem from the dictionary",
  similar: "new stem, like a known one",
  translation: "new stem, glossed from the translation",
  copy: "new stem, taken for a name or a loan",
  elsewhere: "new stem, glossed from other sentences' translations",
  latest: "with the labels that you have used lately",
  attested: "as a word that is spelled almost alike",
  file: "suggested earlier",
  saved: "as in the texts of the saved model",
  approved: "approved in FLEx",
  model: "the model's guess",
};
const EXPLAINED = 3; // the alternatives that say in the list where they come from

const reason = (analysis) => (analysis.uses ? `used ${times(analysis.uses)}` : (SOURCES[analysis.source] ?? ""));

const inFlex = ({ guessRank }) => guessRank && (guessRank === 1 ? "FLEx's guess" : "also offered by FLEx");

function offer(item, index) {
  const percent = Math.floor(100 * item.confidence);
  const remarks = [index < EXPLAINED && reason(item), inFlex(item)].filter(Boolean).join(" · ");
  const node = element(
    "li",
    "offer",
    set(element("button", "lines", ...inline(item)), { title: `Look at this analysis: ${reason(item)}` }),
    element("span", "odds", "confidence" in item && (percent ? `${percent}%` : "<1%")),
    element("button", "pick", element("kbd", "", String(index + 1)), " pick"),
    remarks && element("span", "quiet", remarks),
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

function attested({ uses, total }) {
  if (!total) return "You have never glossed it.";
  return `You glossed it so in ${uses.toLocaleString("en")} of ${count(total, "use")}.`;
}

function borrowed({ word, letters, match, sentences, agreeing }, gloss) {
  const taken = `Taken from “${word}” in the translation.`;
  const like = { start: `a word that begins with “${letters}”`, inside: `a word with “${letters}” in it`, word: "this word" }[match];
  if (!sentences) return `${taken} No other translated sentence has ${like}.`;
  const words = word.toLowerCase() === gloss.toLowerCase() ? `“${word}”` : `“${word}” or “${gloss}”`;
  return `${taken} Of ${count(sentences, "other sentence")} with ${like}, the translation has ${words} in ${agreeing}.`;
}

// A line for the word, and one for each morpheme. Each leads to the uses that it counts.
function sources(form, analysis, concordance) {
  const line = (name, field, text, gloss, ...facts) => {
    const link = set(button(element("bdi", "", name), () => concordance(text, field), "link"), { title: "List its uses" });
    return element("li", "", link, gloss && element("bdi", "gloss", ` ${gloss}`), " ", element("span", "quiet", facts.filter(Boolean).join(" ")));
  };
  const morphemes = analysis.morphemes.map((morpheme, at) => {
    const inDictionary = morpheme.inDictionary && "It is in the dictionary.";
    const borrowing = analysis.borrowing?.morpheme === at && borrowed(analysis.borrowing, morpheme.gloss);
    if (morpheme.form) return line(morpheme.marked, "morpheme", morpheme.marked, morpheme.gloss, attested(morpheme), inDictionary, borrowing);
    const used = morpheme.uses ? `You used this gloss ${times(morpheme.uses)}.` : "You have never used this gloss.";
    return line(morpheme.gloss, "gloss", morpheme.gloss, "", used, borrowing);
  });
  const source = !analysis.uses && reason(analysis).replace(/^(.)(.+)/, (all, first, rest) => `${first.toUpperCase()}${rest}.`);
  return element("ul", "sources", line(form, "word", form, "", analysis.morphemes.length && "The whole word:", attested(analysis), source), ...morphemes);
}

// `jumpTo` takes a spot, and `concordance` a text and the field to find it in.
export function evidence(form, analysis, { jumpTo, concordance }) {
  const parts = [element("h3", "", "Where it comes from"), sources(form, analysis, concordance)];
  if (analysis.attention?.length) parts.push(element("h3", "", "Where it looked in the translation"), heatMap(analysis.attention));
  const lines = analysis.table.lines.filter((line) => line.cells.some(Boolean));
  if (lines.length) parts.push(element("h3", "", "Its lines"), scrolling(linesTable({ ...analysis.table, lines }, (line, at, value) => element("bdi", "", value))));
  const examples = analysis.examples.map((item) => hit(item, jumpTo, "example"));
  if (examples.length) parts.push(element("h3", "", "Elsewhere in your texts"), element("ul", "", ...examples));
  return parts;
}
