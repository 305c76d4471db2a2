// The lists of labels, morphemes and words, and the uses of each.
import { button, buttons, choice, count, element, fill, question, scrolling, set, textField } from "./dom.js";
import * as examples from "./examples.js";
import { look, paged, placeInContext } from "./revising.js";
import { post } from "./server.js";

const COLUMNS = { form: "", count: "Count", unconfirmed: "Unconfirmed", gloss: "Glosses", category: "Categories", variants: "Variants" };
const HEADINGS = { labels: "Label", morphemes: "Morpheme", words: "Word" };
const COPY = Symbol("the answer that asks for the uses as examples");
const TYPING_PAUSE = 200; // milliseconds

let wanted; // the order, the filter and the language, which stay while the screen is drawn anew
export const reset = () => (wanted = { sort: "count", backwards: false, filter: "", language: 0 });

// `replace` opens the form for replacing, with some of its fields filled in.
export async function draw(of, { languages }, replace) {
  const holder = element("div", "");
  let latest = 0;
  async function list() {
    const turn = (latest += 1);
    const request = { of, ...wanted };
    const first = await look("inventory", request);
    if (!first || turn !== latest) return;
    const hadFocus = holder.contains(document.activeElement);
    const table = element("table", "results", headings(of, list));
    const more = paged(table, first, (start) => look("inventory", { ...request, start }), (item) => row(item, request, replace));
    fill(holder, element("p", "quiet", `${count(first.total, of.slice(0, -1))}. Count is the uses that you have glossed. Click one for its uses.`), scrolling(table), more);
    if (hadFocus) table.querySelector("[aria-sort] button").focus();
  }
  const filter = textField(wanted.filter, { type: "search", placeholder: "Filter", ariaLabel: "Filter by form or gloss" });
  let timer;
  filter.oninput = () => {
    wanted.filter = filter.value;
    clearTimeout(timer);
    timer = setTimeout(list, TYPING_PAUSE);
  };
  if (wanted.language >= languages.length) wanted.language = 0;
  const language = set(choice({ ...languages }, wanted.language), { ariaLabel: "Language" });
  language.onchange = () => {
    wanted.language = Number(language.value);
    list();
  };
  await list();
  return [buttons(filter, languages.length > 1 && language), holder];
}

function headings(of, list) {
  const cells = Object.entries(COLUMNS).map(([column, name]) => {
    const sort = () => {
      Object.assign(wanted, { backwards: wanted.sort === column && !wanted.backwards, sort: column });
      list();
    };
    const goesDown = ["count", "unconfirmed"].includes(column) !== wanted.backwards;
    const ariaSort = wanted.sort === column ? (goesDown ? "descending" : "ascending") : null;
    return set(element("th", "", button(name || HEADINGS[of], sort, "link"), ariaSort && (goesDown ? " ↓" : " ↑")), { scope: "col", ariaSort });
  });
  if (of === "labels") cells.splice(1, 0, set(element("th", "", "Explanation"), { scope: "col" }));
  return element("tr", "", ...cells);
}

// What a label stands for in lists of abbreviations. The Leipzig explanation shows in grey until another is typed.
function explanation(item) {
  const field = textField(item.explanation, { className: "explanation", placeholder: item.standard, ariaLabel: `Explanation of ${item.form}` });
  const saved = set(element("span", "quiet"), { role: "status" });
  field.oninput = () => (saved.textContent = "");
  field.onchange = async () => {
    const answer = await look("explain", { label: item.form, explanation: field.value });
    saved.textContent = answer ? "✓ Saved" : "Not saved";
  };
  return element("td", "", field, saved);
}

const counted = (pairs) => pairs.map(([name, uses]) => (pairs.length > 1 ? `${name} (${uses.toLocaleString("en")})` : name)).join(", ");

function row(item, request, replace) {
  const form = set(element("th", "", button(element("bdi", "", item.form), () => uses(item, request, replace), "link")), { scope: "row" });
  const glosses = counted(item.glosses) + (item.moreGlosses ? `, and ${item.moreGlosses} more` : "");
  const cells = [item.count.toLocaleString("en"), item.unconfirmed ? item.unconfirmed.toLocaleString("en") : "", glosses, counted(item.categories), item.variants.join(", ")];
  return element("tr", "", form, request.of === "labels" && explanation(item), ...cells.map((text) => element("td", "", element("bdi", "", text))));
}

// What can be replaced from an item, with the fields of the form for each.
function replacements(of, { form, glosses, categories }) {
  if (of === "labels") return { "Rename it…": { kind: "label", old: form } };
  const ofMorphemes = {
    "Change its gloss…": glosses.length && { kind: "gloss", old: glosses[0][0], morph: form },
    "Change its category…": categories.length && { kind: "category", old: categories[0][0], morph: form },
  };
  return { ...(of === "morphemes" && ofMorphemes), "Respell it…": { kind: "spelling", old: form } };
}

async function uses(item, { of, language }, replace) {
  const fetch = (start) => look("uses", { of, language, number: item.number, start });
  const first = await fetch(0);
  if (!first) return;
  const fields = await question(`${item.form}: ${count(first.total, "use")}`, (answer) => {
    const list = element("ul", "");
    const more = paged(list, first, fetch, (use) => element("li", "hit", ...placeInContext(use)));
    const ways = Object.entries(replacements(of, item)).map(([label, its]) => its && button(label, () => answer(its)));
    return [set(element("div", "list", list, more), { tabIndex: 0 }), buttons(...ways, button("Copy as examples…", () => answer(COPY)), button("Close", () => answer(null), "main"))];
  });
  if (fields === COPY) await copy(item, { of, language, number: item.number });
  else if (fields) replace(fields);
}

async function copy(item, which) {
  const done = await examples.copy(`Copy the uses of ${item.form} as examples`, (request) => post("look", { what: "examples", ...which, ...request }));
  if (done) await question("Copied", (close) => [element("p", "", done), buttons(button("Close", () => close(null), "main"))]);
}
