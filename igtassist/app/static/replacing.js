// One change throughout the corpus, with a preview in which single places can be unticked.
import { button, buttons, choice, count, element, fill, form, labelled, textField } from "./dom.js";
import { look, paged, tickable, work } from "./revising.js";

const KINDS = { label: "A label", gloss: "A morpheme's gloss", category: "A category", spelling: "A spelling", analysis: "An analysis" };
const HINTS = {
  label: "It is replaced wherever it stands in a gloss: IPFV in go.IPFV, but not in IPFVX. Capitals count.",
  gloss: "Only a morpheme whose whole gloss is this one is changed. Word glosses follow.",
  category: "The category of morphemes and of words is replaced.",
  spelling: "A word or a morpheme that is spelled so is respelled, in the transcription too.",
  analysis: "Type morphemes, such as ik-ense and ike-nse. They are found in longer words too, and keep their glosses. For other glosses, add them after a space: ike-nse go-PST.",
};

let typed; // the form's fields, which stay while the screen is drawn anew
export const begin = (fields) => (typed = { kind: "label", old: "", new: "", morph: "", text: "", speaker: "", ...fields });

export function draw({ texts, speakers }) {
  const anyOf = (names) => new Map([["", "any"], ...names.map((name) => [name, name])]);
  const fields = {
    kind: choice(KINDS, typed.kind),
    old: textField(typed.old, { required: true }),
    new: textField(typed.new, { required: true }),
    morph: textField(typed.morph, { size: 12 }),
    text: choice(anyOf(texts), texts.includes(typed.text) ? typed.text : ""),
    speaker: choice(anyOf(speakers), speakers.includes(typed.speaker) ? typed.speaker : ""),
  };
  const hint = element("p", "quiet");
  const places = element("div", "preview");
  function read() {
    typed = Object.fromEntries(Object.entries(fields).map(([name, field]) => [name, field.value]));
    hint.textContent = HINTS[typed.kind];
    fill(places); // a preview is only ever for what the form says
  }
  const node = form(
    () => preview(typed, places),
    element("div", "fields", labelled("Replace", fields.kind), labelled("Old", fields.old), labelled("New", fields.new)),
    hint,
    element("div", "fields", labelled("Only on the morph", fields.morph), texts.length > 1 && labelled("Only in the text", fields.text), speakers.length > 1 && labelled("Only by the speaker", fields.speaker)),
    buttons(element("button", "main", "Show the places")),
  );
  node.oninput = read;
  read();
  return [node, places];
}

async function preview(request, holder) {
  fill(holder, element("p", "quiet", "Looking…"));
  const fetch = (start) => look("preview", { ...request, start });
  const first = await fetch(0);
  if (request !== typed) return;
  if (!first?.total) return fill(holder, first && element("p", "notice", "No word would change. Check the spelling and the capitals."));
  const skip = new Set();
  const apply = button("", () => work("replace", { ...request, skip: [...skip] }), "main");
  function countTicked() {
    apply.textContent = `Replace in ${count(first.total - skip.size, "word")}`;
    apply.disabled = skip.size === first.total;
  }
  countTicked();
  const list = element("ul", "places");
  const more = paged(list, first, fetch, (place) => tickable(place, skip, countTicked));
  fill(holder, buttons(apply, element("span", "quiet", "Untick those that are to stay. All files change together, with backups, and it can be undone.")), list, more);
}
