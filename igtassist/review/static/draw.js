// Building elements. The user's text only ever becomes text nodes.

export function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children.filter((child) => child !== null));
  return node;
}

function directed(node) {
  node.dir = "auto";
  return node;
}

// `bdi` keeps a left-to-right gloss in order under a right-to-left word.
const morphs = (lines) => element("span", "morphs", element("bdi", "", lines.morphs));
const gloss = (lines) =>
  element("span", "gloss", element("bdi", "", ...lines.runs.map(([text, label]) => (label ? element("abbr", "", text) : text))));

const whole = (lines) => (lines.whole ? element("span", "whole", element("bdi", "", `‘${lines.whole}’`)) : null);

export function sentence(row) {
  const segmented = row.words.some((word) => word.morphs);
  const words = row.words.map((word, index) => {
    const classes = ["word", word.state, word.editable && "editable", word.changed && "changed"].filter(Boolean);
    const node = element("span", classes.join(" "), element("span", "form", word.form), segmented ? morphs(word) : null, gloss(word), whole(word));
    node.dataset.index = index;
    if (word.state !== "mark") node.title = word.state;
    return node;
  });
  const play = row.audio ? element("button", "play", "▶ play") : null;
  const node = element(
    "section",
    "sentence",
    element("div", "label", row.label, play),
    directed(element("div", "words", ...words)),
    ...row.translations.map((text) => directed(element("p", "translation", `‘${text}’`))),
    row.problem ? element("p", "problem", `Left as it is: ${row.problem}.`) : null,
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
  model: "the model's guess",
};

function offer(item, index) {
  const why = item.uses ? `used ${item.uses === 1 ? "once" : `${item.uses} times`}` : (SOURCES[item.source] ?? "");
  const percent = Math.floor(100 * item.confidence);
  const node = element(
    "li",
    "offer",
    element("kbd", "", String(index + 1)),
    element("span", "lines", item.morphs ? morphs(item) : null, gloss(item), whole(item)),
    element("span", "odds", percent ? `${percent}%` : "<1%"),
    index < 3 ? element("span", "quiet", why) : null,
  );
  node.title = why;
  node.dataset.key = index + 1;
  return node;
}

function heatMap(attention) {
  const most = Math.max(...attention.map(([, weight]) => weight));
  const words = attention.flatMap(([word, weight]) => {
    const node = element("span", weight === most && most > 1.5 / attention.length ? "hottest" : "", word);
    node.style.setProperty("--weight", Math.sqrt(weight).toFixed(2));
    node.title = `${Math.round(100 * weight)}%`;
    return [node, " "];
  });
  return directed(element("p", "heat", ...words));
}

function example(item) {
  const from = Math.max(item.at - 5, 0);
  const words = item.words.slice(from, item.at + 6).flatMap((word, index) => [from + index === item.at ? element("b", "", word) : word, " "]);
  const translation = item.translation.length > 110 ? `${item.translation.slice(0, 110)}…` : item.translation;
  return element("li", "example", directed(element("div", "", ...words)), element("span", "quiet", item.gloss, translation && ` · ‘${translation}’`));
}

export function evidence(detail) {
  const parts = [detail.offers.length ? element("ol", "", ...detail.offers.map(offer)) : element("p", "quiet", "No analysis to offer. Press E to type one.")];
  if (detail.attention.length) parts.push(element("h3", "", "Where it looked in the translation"), heatMap(detail.attention));
  if (detail.examples.length) parts.push(element("h3", "", "Elsewhere in your texts"), element("ul", "", ...detail.examples.map(example)));
  return parts;
}
