// Finding one's way: the list of texts, search, the concordance, and the preview of like words.
import { $, button, buttons, count, element, fill, question, set } from "./dom.js";
import { hit, inContext, times } from "./draw.js";
import * as examples from "./examples.js";
import { inTurn } from "./server.js";

const finder = $("finder");
const HEADINGS = { suggested: "Only suggested by igtassist", guess: "Guessed by another program", open: "Not glossed" };

let page; // `ask` or `post` to the server, `say` something, `jumpTo` a spot, the number of `decisions` so far, and the `row` under the cursor
let drawAgain = null; // what is shown, for when decisions have changed it
let drawnAfter = 0; // so many decisions
let visited = -1; // the hit from which the arrows go on

export const connect = (review) => (page = review);
const hits = () => [...finder.querySelectorAll(".hit")];

export function close() {
  finder.hidden = true;
  drawAgain = null;
}

function show(title, ...content) {
  fill(finder, element("div", "buttons heading", element("h2", "", title), button("Close", close)), ...content);
  finder.hidden = false;
}

// Shows a new list. The focus is on the list and on no hit, so the arrows move in it while Enter still accepts.
async function open(draw) {
  await draw();
  drawAgain = draw;
  drawnAfter = page.decisions();
  visited = -1;
  finder.scrollTop = 0;
  finder.focus();
}

// Brings the list up to date after a decision, and leaves the user where they are in it.
export async function refresh() {
  const isInUse = finder.contains(document.activeElement) && document.activeElement.matches("input, button:not(.hit)");
  if (!drawAgain || drawnAfter === page.decisions() || isInUse) return;
  drawnAfter = page.decisions();
  const [scrolled, wasOnHit] = [finder.scrollTop, hits().includes(document.activeElement)];
  await drawAgain();
  finder.hidden = !drawAgain; // it may have been closed meanwhile
  hits()[visited]?.classList.add("visited");
  if (wasOnHit) (hits()[visited] ?? finder).focus();
  finder.scrollTop = scrolled;
}

async function visit(spot) {
  if (spot) finder.focus();
  await page.jumpTo(spot);
}

// Makes a hit the one from which the arrows go on.
function markVisited(node) {
  finder.querySelector(".visited")?.classList.remove("visited");
  node.classList.add("visited");
  visited = hits().indexOf(node);
}

// Moves among the hits, if the focus is in the list. Returns whether it has used the key.
export function key(event) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!finder.contains(event.target) || !hits().length) return false;
  if (!step) return event.key.startsWith("Page"); // the browser scrolls the list
  event.preventDefault();
  const next = hits()[Math.max(visited + step, 0)];
  if (next) next.focus();
  else finder.querySelector(".more:not([hidden])")?.click();
  return true;
}

for (const kind of ["focusin", "click"]) finder.addEventListener(kind, (event) => event.target.closest(".hit") && markVisited(event.target.closest(".hit")));

// `which` has a `row`, or the request of a `search`.
export async function copy(title, which) {
  const done = await examples.copy(title, (request) => page.post("examples", { ...request, ...which }));
  if (done) page.say(done);
}

export async function texts() {
  const sentence = (text, called) =>
    inTurn(async () => {
      const { spot } = await page.ask("sentence", { text, called });
      if (spot) await visit(spot);
    });
  const name = set(element("input", ""), { id: "sentence-name", ariaLabel: "Number or name of a sentence in this text" });
  const form = element("form", "buttons", "Sentence", name, element("button", "", "Go"));
  form.onsubmit = (event) => {
    event.preventDefault();
    if (name.value.trim()) sentence(page.row()?.text ?? 0, name.value);
  };
  const entry = (text) => {
    const node = button(element("b", "", text.title), () => sentence(text.first, ""), "hit");
    node.append(element("span", "quiet", `${count(text.sentences, "sentence")}, ${count(text.words, "word")}, ${text.waiting.toLocaleString("en")} to review`));
    return element("li", "", node);
  };
  await open(async () => {
    const { texts: found = [] } = await page.ask("texts");
    show("Texts", form, element("ul", "", ...found.map(entry)));
  });
  name.focus();
}

// In a concordance, people's uses come first, and a heading sets apart those of each other status.
function entries(found, from) {
  return found.slice(from).flatMap((item, at) => {
    const isFirst = item.status in HEADINGS && item.status !== found[from + at - 1]?.status;
    const heading = isFirst && element("li", "status", HEADINGS[item.status]);
    return [heading, hit(item, (spot) => inTurn(() => visit(spot)))].filter(Boolean);
  });
}

function summary({ statuses, total, field }, isNarrowed) {
  if (!statuses) return `Found in ${count(total, "sentence")}.`;
  const others = Object.entries(statuses).filter(([status, uses]) => status !== "human" && uses);
  const apart = others.map(([status, uses]) => ` ${HEADINGS[status]}: ${uses.toLocaleString("en")}.`);
  const done = field === "gloss" ? "used this gloss" : `glossed this ${field}${isNarrowed ? " so" : ""}`;
  const yours = statuses.human ? `You have ${done} ${times(statuses.human)}.` : `You have never ${done}.`;
  return yours + apart.join("");
}

// The buttons that narrow a concordance to one of people's analyses, or lead to the same text as another whole.
function choices(request, { analyses = [], wholes = {}, field }) {
  const whole = { text: request.text, row: request.row, single: true };
  const narrowing = analyses.map(({ morphs, gloss, uses }) => {
    const isChosen = request.gloss === gloss && request.morphs === morphs;
    const narrowed = isChosen ? { ...whole, field } : { ...whole, field, morphs, gloss };
    const node = button(element("bdi", "", morphs), () => inTurn(() => search(narrowed)), isChosen ? "analysis main" : "analysis");
    node.append(" ", element("bdi", "", gloss), ` ${uses}×`);
    return node;
  });
  const others = Object.entries(wholes).map(([other, uses]) =>
    button(`As a whole ${other}: ${count(uses, "use")}`, () => inTurn(() => search({ ...whole, field: other })), "link"),
  );
  return [narrowing.length && buttons(...narrowing), others.length && buttons(...others)];
}

// `request` has a `text` and a `field`, perhaps a `row` whose language is meant, and an analysis to keep to.
export function search(request) {
  let found = [];
  const ask = (start) => page.ask("search", { ...request, start });
  return open(async () => {
    const answer = await ask(0);
    const wanted = Math.min(found.length, answer.total);
    found = answer.hits;
    while (found.length < wanted) {
      const { hits: next } = await ask(found.length);
      if (!next.length) break;
      found.push(...next);
    }
    const list = element("ul", "", ...entries(found, 0));
    const showMore = async () => {
      const from = found.length;
      found.push(...(await ask(from)).hits);
      list.append(...entries(found, from));
      more.hidden = found.length >= answer.total;
      hits()[from]?.focus();
    };
    const more = set(button("Show more", () => inTurn(showMore), "more"), { hidden: found.length >= answer.total });
    const title = answer.statuses ? ["Concordance of ", element("bdi", "", request.text)] : ["“", element("bdi", "", request.text), "”"];
    const copyAll = answer.total && buttons(button("Copy as examples…", () => copy("Copy all these hits as examples", { search: request })));
    show(element("span", "", ...title), element("p", "quiet summary", summary(answer, "gloss" in request)), ...choices(request, answer), copyAll, list, more);
  });
}

$("search").onsubmit = (event) => {
  event.preventDefault();
  const [text, field] = [$("query").value.trim(), $("field").value];
  if (text) inTurn(() => search({ text, field }).then(() => (hits()[0] ?? $("query")).focus()));
};

// Gives the spots that the user has left ticked, or null.
export function preview(form, { hits: places, more, lines }) {
  return question(`Give “${lines}” to other places of ${form}?`, (answer) => {
    const boxes = places.map((item) => set(element("input", ""), { type: "checkbox", checked: item.chosen }));
    const items = places.map((item, at) => element("li", "", element("label", "hit", boxes[at], ...inContext(item))));
    const ticked = () => places.filter((item, at) => boxes[at].checked).map((item) => item.spot);
    const apply = button("", () => answer(ticked()), "main");
    const list = element("ul", "list", ...items);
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
