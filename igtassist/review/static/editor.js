// Typing an analysis, with completion of the morpheme at the caret.
import { element } from "./draw.js";

const MARK = /([-=~])/;
const [form, list, morphs, glosses] = ["editor", "completions", "morphs", "glosses"].map((id) => document.getElementById(id));
let options = [];
let chosen = -1;
let session = null;

export const isOpen = () => session !== null;

// `complete` fetches options; `save` closes the editor if the analysis is taken.
export function open(word, { segmented, inGlosses, complete, save }) {
  session = { complete, save };
  morphs.value = word.morphs || (segmented ? word.form : "");
  glosses.value = word.gloss;
  form.hidden = false;
  document.getElementById("morphs-label").hidden = !segmented;
  const field = inGlosses || !segmented ? glosses : morphs;
  field.focus();
  field.select();
  show([]);
}

export function close() {
  session = null;
  form.hidden = true;
  document.activeElement.blur();
}

// Parts and the marks between them alternate, so a part's index is even.
const partAtCaret = (field) => field.value.slice(0, field.selectionStart).split(MARK).length - 1;

function show(found) {
  options = found;
  chosen = -1;
  list.replaceChildren(...options.map((o) => element("li", "", element("span", "morphs", o.form), `  ${o.gloss}  `, element("span", "quiet", `${o.uses}×`))));
}

function put(field, index, text) {
  const parts = field.value.split(MARK);
  const marks = morphs.value.split(MARK);
  while (parts.length <= index) parts.push(marks[parts.length] ?? "-", "");
  parts[index] = text;
  field.value = parts.join("");
  return parts.slice(0, index + 1).join("").length;
}

function choose(field, number) {
  chosen = number;
  const index = partAtCaret(field);
  const ends = new Map([[glosses, put(glosses, index, options[chosen].gloss)]]);
  if (field === morphs) ends.set(morphs, put(morphs, index, options[chosen].form));
  field.setSelectionRange(ends.get(field), ends.get(field));
  [...list.children].forEach((item, at) => item.classList.toggle("chosen", at === chosen));
}

async function offerCompletions(field) {
  const [index, typed] = [partAtCaret(field), field.value];
  const [form, gloss] = [morphs, glosses].map((line) => line.value.split(MARK)[index] ?? "");
  const found = await session.complete({ form, gloss, field: field.id });
  if (session && typed === field.value) show(found);
}

form.addEventListener("input", (event) => offerCompletions(event.target));
list.addEventListener("mousedown", (event) => {
  event.preventDefault();
  const item = event.target.closest("li");
  if (item && form.contains(document.activeElement)) choose(document.activeElement, [...list.children].indexOf(item));
});

export function key(event) {
  const field = event.target === morphs ? morphs : glosses;
  if (event.isComposing) return;
  if (event.key === "Escape") close();
  else if (event.key === "Enter") session.save([morphs.value, glosses.value]);
  else if (event.key === "Tab") {
    const other = field === morphs || morphs.parentElement.hidden ? glosses : morphs;
    other.focus();
    other.select();
    show([]);
  } else if (event.key === "ArrowDown" || event.key === "ArrowUp") {
    if (options.length) choose(field, (Math.max(chosen, event.key === "ArrowUp" ? 0 : -1) + (event.key === "ArrowUp" ? -1 : 1) + options.length) % options.length);
    else offerCompletions(field);
  } else return;
  event.preventDefault();
}
