// The start screen.
import { choose } from "./chooser.js";
import { $, button, buttons, element, fill } from "./dom.js";

const PLUGINS = [
  ["elan", "ELAN", "Adds igtassist to ELAN's Recognizers tab.", "Choose ELAN's folder “extensions”"],
  ["flex", "FlexTools", "Adds guesses to a live FLEx project. Experimental: opening a FLEx backup here is the safer way.", "Choose FlexTools' folder “Modules”"],
];

export function draw(state, act) {
  $("choose").onclick = async () => {
    const id = await choose("Open a folder or a file", "texts");
    if (id) act("open", { ids: [id] });
  };
  $("example").onclick = () => act("open", { example: true });
  const recent = state.recent.map((paths) => {
    const open = button(paths.map((path) => path.name).join(", "), () => act("open", { ids: paths.map((path) => path.id) }), "hit");
    open.append(element("span", "quiet", paths[0].path));
    return element("li", "", open);
  });
  fill($("recent"), ...(recent.length ? [element("h2", "", "Recent projects"), element("ul", "", ...recent)] : []));
  fill($("plugins"), ...PLUGINS.map((plugin) => pluginCard(act, ...plugin)));
  $("version").textContent = `igtassist ${state.version}`;
}

const folders = new Map(); // that the user has chosen for each plugin

function pluginCard(act, program, name, about, where) {
  const run = (remove) => act("plugin", { program, remove, id: folders.get(program) }, "start");
  async function inFolder() {
    const id = await choose(where, "folder");
    if (id) folders.set(program, id) && run(false);
  }
  const choices = buttons(button("Install", () => run(false)), button("Install in a folder…", inFolder), button("Remove", () => run(true)));
  return element("div", "card", element("h3", "", name), element("p", "", about), choices);
}
