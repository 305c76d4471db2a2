// The review's questions about real speech: a word's spelling, a translation, and a mark. Each gives a request, or null.
import { button, buttons, choice, element, form, labelled, question, textField } from "./dom.js";

const KINDS = { name: "A name", "false-start": "A false start", "other-language": "A word of another language" };
let lastKind = "name";

const answers = (label, answer) => buttons(element("button", "main", label), button("Cancel", () => answer(null)));

// For one word, or for two that are to be joined.
export function askSpelling(words) {
  const forms = words.map((word) => word.form);
  const isJoining = words.length > 1;
  return question(isJoining ? `Join “${forms[0]}” and “${forms[1]}”` : `Respell or split “${forms[0]}”`, (answer) => {
    const field = textField(forms.join(""), { required: true, autofocus: true, className: "wide" });
    const hint = isJoining ? "The new word is glossed afresh." : "A space splits the word, and its parts are glossed afresh. To join it with the next word, cancel and press J.";
    const submit = () => answer({ name: "respell", count: words.length, text: field.value });
    return [form(submit, labelled("Spelling", field), element("p", "quiet", `${hint} The transcription changes too. Z undoes it.`), answers("Save", answer))];
  });
}

export function askTranslation({ translations, languages }) {
  return question(translations.length ? "Correct the translation" : "Add a translation", (answer) => {
    const field = textField(translations[0] ?? "", { autofocus: true, className: "wide", spellcheck: true });
    const names = Object.fromEntries(languages.map((language, at) => [at, language.replace(/^und-x-/, "") || `number ${at + 1}`]));
    const which = choice(names, "0");
    which.onchange = () => (field.value = translations[which.value]);
    const submit = () => answer({ name: "translate", language: languages[which.value], text: field.value });
    return [form(submit, translations.length > 1 && labelled("Language", which), labelled("Translation", field), answers("Save", answer))];
  });
}

// `marks` has the gloss and the category that the project uses for each kind.
export function askMark(word, { marks, itself }) {
  return question(`Mark “${word}”`, (answer) => {
    const [kind, gloss, category] = [choice(KINDS, lastKind), textField(), textField()];
    kind.autofocus = true;
    kind.onchange = () => {
      gloss.value = marks[kind.value].gloss;
      category.value = marks[kind.value].category;
    };
    kind.onchange();
    const submit = () => answer({ kind: (lastKind = kind.value), gloss: gloss.value, category: category.value });
    kind.onkeydown = (event) => {
      if (event.key !== "Enter") return;
      event.preventDefault();
      submit();
    };
    const hint = `This is how your project marks such words, and it is remembered. ${itself} repeats the word as its gloss. With no gloss, the word is left empty for good.`;
    return [form(submit, labelled("It is", kind), labelled("Its gloss", gloss), labelled("Its category", category), element("p", "quiet", hint), answers("Mark it", answer))];
  });
}
