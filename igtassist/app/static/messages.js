// Messages with their buttons, and what a piece of work has come to for each file.
import { ACTIONS, open } from "./actions.js";
import { button, buttons, count, element, folding, scrolling, set } from "./dom.js";
import { post } from "./server.js";

const LISTED = 20; // problems that stand open; the others are folded away
const ROWS = 50; // of a table of files that are drawn at a time

const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);
const fileName = (file) => set(element("b", "", element("bdi", "", file.name)), { title: file.path });

// Without its file's name, for where that stands already.
export function remark(told, className = "", file = told.file) {
  const remedies = told.buttons.map(({ label, does, value }) => button(label, () => ACTIONS[does](value, file)));
  return element("div", "message", element("p", className, told.text), remedies.length && buttons(...remedies));
}

export function message(told, className = "") {
  const node = remark(told, className);
  if (told.file) node.firstChild.prepend(fileName(told.file), ": ");
  return node;
}

function otherFiles(key, { others, otherCount }) {
  const list = () => [...others.map((told) => message(told, "quiet")), otherCount > others.length && element("p", "quiet", `… and ${otherCount - others.length} more.`)];
  return otherCount && folding(key, "others", [`${count(otherCount, "other file")} passed over`], list);
}

// What reading a project has found to be wrong with whole files.
export function problems(outcome) {
  const all = [...outcome.failed.map((told) => [told, "warning"]), ...[...outcome.skipped, ...outcome.notes].map((told) => [told, "notice"])];
  const draw = (some) => some.map(([told, className]) => message(told, className));
  const rest = all.length > LISTED && folding("more problems", "", [`${all.length - LISTED} more`], () => draw(all.slice(LISTED)));
  return [...draw(all.slice(0, LISTED)), rest, otherFiles("other files", outcome)];
}

function table(headings, rows) {
  const top = element("tr", "", ...headings.map((heading) => set(element("th", "", heading), { scope: "col" })));
  return element("table", "results", top, ...rows);
}

const figures = ({ headings, rows }) => scrolling(table(headings, rows.map((cells) => element("tr", "", ...cells.map((cell) => element("td", "", cell))))));
const row = (file, ...content) => element("tr", "", set(element("th", "", fileName(file)), { scope: "row" }), element("td", "", ...content));

function doneRow({ file, done, remarks, made }) {
  const paths = made.map(({ label, name, path }) => set(element("p", "quiet", `${label}: ${name}`), { title: path }));
  return row(file, element("p", "", capitalised(done)), ...remarks.map((told) => remark(told, "quiet", file)), ...paths);
}

function problemRow(told, verdict, className) {
  const node = remark(told, className);
  node.firstChild.prepend(`${verdict}: `);
  return row(told.file, node);
}

// What went wrong comes first, since a table may have thousands of rows.
export function filesTable({ files, failed = [], skipped = [] }) {
  const waiting = [
    ...failed.map((told) => () => problemRow(told, "Failed", "warning")),
    ...skipped.map((told) => () => problemRow(told, "Skipped", "notice")),
    ...files.map((result) => () => doneRow(result)),
  ];
  if (!waiting.length) return null;
  const node = table(["File", "Result"], []);
  const more = button("", drawMore);
  function drawMore() {
    node.append(...waiting.splice(0, ROWS).map((draw) => draw()));
    set(more, { hidden: !waiting.length, textContent: `Show more (${count(waiting.length, "file")} left)` });
  }
  drawMore();
  return element("div", "files", node, more);
}

function cancellation({ files }) {
  const written = files.length ? `Only ${count(files.length, "file")} had been done, as listed here. The others are as they were.` : "None of your texts was changed.";
  return element("p", "notice", `Cancelled. ${written}`);
}

function madeButtons(made) {
  const opening = made.opens && button(made.name.endsWith(".eaf") ? "Open the copy" : "Open the new backup", () => open([made.id]), "main");
  return buttons(opening, button("Show the folder", () => post("show", { id: made.id })));
}

export function result(work) {
  if (!work.opening) return work.errors.map((told) => message(told, "warning")); // nothing was begun
  const parts = [
    work.cancelled && cancellation(work),
    ...work.errors.map((told) => message(told, "warning")),
    ...work.opening.map((told) => message(told)),
    ...work.tables.map(figures),
    filesTable(work),
    ...work.notes.map((told) => message(told, "notice")),
    otherFiles("other results", work),
    ...work.closing.map((told) => message(told)),
    work.made && madeButtons(work.made),
  ].filter(Boolean);
  return parts.length ? [work.title && element("h2", "", work.title), ...parts] : [];
}
