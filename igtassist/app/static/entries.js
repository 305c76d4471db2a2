// The list of the confirmed morphemes that a FLEx project's lexicon lacks. Nothing gets an entry before it is seen here.
import { button, buttons, choice, count, element, form, question, scrolling, set } from "./dom.js";
import { ask } from "./page.js";

const EXPLANATION =
  "You have confirmed these morphemes, and your lexicon lacks them. FLEx shows a morpheme's gloss only if it has an entry. " +
  "To change a form or a gloss, close this list and correct the word.";

function row(morpheme, select) {
  const { morph, gloss, category, otherGlosses, uses, words } = morpheme;
  const name = set(element("th", "", element("bdi", "", morph)), { scope: "row" });
  const meaning = element("td", "", element("bdi", "gloss", gloss), category && element("span", "quiet", ` ${category}`), otherGlosses && element("div", "quiet", otherGlosses));
  return element("tr", "", name, meaning, element("td", "quiet", `${count(uses, "use")}: `, element("bdi", "", words)), element("td", "", select));
}

// Gives the choices that are new, or null if the list was closed without them.
function askEntries(morphemes) {
  return question("New morphemes", (answer) => {
    const selects = morphemes.map(({ morph, options, chosen }) =>
      set(choice(new Map(options.map(({ label }, at) => [at, label])), chosen ?? 0), { ariaLabel: `What ${morph} becomes` }),
    );
    const headings = ["Morpheme", "Gloss", "Confirmed in", "It becomes"].map((heading) => set(element("th", "", heading), { scope: "col" }));
    const table = element("table", "results", element("tr", "", ...headings), ...morphemes.map((morpheme, at) => row(morpheme, selects[at])));
    const chosen = ({ backup, morph, gloss, options, chosen: before }, at) => {
      const { way, target } = options[selects[at].value];
      return Number(selects[at].value) === before ? [] : [{ backup, morph, gloss, way, target }];
    };
    const answers = buttons(element("button", "main", "Add them to the lexicon"), button("Not now", () => answer(null)));
    return [form(() => answer(morphemes.flatMap(chosen)), element("p", "", EXPLANATION), set(scrolling(table), { id: "new-morphemes" }), answers)];
  });
}

// Says whether there was anything to show. With `onlyUnseen`, there is not if every morpheme has had its choice.
export async function showList({ onlyUnseen = false } = {}) {
  const { morphemes } = await ask("morphemes");
  if (!morphemes.some(({ chosen }) => !onlyUnseen || chosen === null)) return false;
  const choices = await askEntries(morphemes);
  if (!choices) return true;
  await ask("entries", { choices });
  // A morpheme that was to join another's new entry needs a new choice, if that entry is not made after all.
  await showList({ onlyUnseen: true });
  return true;
}
