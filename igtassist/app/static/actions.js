// What the buttons outside the review do. The buttons of a message name these actions.
import { choose } from "./chooser.js";
import { $, button, buttons, confirmed, count, element, form, question, set } from "./dom.js";
import { askPublishing } from "./examples.js";
import { post } from "./server.js";

const PLUGIN_FOLDERS = { elan: "Choose ELAN's folder “extensions”", flex: "Choose FlexTools' folder “Modules”" };

let act; // asks the server for something, and shows what comes of it
export const connect = (perform) => (act = perform);

export const run = (name, request = {}) => act("run", { name, ...request });
export const open = (ids) => act("open", { ids });
export const setting = (key, request) => act("setting", { key, ...request });
export const plugin = (program, request) => act("plugin", { program, ...request }, "start");

async function add(key, title, kind) {
  const id = await choose(title, kind);
  if (id) setting(key, { id });
}

async function reject() {
  const text = "Every suggestion that you have not confirmed or edited is removed. A backup is made.";
  if (await confirmed("Take suggestions out?", text, "Take suggestions out")) run("reject");
}

async function undo() {
  const { what, isOwnWork, files } = await post("undoable").catch(() => ({}));
  if (!what) return run("undo"); // which says that there is nothing to undo, or that igtassist is not answering
  const where = files.length > 3 ? count(files.length, "file") : files.join(", ");
  const loss = isOwnWork && element("p", "warning", "All that you confirmed, typed or rejected in it is removed from the files.");
  if (await confirmed(`Take back ${what} in ${where}?`, "Words that have been changed since stay as they are. A backup is made.", "Undo the last change", loss)) run("undo");
}

async function accept(hasFlexText) {
  const lift = set(element("input", ""), { type: "checkbox", checked: true });
  const offer = element("label", "", lift, " Also write a LIFT file of the morphemes that FLEx has no entry for. Without an entry, FLEx drops a morpheme's gloss.");
  const text = "Every suggestion that is not flagged unsure becomes your own work, unseen. Some will be wrong. A backup is made.";
  if (await confirmed("Accept the sure ones?", text, "Accept the sure ones", hasFlexText && offer)) run("accept", { lift: hasFlexText && lift.checked });
}

const merged = new Map(); // the glossed file that was last chosen for each ELAN file

async function merge(file) {
  const glossed = await choose(`Choose the glossed version of ${file.name}: a FLExText export, a FLEx backup or a Toolbox file`, "glossed");
  if (!glossed) return;
  merged.set(file.id, glossed);
  run("merge", { id: file.id, glossed });
}

async function mergeReplacing(file) {
  if (!merged.has(file.id)) return merge(file); // the page has been loaded again since
  const text = "The glossed text's analyses take the place of those under “Kept yours”, and its words that of yours where “Left out” says so. A backup is made.";
  if (await confirmed("Replace your analyses?", text, "Replace them")) run("merge", { id: file.id, glossed: merged.get(file.id), replace: true });
}

async function nameText(file) {
  const name = await question("Which marker or column holds the text?", (answer) => {
    const input = set(element("input", ""), { required: true });
    return [form(() => answer(input.value.trim()), element("label", "", "Its name ", input), buttons(element("button", "", "Read it so"), button("Cancel", () => answer(null))))];
  });
  if (name) setting("tier", { value: `text=${name}`, id: file?.id });
}

function goToField(field) {
  field.scrollIntoView({ block: "center" });
  field.focus();
}

// A file that could not be read has no table of tiers. The roles that were chosen are then among the settings.
function showRoles(file) {
  const files = [...document.querySelectorAll("#project .file")];
  const view = files.find((node) => node.dataset.id === file?.id);
  view?.unfold();
  const table = view?.querySelector(".tiers");
  table?.unfold();
  goToField(table?.querySelector("select") ?? $("setting-gloss-lang"));
}

async function installInFolder(program) {
  const id = await choose(PLUGIN_FOLDERS[program], "folder");
  if (id) plugin(program, { id });
}

// Each takes a button's value, and the file that it is about.
export const ACTIONS = {
  "add-texts": () => add("train", "Add glossed texts", "texts"),
  "add-dictionary": () => add("lexicon", "Add a dictionary", "dictionary"),
  "by-hand": () => run("by-hand"),
  review: () => run("review"),
  revise: () => act("run", { name: "revise" }, "revise"),
  refresh: () => run("refresh"),
  copy: (value, file) => run("copy", { id: file.id }),
  merge: (value, file) => merge(file),
  "merge-replacing": (value, file) => mergeReplacing(file),
  open: (value, file) => open([file.id]),
  export: (to) => run("export", { to }),
  publish: (project) => askPublishing(project).then((request) => request && run("publish", request)),
  accept,
  reject,
  undo,
  remove: (key, file) => setting(key, { value: file.path, remove: true }),
  role: (value, file) => setting("tier", { value, id: file?.id }),
  roles: (value, file) => showRoles(file),
  "name-text": (value, file) => nameText(file),
  setting: (key) => goToField($(`setting-${key}`)),
  "plugin-folder": installInFolder,
};
