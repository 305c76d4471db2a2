// What the parts of the revising screen share: asking the server, and long lists of places.
import { button, buttons, element, question, set } from "./dom.js";
import { inContext } from "./draw.js";
import { post, turns } from "./server.js";

const LINES = { word: "Word", morph: "Morphemes", gloss: "Gloss", category: "Category", citation: "Citation form", "word-gloss": "Word gloss", "word-category": "Word category", corrected: "Corrected word" };

let act; // asks the server for something, and shows what comes of it
export const connect = (perform) => (act = perform);
export const work = (what, request = {}) => act("run", { name: "revising", what, ...request }, "revise");

// Gives null if there is no answer, and then the user has been told why.
export async function look(what, request = {}) {
  const answer = await post("look", { what, ...request }).catch((error) => void turns.failed(error));
  if (answer?.gone) act("state", {}, "project");
  else if (answer?.error) await question("That could not be done", (close) => [element("p", "warning", [answer.error.file?.name, answer.error.text].filter(Boolean).join(": ")), buttons(button("Close", () => close(null), "main"))]);
  return answer && !answer.gone && !answer.error ? answer : null;
}

// Adds the rows of an answer to `list`, and gives a button that fetches the next ones.
export function paged(list, first, fetch, drawRow) {
  let drawn = 0;
  const more = button("", async () => {
    more.disabled = true;
    add(await fetch(drawn));
  });
  function add(answer) {
    more.disabled = false;
    if (!answer) return;
    list.append(...answer.rows.map(drawRow));
    drawn += answer.rows.length;
    set(more, { hidden: drawn >= answer.total, textContent: `Show more (${(answer.total - drawn).toLocaleString("en")} left)` });
  }
  add(first);
  return more;
}

function change([line, before, after]) {
  const [kind, language] = line.split(":");
  const name = (LINES[kind] ?? kind) + (language ? ` (${language.replace(/^und-x-/, "")})` : "");
  return element("span", "change", element("span", "quiet", `${name}: `), element("del", "", element("bdi", "", before)), " → ", element("ins", "", element("bdi", "", after)));
}

export const placeInContext = (place) => inContext({ ...place, spot: true });

// A place with what it is to become. Unticking it puts its id among those to `skip`.
export function tickable(place, skip, changed = () => {}) {
  const box = set(element("input", ""), { type: "checkbox", checked: !skip.has(place.id), hidden: !place.changes.length });
  box.onchange = () => {
    if (box.checked) skip.delete(place.id);
    else skip.add(place.id);
    changed();
  };
  return element("li", "", element("label", "hit", box, ...placeInContext(place), ...place.changes.map(change)));
}
