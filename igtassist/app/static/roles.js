// The table of a file's tiers, in which the user can give each a role.
import { setting } from "./actions.js";
import { element, scrolling, set } from "./dom.js";

const ROLES = {
  text: "transcription", spelling: "second spelling", word: "words", morph: "morphemes", gloss: "glosses", "word-gloss": "word glosses",
  citation: "citation forms", homograph: "homograph numbers", type: "morph types",
};
export const roleName = (role) => ROLES[role] ?? role;

// A closed list changes its value at each arrow key. What is picked so counts on Enter, or on leaving the list.
function whenChosen(select, chosen) {
  let [saved, byKey] = [select.value, false];
  function save() {
    if (select.value === saved) return;
    saved = select.value;
    chosen();
  }
  select.onpointerdown = () => (byKey = false);
  select.onkeydown = (event) => {
    byKey = event.key !== "Enter";
    if (event.key === "Escape") select.value = saved;
    if (event.key === "Enter") save();
  };
  select.onkeyup = () => (byKey = false);
  select.onchange = () => byKey || save();
  select.onblur = () => document.hasFocus() && save();
}

function roleList(file, tier, roles) {
  const found = tier.told ? "let igtassist decide" : `${roleName(tier.role) || "not used"} (as found)`;
  const options = [["", found], ...roles.map((role) => [role, roleName(role)])];
  const select = element("select", "", ...options.map(([value, name]) => set(element("option", "", name), { value })));
  set(select, { id: `role-${file.id}-${encodeURIComponent(tier.name)}`, ariaLabel: `Role of ${tier.name}`, value: tier.told });
  whenChosen(select, () => setting("tier", { value: `${select.value || tier.told}=${tier.name}`, remove: !select.value, id: file.id }));
  return select;
}

export function rolesTable(file, project) {
  const rows = file.tiers.map((tier) =>
    element("tr", "", element("td", "", tier.name), element("td", "", roleList(file, tier, project.roles)), element("td", "quiet", tier.sample.join(" | ") || "(empty)")),
  );
  const headings = element("tr", "", ...["Tier", "Role", "It begins"].map((name) => element("th", "", name)));
  const reach = project.files.length > 1 && element("p", "quiet", "A role holds for the tiers of that name in all of this project's files.");
  return [reach, scrolling(element("table", "", headings, ...rows))];
}
