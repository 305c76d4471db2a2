// The revising screen: its parts, and the dictionary's.
import { choose } from "./chooser.js";
import { $, button, buttons, choice, count, element, fill, question, set } from "./dom.js";
import * as findings from "./findings.js";
import * as inventory from "./inventory.js";
import * as replacing from "./replacing.js";
import { connect, look, work } from "./revising.js";

const FORMATS = { ".xlsx": "Excel (.xlsx)", ".lift": "LIFT, for FLEx", ".sfm": "Toolbox (MDF)", ".csv": "CSV" };
const PARTS = {
  Labels: () => inventory.draw("labels", overview, replace),
  Morphemes: () => inventory.draw("morphemes", overview, replace),
  Words: () => inventory.draw("words", overview, replace),
  Replace: () => replacing.draw(overview),
  Inconsistencies: () => findings.draw(overview),
  Dictionary: dictionary,
};

let overview;
let shown = "Labels";
let projectNumber;

export async function draw(state, act) {
  connect(act);
  if (projectNumber !== state.projectNumber) {
    inventory.reset();
    replacing.begin({});
  }
  projectNumber = state.projectNumber;
  overview = await look("overview");
  if (overview) await show(shown);
}

async function show(name) {
  shown = name;
  const tabs = Object.keys(PARTS).map((part) => set(button(part, () => show(part)), { ariaCurrent: part === name ? "page" : null }));
  const hadFocus = $("revise").querySelector("nav")?.contains(document.activeElement);
  const body = element("div", "part");
  fill($("revise"), set(element("nav", "", ...tabs), { ariaLabel: "Parts" }), element("h2", "", name), body);
  if (hadFocus) tabs.find((tab) => tab.ariaCurrent).focus();
  fill(body, ...(await PARTS[name]()));
}

function replace(fields) {
  replacing.begin(fields);
  show("Replace");
}

function dictionary() {
  const format = set(choice(FORMATS, ".xlsx"), { ariaLabel: "Format" });
  const card = (title, text, ...rest) => element("div", "card", element("h3", "", title), element("p", "", text), buttons(...rest));
  return [
    element("p", "", "Each morpheme that you have confirmed becomes an entry, with its allomorphs, senses, categories, count and an example. Suggestions are left out."),
    element(
      "div",
      "cards",
      card("Add to your dictionary", "Appends what your LIFT, Toolbox, ELAN or CorpA dictionary lacks, and changes nothing else in it. You see the list first.", button("Choose the dictionary…", addEntries, "main")),
      card("A new dictionary", "Writes all the entries into your Documents folder.", format, button("Write it", () => work("write", { suffix: format.value }))),
    ),
  ];
}

async function addEntries() {
  const id = await choose("Add entries to a dictionary", "dictionary");
  const missing = id && (await look("missing", { id }));
  if (!missing) return;
  const isWanted =
    !missing.entries.length || // which is then said, as the work's result
    (await question(`Add ${count(missing.entries.length, "headword")} to ${missing.name}?`, (answer) => [
      missing.homonyms && element("p", "notice", `It has ${missing.homonyms} of them already, with other glosses.`),
      set(element("ul", "list", ...missing.entries.map(([form, glosses]) => element("li", "hit", element("bdi", "", element("b", "", form)), ` ${glosses.join("; ")}`))), { tabIndex: 0 }),
      buttons(button("Add them", () => answer(true), "main"), button("Cancel", () => answer(null))),
    ]));
  if (isWanted) work("add", { id });
}
