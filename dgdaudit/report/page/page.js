"use strict";
const { rows, groups } = JSON.parse(document.getElementById("data").textContent);
const filters = document.getElementById("filters");
const body = document.querySelector("#matrix tbody");
const EXAMPLES = 12;
const NAMES = 5;

// Strings become text nodes, so nothing from a manifest is ever parsed as markup.
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children.flat().filter(Boolean));
  return made;
}

function some(names) {
  const left = names.length - NAMES;
  return names.slice(0, NAMES).join(", ") + (left > 0 ? ` and ${left.toLocaleString("en")} more` : "");
}

function words(side) {
  const spread = side.length > 70 && /^[[{]/.test(side) ? JSON.stringify(JSON.parse(side), null, 2) : side;
  return spread.split(/(\s+)/);
}

function difference(path, oldSide, newSide) {
  const title = path && element("code", "", path);
  if (oldSide === undefined) return title && element("div", "difference", title);
  const [before, after] = [words(oldSide), words(newSide)];
  const shorter = Math.min(before.length, after.length);
  let start = 0;
  let end = 0;
  while (start < shorter && before[start] === after[start]) start++;
  while (start + end < shorter && before.at(-1 - end) === after.at(-1 - end)) end++;
  const middle = (parts) => parts.slice(start, parts.length - end);
  // Between the shared ends, mark the words that one side alone has; if there are none, only their order changed.
  const [had, has] = [new Set(middle(before)), new Set(middle(after))];
  const alone = (word) => !(had.has(word) && has.has(word));
  const marked = [...had, ...has].some(alone) ? alone : () => true;
  const side = (parts, className, mark) =>
    element("pre", className,
      parts.slice(0, start).join(""),
      middle(parts).map((word) => (marked(word) ? element(mark, "", word) : word)),
      parts.slice(parts.length - end).join(""));
  return element("div", "difference", title, side(before, "old", "del"), side(after, "new", "ins"));
}

function fact(name, ...children) {
  return element("p", "", element("b", "", `${name}: `), ...children);
}

function cause(change) {
  const link = change.link && Object.assign(element("a", "", `PR ${change.link.split("/").pop()}`), { href: change.link });
  return fact("Cause", `${change.summary} `, link);
}

// A group's findings in the DGDs that `wanted` accepts; `name` says how a place is written.
function explain(group, wanted, name) {
  const variants = group.variants
    .map((variant) => ({ ...variant, places: variant.places.filter(([row]) => row === null || wanted(row)) }))
    .filter((variant) => variant.places.length);
  // One of each kind before a second of any: the first few then show all that happens.
  const seen = new Map();
  for (const variant of variants) {
    const kind = `${variant.rule} ${variant.path}`;
    variant.repeats = seen.get(kind) ?? 0;
    seen.set(kind, variant.repeats + 1);
  }
  variants.sort((one, other) => one.repeats - other.repeats);
  const draw = (variant, index) => {
    const places = variant.places.map(name).filter(Boolean);
    return element("div", "",
      variant.message !== variants[index - 1]?.message &&
        element("p", "message", `${variant.message} `, element("code", "quiet", variant.rule)),
      difference(variant.path, ...(variant.sides ?? [])),
      places.length > 0 && element("p", "quiet", `in ${some(places)}`));
  };
  const more = variants.length > EXAMPLES && element("button", "", `Show ${variants.length - EXAMPLES} more`);
  if (more) more.onclick = () => more.replaceWith(...variants.map(draw).slice(EXAMPLES));
  return element("div", "",
    group.waived !== null && fact("Waived", group.waived),
    group.changes.map(cause),
    variants.slice(0, EXAMPLES).map(draw),
    more,
    group.affected.length > 0 && fact("DGDs", group.affected.join(", ")),
    group.remedies.slice(0, NAMES).map((remedy) => fact("Remedy", remedy)));
}

function badge(group) {
  return element("span", `badge ${group.verdict}`, group.label);
}

function fillGroup(group) {
  const named = ([row, place]) => (row === null ? place : rows[row].label + (place ? ` [${place}]` : ""));
  group.node.lastChild.replaceWith(
    group.node.open ? explain(group, (row) => !rows[row].node.hidden, named) : element("div"));
}

function toggleRow(row) {
  row.button.setAttribute("aria-expanded", !row.details);
  if (row.details) {
    row.details.remove();
    row.details = null;
    return;
  }
  const cell = element("td", "",
    row.notes.map((note) => element("p", "quiet", note)),
    row.groups.length === 0 && element("p", "", "No findings."),
    row.groups.flatMap((group) => [
      element("h3", "", badge(group), ` ${group.title} `, element("small", "", group.step)),
      explain(group, (number) => rows[number] === row, ([, place]) => place),
    ]),
    row.differences.length > 0 && element("h3", "", "What differs in the hash input"),
    row.differences.map((found) => difference(...found)),
    row.inputs.flatMap(([title, text]) => [element("p", "", title), element("pre", "", text)]));
  cell.colSpan = row.node.cells.length;
  row.details = element("tr", "details", cell);
  row.node.after(row.details);
}

// The matrix is one stop for Tab, not a thousand.
function makeCurrent(row) {
  for (const button of body.querySelectorAll('th > [tabindex="0"]')) button.tabIndex = -1;
  if (row) row.button.tabIndex = 0;
}

function applyFilters() {
  const chosen = new FormData(filters);
  const verdicts = chosen.getAll("verdict");
  const [namespace, change, text] = ["namespace", "change", "text"].map((name) => chosen.get(name));
  const hasChange = (group) => !change || group.changes.some(({ name }) => name === change);
  for (const row of rows) {
    row.node.hidden = !(
      verdicts.includes(row.verdict) &&
      (!namespace || row.namespace === namespace) &&
      (!change || row.groups.some(hasChange)) &&
      row.label.toLowerCase().includes(text.trim().toLowerCase()));
    if (row.details) row.details.hidden = row.node.hidden;
  }
  for (const group of groups) {
    group.node.hidden = !hasChange(group) || (group.rows.length > 0 && group.rows.every((row) => rows[row].node.hidden));
    fillGroup(group);
  }
  const shown = rows.filter((row) => !row.node.hidden);
  makeCurrent(shown[0]);
  document.getElementById("shown").value = `${shown.length.toLocaleString("en")} of ${rows.length.toLocaleString("en")} DGDs`;
}

function moveFrom(row, event) {
  const shown = rows.filter(({ node }) => !node.hidden);
  const at = shown.indexOf(row);
  const to = { ArrowDown: at + 1, ArrowUp: at - 1, PageDown: at + 20, PageUp: at - 20, Home: 0, End: shown.length }[event.key];
  if (event.key === "Escape" && row.details) toggleRow(row);
  if (to === undefined) return;
  event.preventDefault();
  shown[Math.max(0, Math.min(to, shown.length - 1))].button.focus();
}

function offer(name, values) {
  filters.elements[name].append(...[...new Set(values)].sort().map((value) => new Option(value, value)));
}

[...body.rows].forEach((node, number) => {
  const row = Object.assign(rows[number], { node, button: node.querySelector("button"), groups: [] });
  row.button.onclick = () => toggleRow(row);
  row.button.onfocus = () => makeCurrent(row);
  row.button.onkeydown = (event) => moveFrom(row, event);
});
for (const group of groups) {
  for (const row of group.rows) rows[row].groups.push(group);
  group.node = element("details", "group",
    element("summary", "", badge(group), element("b", "", group.title), " ", element("span", "quiet", group.scope)),
    element("div"));
  group.node.open = groups.length === 1;
  group.node.ontoggle = () => fillGroup(group);
}
document.getElementById("groups").append(...groups.map(({ node }) => node));
document.getElementById("causes").hidden = groups.length === 0;
offer("namespace", rows.map(({ namespace }) => namespace));
offer("change", groups.flatMap(({ changes }) => changes.map(({ name }) => name)));
filters.elements.text.oninput = applyFilters;
filters.onchange = (event) => event.target !== filters.elements.text && applyFilters();
filters.onsubmit = (event) => event.preventDefault();
document.onkeydown = (event) => {
  if (event.key !== "/" || event.target === filters.elements.text) return;
  event.preventDefault();
  filters.elements.text.focus();
};
applyFilters();
