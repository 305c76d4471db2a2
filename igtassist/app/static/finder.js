// Finding one's way: the list of texts, search, the concordance, and the preview of like words.
import { $, button, buttons, count, element, fill, question, set } from "./dom.js";
import { inContext } from "./draw.js";
import { inTurn } from "./server.js";

let page; // `ask` the server, `goTo` a spot, and the `row` under the cursor
export const connect = (review) => (page = review);
export const close = () => ($("finder").hidden = true);

function show(title, ...content) {
  fill($("finder"), element("div", "buttons", element("h2", "", title), button("Close", close)), ...content);
  $("finder").hidden = false;
}

async function visit(spot) {
  document.activeElement.blur();
  if (matchMedia("(max-width: 52rem)").matches) close(); // there it covers the text
  if (spot) await page.goTo(spot);
}

export async function texts() {
  const { texts: found = [] } = await page.ask("texts");
  const sentence = (text, name) => inTurn(async () => visit((await page.ask("sentence", { text, name })).spot));
  const name = set(element("input", ""), { id: "sentence-name", ariaLabel: "Number or name of a sentence in this text" });
  const form = element("form", "buttons", "Sentence", name, element("button", "", "Go"));
  form.onsubmit = (event) => {
    event.preventDefault();
    sentence(page.row()?.text ?? 0, name.value);
  };
  const entries = found.map((text) => {
    const node = button(element("b", "", text.title), () => sentence(text.first, "1"), "hit");
    node.append(element("span", "quiet", `${count(text.sentences, "sentence")}, ${count(text.words, "word")}, ${text.waiting.toLocaleString("en")} to review`));
    return element("li", "", node);
  });
  show("Texts", form, element("ul", "", ...entries));
  name.focus();
}

const hit = (item) => element("li", "", set(element("button", "hit", ...inContext(item)), { onclick: () => inTurn(() => visit(item.spot)) }));

export async function search(text, field, gloss = null) {
  const ask = (start) => page.ask("search", { text, field, gloss, start, row: page.row()?.number ?? 0 });
  const { hits = [], total = 0, glosses = [] } = await ask(0);
  const list = element("ul", "", ...hits.map(hit));
  const more = button("Show more", () =>
    inTurn(async () => {
      list.append(...((await ask(list.children.length)).hits ?? []).map(hit));
      more.hidden = list.children.length >= total;
    }),
  );
  const senses = glosses.slice(0, 20).map(([own, uses]) =>
    button(`${own} ${uses}×`, () => inTurn(() => search(text, field, own === gloss ? null : own)), own === gloss ? "main" : ""),
  );
  const title = field === "concordance" ? `Concordance of ${text}` : `“${text}”`;
  show(title, senses.length && buttons(...senses), element("p", "quiet", `Found in ${count(total, "sentence")}.`), list, set(more, { hidden: hits.length >= total }));
}

$("search").onsubmit = (event) => {
  event.preventDefault();
  const [text, field] = [$("query").value.trim(), $("field").value];
  if (text) inTurn(() => search(text, field).then(() => $("finder").querySelector(".hit")?.focus()));
};

// Gives the spots that the user has left ticked, or null.
export function preview(form, { hits, more, lines }) {
  return question(`Give “${lines}” to other places of ${form}?`, (answer) => {
    const boxes = hits.map((item) => set(element("input", ""), { type: "checkbox", checked: item.chosen }));
    const entries = hits.map((item, at) => element("li", "", element("label", "hit", boxes[at], ...inContext(item))));
    const ticked = () => hits.filter((item, at) => boxes[at].checked).map((item) => item.spot);
    const apply = button("", () => answer(ticked()), "main");
    const list = element("ul", "list", ...entries);
    const all = set(element("input", ""), { type: "checkbox" });
    list.onchange = () => {
      apply.textContent = `Apply here and in ${count(ticked().length, "other place")}`;
      all.checked = boxes.every((box) => box.checked);
    };
    all.onchange = () => {
      for (const box of boxes) box.checked = all.checked;
      list.onchange();
    };
    list.onchange();
    return [
      element("p", "quiet", "Each is shown as it stands now. Ticked are the open ones, and those with the analysis that you are correcting."),
      element("label", "", all, " Tick all"),
      list,
      more && element("p", "quiet", "There are more. Do this again for the next ones."),
      buttons(apply, button("Cancel", () => answer(null))),
    ];
  });
}
