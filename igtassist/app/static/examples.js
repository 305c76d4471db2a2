// Examples for a paper: copying some, and publishing a whole project.
import { button, buttons, choice, count, element, form, labelled, question, set, textField } from "./dom.js";

const LINES = {
  text: "Transcription", word: "Words", morph: "Morphemes", gloss: "Glosses", "gloss:*": "Glosses in other languages",
  category: "Categories", "word-gloss": "Word glosses", translation: "Translations", note: "Notes",
};
const COPIES = { docx: "Copy for Word", latex: "Copy for LaTeX (gb4e)", expex: "Copy for LaTeX (ExPex)" };
const PUBLISHED = { docx: "Word document", latex: "LaTeX (gb4e)", expex: "LaTeX (ExPex)", html: "Website", cldf: "CLDF dataset" };

// What was chosen last. Notes may be private, so they are ticked anew each time.
const chosen = { lines: ["text", "morph", "gloss", "translation"], reviewedOnly: false, to: "docx" };
const typed = new Map(); // what each project's dialog for publishing last had in its fields

const checkbox = (checked) => set(element("input", ""), { type: "checkbox", checked });
const ticked = (box, label) => element("label", "tick", box, ` ${label}`);

// The fields that both dialogs have. `read` gives what they say.
function lineFields() {
  const boxes = Object.keys(LINES).map((line) => set(checkbox(chosen.lines.includes(line)), { value: line }));
  const reviewedOnly = checkbox(chosen.reviewedOnly);
  const list = element("fieldset", "ticks", element("legend", "", "Lines"), ...boxes.map((box) => ticked(box, LINES[box.value])));
  list.onchange = () => boxes[0].setCustomValidity(boxes.some((box) => box.checked) ? "" : "Tick at least one line.");
  function read() {
    const lines = boxes.filter((box) => box.checked).map((box) => box.value);
    Object.assign(chosen, { lines: lines.filter((line) => line !== "note"), reviewedOnly: reviewedOnly.checked });
    return { lines, reviewedOnly: reviewedOnly.checked };
  }
  list.onchange();
  return { list, reviewed: ticked(reviewedOnly, "Leave out suggestions that nobody has reviewed. Otherwise they are marked."), read };
}

// The clipboard is asked for at once, since some browsers allow that only while the click lasts.
async function putOnClipboard(to, answer) {
  const types = to === "docx" ? ["text/html", "text/plain"] : ["text/plain"];
  const parts = types.map((type) => [type, answer.then(({ content }) => new Blob([content[type]], { type }))]);
  await navigator.clipboard.write([new ClipboardItem(Object.fromEntries(parts))]);
}

// `fetch` asks the server, and gives the `content` and the number of `examples`, or an `error`.
// The answer is what to tell the user, or null if they have cancelled.
export function copy(title, fetch) {
  return question(title, (close) => {
    const { list, reviewed, read } = lineFields();
    const trouble = set(element("p", "warning"), { role: "alert" });
    async function copyAs(to) {
      if (!fields.reportValidity()) return;
      const asked = fetch({ to, ...read() }).catch(() => ({ error: "igtassist is not answering." }));
      const isCopied = await putOnClipboard(to, asked).then(() => true, () => false);
      const answer = await asked;
      if (isCopied) close(`Copied ${count(answer.examples, "example")}. Paste into your document with Ctrl+V.`);
      else if (answer.gone) trouble.textContent = "The files have been read again meanwhile. Cancel, and try once more.";
      else trouble.textContent = answer.error?.text ?? answer.error ?? "The browser did not let igtassist use the clipboard.";
    }
    const ways = Object.entries(COPIES).map(([to, label]) => button(label, () => copyAs(to), to === "docx" ? "main" : ""));
    const fields = form(() => copyAs("docx"), list, reviewed, trouble, buttons(...ways, button("Cancel", () => close(null))));
    return [fields];
  });
}

// Gives the request for the server, or null.
export function askPublishing({ files, names }) {
  return question("Publish", (answer) => {
    const { list, reviewed, read } = lineFields();
    const to = choice(PUBLISHED, chosen.to);
    const last = typed.get(names[0].path) ?? { text: "", sentences: "", title: names[0].name.replace(/\.\w+$/, "") };
    const sources = new Map([["", "All files"], ...files.map(({ path, name }) => [path, name])]);
    const text = choice(sources, sources.has(last.text) ? last.text : "");
    const sentences = textField(last.sentences, { placeholder: "All", className: "wide" });
    const title = textField(last.title, { className: "wide" });
    const [sound, everyLine] = [checkbox(true), checkbox(true)];
    const ofWebsite = element("div", "", labelled("Title", title), ticked(sound, "Include the recordings. They are copied whole."));
    const ofDataset = ticked(everyLine, "Every line, also notes and all other tiers");
    const isWhole = () => to.value === "cldf" && everyLine.checked;
    function showFields() {
      ofWebsite.hidden = to.value !== "html";
      ofDataset.hidden = to.value !== "cldf";
      list.hidden = list.disabled = isWhole();
    }
    function submit() {
      chosen.to = to.value;
      typed.set(names[0].path, { text: text.value, sentences: sentences.value, title: title.value });
      const request = { to: to.value, text: text.value, sentences: sentences.value, ...read() };
      answer({ ...request, ...(isWhole() && { lines: [] }), ...(to.value === "html" && { title: title.value, sound: sound.checked }) });
    }
    to.onchange = everyLine.onchange = showFields;
    showFields();
    const hint = element("p", "quiet", "Numbers, references, ranges or words to search for, as in: 12, 20-25, gloss:PL");
    const end = buttons(element("button", "main", "Publish"), button("Cancel", () => answer(null)));
    return [form(submit, element("div", "fields", labelled("As", to), labelled("From", text)), labelled("Sentences", sentences), hint, ofWebsite, ofDataset, list, reviewed, end)];
  });
}
