// The start screen.
import { ACTIONS, open, plugin } from "./actions.js";
import { choose } from "./chooser.js";
import { $, button, buttons, element, fill } from "./dom.js";

const PLUGINS = [
  ["elan", "ELAN", "Adds igtassist to ELAN's Recognizers tab."],
  ["flex", "FlexTools", "Adds guesses to a live FLEx project. Experimental: opening a FLEx backup here is the safer way."],
];

export function draw(state, act) {
  $("choose").onclick = async () => {
    const id = await choose("Open a folder or a file", "texts");
    if (id) open([id]);
  };
  $("example").onclick = () => act("open", { example: true });
  const recent = state.recent.map((paths) => {
    const node = button(paths.map((path) => path.name).join(", "), () => open(paths.map((path) => path.id)), "hit");
    node.append(element("span", "quiet", paths[0].path));
    return element("li", "", node);
  });
  fill($("recent"), ...(recent.length ? [element("h2", "", "Recent projects"), element("ul", "", ...recent)] : []));
  fill($("plugins"), ...PLUGINS.map((about) => pluginCard(...about)));
  $("version").textContent = `igtassist ${state.version}`;
}

function pluginCard(program, name, about) {
  const choices = buttons(
    button("Install", () => plugin(program)),
    button("Install in a folder…", () => ACTIONS["plugin-folder"](program)),
    button("Remove", () => plugin(program, { remove: true })),
  );
  return element("div", "card", element("h3", "", name), element("p", "", about), choices);
}
