// The project screen: what was understood, and what can be done next.
import { ACTIONS, open, run, setting } from "./actions.js";
import { $, button, buttons, choice, count, element, fill, folding, set } from "./dom.js";
import * as igt from "./draw.js";
import { filesTable, problems, remark } from "./messages.js";
import { roleName, rolesTable } from "./roles.js";

const FORMATS = { eaf: "ELAN", flextext: "FLExText", fwdata: "FLEx project", toolbox: "Toolbox", backslash: "backslash text", plain: "plain text" };
const EXPORTS = {
  eaf: "ELAN (.eaf)", flextext: "FLExText", "flex-import": "New FLEx text", toolbox: "Toolbox", xlsx: "Excel (.xlsx)", csv: "CSV",
  docx: "Word (.docx)", html: "Web page", latex: "LaTeX (gb4e)", expex: "LaTeX (ExPex)", cldf: "CLDF", json: "JSON (keeps everything)",
};
const TYPED = { "gloss-lang": "Language of the glosses (such as en)", language: "Language of the texts (its code)", encoding: "Code page of old files (such as cp1252)" };

let exportFormat = "eaf"; // that was chosen last

export function draw(state) {
  const { project } = state;
  const { files, names } = project;
  const total = (key) => (files ?? []).reduce((sum, file) => sum + file[key], 0);
  const totals = Object.fromEntries(["words", "glossed", "suggested", "doubtful"].map((key) => [key, total(key)]));
  const focused = document.activeElement.id;
  fill(
    $("project"),
    element("h2", "", names.map((item) => item.name).join(", ")),
    files && set(element("p", "", `${count(files.length, "file")}, ${amounts(totals)}.`), { id: "totals" }),
    ...problems(project),
    filesTable(state.reviewed),
    files?.length ? steps(project, totals) : buttons(button("Read it again", () => run("check")), button("Open something else", () => $("to-start").click(), "main")),
    files?.length && element("h2", "", "What was understood"),
    ...(files ?? []).map((file, index) => fileView(file, project, index === 0 && files.length < 6)),
    element("h2", "", "What it learns from"),
    element("div", "cards", moreTexts(project), dictionaries(project), settings(project)),
    element("p", "quiet", whereKept(project)),
  );
  if (focused) $(focused)?.focus({ preventScroll: true });
}

function whereKept({ settingsPath, generalSettings }) {
  const own = `Your choices here hold for this project, and are kept in ${settingsPath}`;
  return generalSettings && generalSettings !== settingsPath ? `${own}. It also follows ${generalSettings}` : own;
}

function amounts({ words, glossed, suggested, doubtful }) {
  const parts = [`${glossed.toLocaleString("en")} glossed by you`, `${(suggested + doubtful).toLocaleString("en")} suggested`];
  return `${count(words, "word")}: ${parts.join(", ")}, ${Math.max(words - glossed - suggested - doubtful, 0).toLocaleString("en")} still open`;
}

const card = (title, text, ...rest) => element("div", "card", element("h3", "", title), element("p", "", text), ...rest);
const enabledIf = (condition, node) => set(node, { disabled: !condition });

function copyButtons(file, className) {
  const label = file.fill === "backup" ? "Write a backup with guesses" : file.copy ? "Gloss another copy" : "Gloss a copy";
  const goOn = file.copy && button(`Go on with ${file.copy.name}`, () => open([file.copy.id]), className);
  return buttons(goOn, button(label, () => ACTIONS.copy("", file), goOn ? "" : className));
}

function fillCard(files, suggested) {
  if (files.some((file) => file.fill === "in place")) {
    const choices = buttons(button("Fill in suggestions", () => run("fill"), suggested ? "" : "main"), suggested && button("Renew them", ACTIONS.refresh));
    return card("2. Fill", "Writes a suggestion under each open word, flagged for review. A backup is made, and they can be taken out again.", choices);
  }
  if (files.length > 1 || !files[0].fill) return card("2. Fill", "These files are never written to. Open one below to make a copy with suggestions.");
  const text =
    files[0].fill === "backup"
      ? "Makes a new backup in which FLEx shows the suggestions as its own guesses. Yours stays as it is."
      : "Makes a copy in ELAN's format, with suggestions, which you can then review.";
  return card("2. Fill", text, copyButtons(files[0], "main"));
}

function reviewCard(isInPlace, suggested) {
  const text = "Go through the words here, and accept or correct each one. You need not fill first.";
  const forBackup = "Accept or correct each word here. What you confirm goes into a new backup as your approved work. You need not fill first.";
  return card("3. Review", isInPlace ? text : forBackup, buttons(button("Review", ACTIONS.review, suggested ? "main" : "")));
}

function firstDayCard(files) {
  const text = "Nothing is glossed here yet. Gloss the first sentence yourself, and suggestions begin with the second. If you have glossed texts already, add them below, or open the folder that holds them all.";
  const copy = files.length === 1 && files[0].fill === "copy" && files[0].copy;
  const start = copy ? button(`Go on with ${copy.name}`, () => open([copy.id]), "main") : button("Start glossing", ACTIONS["by-hand"], "main");
  return card("The first day", text, buttons(start));
}

function allAtOnceCard(files) {
  const waiting = (some) => some.some((file) => file.suggested);
  const inPlace = files.filter((file) => file.fill === "in place");
  const hasFlexText = waiting(inPlace.filter((file) => file.format === "flextext"));
  const choices = buttons(
    inPlace.length && enabledIf(waiting(inPlace), button("Accept the sure ones…", () => ACTIONS.accept(hasFlexText))),
    enabledIf(waiting(files), button("Take suggestions out…", ACTIONS.reject)),
    button("Undo the last change…", ACTIONS.undo),
  );
  const first = waiting(files) ? "" : " They work on suggestions that are in your files, so fill those in first.";
  return card("All suggestions at once", `Accepting and taking out leave your own work as it is.${first}`, choices);
}

const isElan = (file) => file.format === "eaf" && file.fill === "in place";

function mergeCard(files) {
  const which = choice(new Map(files.map((file, at) => [at, file.name])), 0);
  set(which, { id: "merge-into", ariaLabel: "The ELAN file to merge into", hidden: files.length === 1 });
  const text = "If you have glossed an ELAN text elsewhere, this puts those analyses under its sentences. All else in it stays as it is.";
  return card("Back from FLEx or Toolbox", text, buttons(which, button("Merge analyses in…", () => ACTIONS.merge("", files[which.value]))));
}

function exportCard() {
  const format = element("select", "", ...Object.entries(EXPORTS).map(([value, name]) => set(element("option", "", name), { value })));
  set(format, { id: "export-format", ariaLabel: "Format", value: exportFormat, onchange: () => (exportFormat = format.value) });
  return card("Export", "Writes a copy of each file in another format into your Documents folder.", buttons(format, button("Export", () => ACTIONS.export(format.value))));
}

function steps(project, { words, glossed, suggested }) {
  const { files } = project;
  const has = (way) => files.some((file) => file.fill === way);
  const isFirstDay = words && !glossed && !project.learnedFrom.glossed && !project.settings.model && !has("backup");
  const cards = [
    isFirstDay ? firstDayCard(files) : card("1. Try it", "Glosses some of your own words anew, and tells you how many come out right. Changes nothing.", buttons(button("How good will it be?", () => run("evaluate")))),
    (!isFirstDay || project.dictionaries.length) && fillCard(files, suggested),
    !isFirstDay && files.some((file) => file.isReviewable) && reviewCard(has("in place"), suggested),
    (!isFirstDay || suggested) && (has("in place") || has("backup")) && allAtOnceCard(files),
    glossed && card("Revise", "List your labels, morphemes and words, replace one throughout, find inconsistencies, or let the dictionary grow.", buttons(button("Revise the corpus", ACTIONS.revise))),
    card("Publish", "Writes examples for Word or LaTeX, a website of your texts, or one dataset for an archive.", buttons(button("Publish…", () => ACTIONS.publish(project)))),
    files.some(isElan) && mergeCard(files.filter(isElan)),
  ];
  return element("div", "cards", ...cards, exportCard());
}

function fileView(file, project, isOpen) {
  const found = file.problems.length + file.moreProblems;
  const toLookAt = `${count(found, "thing")} to look at`;
  const summary = [element("b", "", file.name), ` · ${FORMATS[file.format] ?? file.format} · ${amounts(file)} `, found && element("span", "notice", `· ${toLookAt}`)];
  const languages = [file.language && `Language: ${file.language}.`, file.gloss_language && `Glosses: ${file.gloss_language}.`].filter(Boolean).join(" ");
  const listed = () => [...file.problems.map((told) => remark(told, "notice", file)), file.moreProblems && element("p", "quiet", `… and ${file.moreProblems} more.`)];
  const build = () => [
    file.sample && igt.words(file.sample.words),
    file.sample?.translation && igt.translation(file.sample.translation),
    element("p", "quiet", `${count(file.sentences, "sentence")}. ${languages}`),
    found && folding(`problems ${file.path}`, "", [toLookAt], listed, found < 4),
    file.tiers.length && folding(`tiers ${file.path}`, "tiers", ["What each tier holds"], () => rolesTable(file, project)),
    ["backup", "copy"].includes(file.fill) && project.files.length > 1 && copyButtons(file, ""),
    file.fill === "backup" && !file.isReviewable && buttons(button("Open it by itself, to review it", () => ACTIONS.open("", file))),
  ];
  const node = folding(file.path, "file", summary, build, isOpen);
  node.dataset.id = file.id;
  return node;
}

const removable = (key, value, label = value) => element("li", "", `${label} `, button("Remove", () => setting(key, { value, remove: true }), "link"));
const storedPaths = (project, key) => element("ul", "", ...(project.settings[key] ?? []).map((path) => removable(key, path)));

function moreTexts(project) {
  const { files, glossed } = project.learnedFrom;
  return card(
    "More glossed texts",
    "It learns from all glossed words in this project. Texts that you add here are only read.",
    storedPaths(project, "train"),
    files && element("p", "quiet", `${count(glossed, "glossed word")} in ${count(files, "file")}.`),
    buttons(button("Add glossed texts…", ACTIONS["add-texts"])),
  );
}

function dictionaries(project) {
  const views = project.dictionaries.map(({ name, entries, sample, problems: found }) =>
    element("div", "dictionary", element("p", "", element("b", "", name), `: ${entries}. One of them: ${sample}`), ...found.map((told) => remark(told, "notice"))),
  );
  const text = "One that lies in the project's folder is used by itself: LIFT, Toolbox, ELAN, CLDF, a spreadsheet or a FLEx backup.";
  return card("Dictionaries", text, ...views, storedPaths(project, "lexicon"), buttons(button("Add a dictionary…", ACTIONS["add-dictionary"])));
}

function settings(project) {
  const inputs = Object.entries(TYPED).map(([key, name]) => {
    const input = set(element("input", ""), { id: `setting-${key}`, value: project.settings[key] ?? "", size: 10 });
    if (key === "encoding") input.setAttribute("list", "encodings");
    input.onchange = () => setting(key, { value: input.value });
    return element("label", "", name, element("div", "", input));
  });
  const roles = (project.settings.tier ?? []).map(([role, name]) => removable("tier", `${role}=${name}`, `${name}: ${roleName(role)}`));
  const lines = project.settings.lines?.length && removable("lines", "", `Lines: ${project.settings.lines.map(roleName).join(", ")}`);
  return card("Settings", "Leave these empty unless a message asks for one.", ...inputs, element("ul", "", ...roles, lines));
}
