// Building elements. The user's text only ever becomes text nodes.

export const $ = (id) => document.getElementById(id);
export const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

export function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children.filter(Boolean));
  return node;
}

export const set = (node, properties) => Object.assign(node, properties);
export const button = (label, onclick, className = "") => set(element("button", className, label), { type: "button", onclick });
export const buttons = (...children) => element("p", "buttons", ...children);
export const fill = (node, ...children) => node.replaceChildren(...children.filter(Boolean));

// A region that scrolls must be within reach of the keyboard.
export const scrolling = (child) => set(element("div", "scrolls", child), { tabIndex: 0 });

const unfolded = new Set(); // so that drawing a screen anew leaves the user where they were

// Its content is built when it is first opened, since a project can have thousands of files.
export function folding(key, className, summary, build, atFirst = false) {
  const node = element("details", className, element("summary", "", ...summary));
  node.unfold = () => {
    node.open = true;
    if (node.children.length === 1) node.append(...build().filter(Boolean));
  };
  node.ontoggle = () => (node.open ? unfolded.add(key) && node.unfold() : unfolded.delete(key));
  if (atFirst || unfolded.has(key)) node.unfold();
  return node;
}

// A form whose Enter does its work, and does not load the page again.
export function form(submit, ...children) {
  const node = element("form", "", ...children);
  node.onsubmit = (event) => {
    event.preventDefault();
    submit();
  };
  return node;
}

export const textField = (value = "", properties = {}) => set(element("input", ""), { value, dir: "auto", spellcheck: false, autocapitalize: "off", autocomplete: "off", ...properties });
export const labelled = (label, field) => element("label", "", label, element("div", "", field));

// `options` is an object or a Map, with a name for each value.
export function choice(options, value) {
  const pairs = options instanceof Map ? [...options] : Object.entries(options);
  return set(element("select", "", ...pairs.map(([key, name]) => set(element("option", "", name), { value: key }))), { value });
}

// Shows a dialog. `build` gets a function that closes it with an answer; Esc answers null.
export function question(title, build) {
  const dialog = $("question");
  return new Promise((resolve) => {
    const answer = (value) => {
      dialog.close();
      resolve(value);
    };
    dialog.oncancel = () => resolve(null);
    fill(dialog, set(element("h2", "", title), { id: "question-title" }), ...build(answer));
    dialog.showModal();
    (dialog.querySelector("[autofocus]") ?? dialog.querySelector(".main"))?.focus();
  });
}

export const confirmed = (title, text, label, more = null) =>
  question(title, (answer) => [element("p", "", text), more, buttons(button(label, () => answer(true), "main"), button("Cancel", () => answer(null)))]);
