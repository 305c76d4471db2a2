// Typing an analysis, with completion of the morpheme at the caret.
import { $, element, fill, set } from "./dom.js";
import { linesTable } from "./draw.js";

const MARK = /(?<!\\)([-=~])/;
const [form, list, morphs, glosses] = ["editor", "completions", "morphs", "glosses"].map($);
let options = [];
let chosen = -1;
let session = null;

export const isOpen = () => session !== null;
export const isTypedIn = () => isOpen() && session.atFirst !== JSON.stringify(typed());

// `complete` fetches options and the further lines; `save` closes the editor if the analysis is taken.
export function open(word, analysis, { segmented, inGlosses, complete, save }) {
  session = { complete, save, cells: new Map() };
  morphs.value = analysis.editing[0] || (segmented ? word.form.replace(/^[\p{P}]+|[.,;!?…"”»)]+$/gu, "") : "");
  glosses.value = analysis.editing[1];
  form.hidden = false;
  $("morphs-label").hidden = !segmented;
  showCells(analysis.table);
  session.atFirst = JSON.stringify(typed());
  const field = inGlosses || !segmented ? glosses : morphs;
  field.focus();
  const gap = field.value.indexOf("***");
  if (gap < 0) field.select();
  else field.setSelectionRange(gap, gap + 3);
  show([]);
}

export function restore({ morphs: cut, gloss, cells }) {
  [morphs.value, glosses.value] = [cut, gloss];
  for (const cell of cells) session.cells.set(`${cell[0]} ${cell[1]}`, cell);
}

export function close() {
  if (form.contains(document.activeElement)) document.activeElement.blur();
  session = null;
  form.hidden = true;
}

// Only the cells that were typed in are sent. The others follow from the morphemes.
export const typed = () => ({ morphs: morphs.value, gloss: glosses.value, cells: [...session.cells.values()] });

function showCells(table) {
  if (table.morphemes.length !== session.morphemes) for (const [key, [, at]] of session.cells) if (at !== null) session.cells.delete(key);
  session.morphemes = table.morphemes.length;
  const focused = document.activeElement.name;
  const input = (line, at, value) => {
    const name = `${line.line} ${at}`;
    const node = set(element("input", ""), { name, value: session.cells.get(name)?.[2] ?? value, dir: "auto", spellcheck: false });
    node.ariaLabel = at === null ? line.name : `${line.name} of ${table.morphemes[at].marked}`;
    node.oninput = () => session.cells.set(name, [line.line, at, node.value]);
    return node;
  };
  fill($("cells"), table.lines.length && linesTable(table, input));
  const again = focused && form.elements[focused];
  again?.focus?.();
  if (again && !session.cells.has(focused)) again.select();
}

// Parts and the marks between them alternate, so a part's index is even.
const partAtCaret = (field) => field.value.slice(0, field.selectionStart).split(MARK).length - 1;

function show(found) {
  options = found;
  chosen = -1;
  fill(list, ...options.map((o) => element("li", "", element("span", "morphs", o.form), `  ${o.gloss}  `, element("span", "quiet", `${o.uses}×`))));
}

function put(field, index, text) {
  const parts = field.value.split(MARK);
  const marks = morphs.value.split(MARK);
  while (parts.length <= index) parts.push(marks[parts.length] ?? "-", "");
  parts[index] = text.replace(/[-=~]/g, "\\$&");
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
  update(field, false);
}

async function update(field, withOptions = true) {
  const [index, before] = [partAtCaret(field), typed()];
  const [form, gloss] = [morphs, glosses].map((line) => line.value.split(MARK)[index] ?? "");
  const found = await session.complete({ form, gloss, field: field.id, typed: { ...before, cells: [] } });
  if (!session || before.morphs !== morphs.value || before.gloss !== glosses.value) return;
  if (withOptions) show(document.activeElement === field ? (found.completions ?? []) : []);
  if (found.table) showCells(found.table);
}

const isMainLine = (node) => node === morphs || node === glosses;
for (const field of [morphs, glosses]) field.addEventListener("input", () => update(field));
form.addEventListener("focusin", (event) => {
  if (!event.target.matches("input")) return; // a button must not move from under the mouse
  show([]);
  if (form.contains(event.relatedTarget)) event.target.select();
});
list.addEventListener("mousedown", (event) => {
  event.preventDefault();
  const item = event.target.closest("li");
  if (item && isMainLine(document.activeElement)) choose(document.activeElement, [...list.children].indexOf(item));
});
$("cancel-editing").onclick = close;
$("save-editing").onclick = () => session?.save(false);

export function key(event) {
  const [field, step] = [event.target, { ArrowDown: 1, ArrowUp: -1 }[event.key]];
  if (event.isComposing) return;
  if (event.key === "Escape") close();
  else if (event.key === "Enter" && !field.matches("button")) session.save(event.shiftKey);
  else if (step && isMainLine(field) && options.length) choose(field, (Math.max(chosen, step < 0 ? 0 : -1) + step + options.length) % options.length);
  else if (step && isMainLine(field)) update(field);
  else return;
  event.preventDefault();
}
