// The project screen: what was understood, and what can be done next.
import { choose } from "./chooser.js";
import { $, button, buttons, confirmed, count, element, fill, scrolling, set } from "./dom.js";
import * as igt from "./draw.js";

const FORMATS = { eaf: "ELAN", flextext: "FLExText", fwdata: "FLEx project", toolbox: "Toolbox", backslash: "backslash text", plain: "plain text" };
const EXPORTS = {
  eaf: "ELAN (.eaf)", flextext: "FLExText", "flex-import": "New FLEx text", toolbox: "Toolbox", xlsx: "Excel (.xlsx)", csv: "CSV",
  html: "Web page", latex: "LaTeX", cldf: "CLDF", json: "JSON (keeps everything)",
};
const ROLES = { text: "transcription", spelling: "second spelling", word: "words", morph: "morphemes", gloss: "glosses", "word-gloss": "word glosses", citation: "citation forms", homograph: "homograph numbers", type: "morph types" };
const TYPED = { "gloss-lang": "Language of the glosses (such as en)", language: "Language of the texts (its code)", encoding: "Code page of old files (such as cp1252)" };

const unfolded = new Set(); // so that a change of roles leaves the user where they were
let act;

export function draw(state, perform) {
  act = perform;
  const { files, notes, names } = state.project;
  const total = (key) => (files ?? []).reduce((sum, file) => sum + file[key], 0);
  const totals = Object.fromEntries(["words", "glossed", "suggested", "doubtful"].map((key) => [key, total(key)]));
  fill(
    $("project"),
    element("h2", "", names.map((item) => item.name).join(", ")),
    files && set(element("p", "", `${count(files.length, "file")}, ${amounts(totals)}.`), { id: "totals" }),
    ...notes.slice(0, 20).map((note) => element("p", "warning", note)),
    notes.length > 20 && element("p", "warning", `… and ${notes.length - 20} more.`),
    ...state.reviewed.map((line) => element("p", "quiet", line)),
    files?.length ? steps(files, totals) : buttons(button("Read it again", () => act("run", { name: "check" })), button("Open something else", () => $("to-start").click(), "main")),
    files?.length && element("h2", "", "What was understood"),
    ...(files ?? []).map((file, index) => fileView(file, state.project, index === 0 && files.length < 6)),
    element("h2", "", "What it learns from"),
    element("div", "cards", sources(state.project, "train"), sources(state.project, "lexicon"), settings(state.project)),
    element("p", "quiet", `Your choices here are kept in ${state.project.settingsPath}`),
  );
}

function amounts({ words, glossed, suggested, doubtful }) {
  const parts = [`${glossed.toLocaleString("en")} glossed by you`, `${(suggested + doubtful).toLocaleString("en")} suggested`];
  return `${count(words, "word")}: ${parts.join(", ")}, ${Math.max(words - glossed - suggested - doubtful, 0).toLocaleString("en")} still open`;
}

const card = (title, text, ...rest) => element("div", "card", element("h3", "", title), element("p", "", text), ...rest);
const run = (label, name, className = "", enabled = true) => set(button(label, () => act("run", { name }), className), { disabled: !enabled });

function copyButtons(file, className) {
  const label = file.fill === "backup" ? "Write a backup with guesses" : file.copy ? "Gloss another copy" : "Gloss a copy";
  const goOn = file.copy && button(`Go on with ${file.copy.name}`, () => act("open", { ids: [file.copy.id] }), className);
  return buttons(goOn, button(label, () => act("run", { name: "copy", id: file.id }), goOn ? "" : className));
}

function asking(label, name, text, enabled) {
  return set(button(`${label}…`, async () => (await confirmed(`${label}?`, text, label)) && act("run", { name })), { disabled: !enabled });
}

function steps(files, { suggested }) {
  const inPlace = files.some((file) => file.fill === "in place");
  const only = !inPlace && files.length === 1 && files[0].fill && files[0];
  const format = set(element("select", "", ...Object.entries(EXPORTS).map(([value, name]) => set(element("option", "", name), { value }))), { ariaLabel: "Format" });
  const filling = only
    ? [only.fill === "backup" ? "Makes a new backup in which FLEx shows the suggestions as its own guesses. Yours stays as it is." : "Makes a copy in ELAN's format, with suggestions, which you can then review.", copyButtons(only, "main")]
    : inPlace
      ? ["Writes a suggestion under each open word, flagged for review. A backup is made, and they can be taken out again.", buttons(run("Fill in suggestions", "fill", suggested ? "" : "main"), suggested && run("Renew them", "refresh"))]
      : ["These files are never written to. Open one below to make a copy with suggestions."];
  return element(
    "div",
    "cards",
    card("1. Try it", "Glosses some of your own words anew, and tells you how many come out right. Changes nothing.", buttons(run("How good will it be?", "evaluate"))),
    card("2. Fill", ...filling),
    inPlace && card("3. Review", "Go through the words here, and accept or correct each one. You need not fill first.", buttons(run("Review", "review", suggested ? "main" : ""))),
    (inPlace || only?.fill === "backup") &&
      card(
        "All suggestions at once",
        "What you have confirmed or corrected always stays.",
        buttons(
          inPlace && asking("Accept the sure ones", "accept", "Every suggestion that is not flagged unsure becomes your own work, unseen. Some will be wrong. A backup is made.", suggested),
          asking("Take suggestions out", "reject", "Every suggestion that you have not confirmed or edited is removed. A backup is made.", suggested || !inPlace),
          asking("Undo the last change", "undo", "The last filling, accepting, taking out or review is taken back. Words that have been changed since stay. A backup is made.", true),
        ),
      ),
    card("Export", "Writes copies in another format into your Documents folder.", buttons(format, button("Export", () => act("run", { name: "export", to: format.value })))),
  );
}

// The content is built when it is first opened, since a project can have thousands of files.
function folding(key, className, summary, build, atFirst = false) {
  const node = element("details", className, element("summary", "", ...summary));
  const unfold = () => node.children.length === 1 && node.append(...build().filter(Boolean));
  node.ontoggle = () => (node.open ? unfolded.add(key) && unfold() : unfolded.delete(key));
  node.open = atFirst || unfolded.has(key);
  if (node.open) unfold();
  return node;
}

function fileView(file, project, isOpen) {
  const problems = file.problems.length + file.moreProblems;
  const summary = [element("b", "", file.name), ` · ${FORMATS[file.format] ?? file.format} · ${amounts(file)} `, problems && element("span", "warning", `· ${count(problems, "thing")} to look at`)];
  const languages = [file.language && `Language: ${file.language}.`, file.gloss_language && `Glosses: ${file.gloss_language}.`].filter(Boolean).join(" ");
  const build = () => [
    file.sample && igt.words(file.sample.words),
    file.sample?.translation && igt.translation(file.sample.translation),
    element("p", "quiet", `${count(file.sentences, "sentence")}. ${languages}`),
    problems && folding(`problems ${file.path}`, "", [`${count(problems, "thing")} to look at`], () => file.problems.map((text) => element("p", "warning", text)), problems < 4),
    file.tiers.length && folding(`tiers ${file.path}`, "", ["What each tier holds"], () => [tiers(file, project)]),
    ["backup", "copy"].includes(file.fill) && project.files.length > 1 && copyButtons(file, ""),
  ];
  return folding(file.path, "file", summary, build, isOpen);
}

function tiers(file, project) {
  const rows = file.tiers.map((tier) => {
    const told = (project.settings.tier ?? []).find((rule) => rule.slice(rule.indexOf("=") + 1) === tier.name);
    const found = told ? "let igtassist decide" : `${ROLES[tier.role] ?? (tier.role || "not used")} (as found)`;
    const options = [["", found], ...project.roles.map((role) => [role, ROLES[role] ?? role])];
    const select = element("select", "", ...options.map(([value, name]) => set(element("option", "", name), { value })));
    set(select, { ariaLabel: `Role of ${tier.name}`, value: told?.split("=")[0] ?? "" });
    select.onchange = () => act("setting", { key: "tier", value: select.value ? `${select.value}=${tier.name}` : told, remove: !select.value });
    return element("tr", "", element("td", "", tier.name), element("td", "", select), element("td", "quiet", tier.sample.join(" | ") || "(empty)"));
  });
  return scrolling(element("table", "", element("tr", "", ...["Tier", "Role", "It begins"].map((name) => element("th", "", name))), ...rows));
}

const stored = (project, key) =>
  element("ul", "", ...(project.settings[key] ?? []).map((value) => element("li", "", `${value} `, button("Remove", () => act("setting", { key, value, remove: true }), "link"))));

function sources(project, key) {
  const [title, text, label, kind] =
    key === "train"
      ? ["More glossed texts", "It learns from all glossed words in this project. Texts that you add here are only read.", "Add glossed texts", "texts"]
      : ["Dictionaries", "One that lies in the project's folder is used by itself: LIFT, Toolbox, ELAN, CLDF, a spreadsheet or a FLEx backup.", "Add a dictionary", "dictionary"];
  async function add() {
    const id = await choose(label, kind);
    if (id) act("setting", { key, id });
  }
  const read = key === "lexicon" ? project.dictionaries.map(dictionaryView) : [];
  return card(title, text, ...read, stored(project, key), buttons(button(`${label}…`, add)));
}

function dictionaryView({ name, entries, sample, problems }) {
  const summary = element("p", "", element("b", "", name), `: ${entries}. One of them: ${sample}`);
  return element("div", "dictionary", summary, ...problems.map((text) => element("p", "warning", text)));
}

function settings(project) {
  const inputs = Object.entries(TYPED).map(([key, name]) => {
    const input = set(element("input", ""), { value: project.settings[key] ?? "", size: 10 });
    if (key === "encoding") input.setAttribute("list", "encodings");
    input.onchange = () => act("setting", { key, value: input.value });
    return element("label", "", name, element("div", "", input));
  });
  return card("Settings", "Leave these empty unless a message asks for one.", ...inputs, stored(project, "tier"));
}
