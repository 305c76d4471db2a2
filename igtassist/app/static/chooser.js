// Picking a folder or a file on this computer.
import { button, buttons, element, fill, question, set } from "./dom.js";
import { NOT_ANSWERING, post } from "./server.js";

let last = null; // the folder that was shown last

// `kind` says which files are listed: texts, glossed, dictionary, or folder for none. Gives the id of the choice, or null.
export function choose(title, kind) {
  return question(title, (answer) => {
    const [body, trouble] = [set(element("div", ""), { id: "chooser" }), element("p", "warning")];
    const entry = (className, item, onclick) => element("li", "", button(item.name, onclick, className));

    async function visit(id) {
      const found = await post("browse", { id, kind }).catch(() => ({ error: { text: NOT_ANSWERING } }));
      trouble.textContent = found.error ? [found.error.file?.path, found.error.text].filter(Boolean).join(": ") : "";
      if (found.error && body.firstChild) return;
      // The folder that was shown last may be gone.
      if (found.error) return id ? visit(null) : fill(body, buttons(button("Cancel", () => answer(null))));
      last = found.folder.id;
      const entries = [...found.folders.map((f) => entry("hit folder", f, () => visit(f.id))), ...found.files.map((f) => entry("hit", f, () => answer(f.id)))];
      fill(
        body,
        buttons(found.parent && button("↑ Up", () => visit(found.parent.id)), ...found.places.map((place) => button(place.name, () => visit(place.id)))),
        element("p", "quiet", found.folder.path),
        element("ul", "list", ...entries, !entries.length && element("li", "hit quiet", "There is nothing here that igtassist reads.")),
        found.leftOut && element("p", "quiet", `${found.leftOut} more are not listed.`),
        buttons(["texts", "folder"].includes(kind) && button(`Use the whole folder “${found.folder.name}”`, () => answer(last), "main"), button("Cancel", () => answer(null))),
      );
      body.querySelector("button")?.focus();
    }

    visit(last);
    return [trouble, body];
  });
}
