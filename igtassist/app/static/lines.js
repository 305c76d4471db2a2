// The first day's question: which lines the project will keep.
import { button, buttons, element, question, set } from "./dom.js";

const choice = (type, name, value, checked) => set(element("input", ""), { type, name, value, checked });
const labelled = (input, text, example) => element("label", "choice", input, ` ${text} `, element("span", "quiet", `(as in ${example})`));

// Gives the lines and the language of the glosses, or null.
export function askForLines(glossLanguage = "") {
  return question("Which lines will this project keep?", (answer) => {
    const byMorpheme = choice("radio", "depth", "morph", true);
    const further = {
      category: labelled(choice("checkbox", "line", "category"), "A category for each morpheme", "n, suff"),
      "word-gloss": labelled(choice("checkbox", "line", "word-gloss"), "A gloss of the whole word too", "houses"),
      "word-category": labelled(choice("checkbox", "line", "word-category"), "A category for each word", "noun"),
    };
    const language = set(element("input", ""), { value: glossLanguage, size: 8, pattern: "[A-Za-z]{2,3}(-[A-Za-z0-9]+)*", title: "A language code, such as en" });
    const form = element(
      "form",
      "",
      element("p", "", "Nothing is glossed yet. You gloss the first sentence yourself, and igtassist then begins to suggest."),
      labelled(byMorpheme, "Morphemes, each with a gloss", "ev-ler, house-PL"),
      labelled(choice("radio", "depth", "word"), "Only a gloss of the whole word", "houses"),
      element("h3", "", "Further lines"),
      ...Object.values(further),
      element("label", "choice", "Language of the glosses (a code such as en, es or ru) ", language),
      buttons(element("button", "main", "Start glossing"), button("Cancel", () => answer(null))),
    );
    form.onchange = () => (further.category.hidden = further["word-gloss"].hidden = !byMorpheme.checked);
    form.onsubmit = (event) => {
      event.preventDefault();
      const ticked = Object.keys(further).filter((line) => !further[line].hidden && further[line].firstChild.checked);
      answer({ lines: [...(byMorpheme.checked ? ["morph", "gloss"] : ["word-gloss"]), ...ticked], glossLanguage: language.value });
    };
    return [form];
  });
}
