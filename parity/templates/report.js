// The address holds the whole view, as in #kind=silent&node=join&open=ID, so links, Back and reloads all work.
"use strict";
const NARROW = "(max-width: 64rem)"; // as in report.css
const ANY_NODE = "any node"; // as in overview.py
const COPIED_MILLISECONDS = 2000;

const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const form = document.getElementById("filters");
const search = form.elements.search;
const selects = all("select", form);
const listTitle = document.getElementById("list-title");
const absent = document.getElementById("absent");
const entries = all(".entry").map((element) => ({
  element,
  name: element.dataset.name,
  facets: JSON.parse(element.dataset.facets),
  text: all(".searched", element).map((part) => part.textContent.toLowerCase()).join("\n"),
}));

const currentView = () => new URLSearchParams(location.hash.slice(1));

// A bug of any node can show at the chosen one too. It is listed, and counted apart.
function matchesAsAnyNode(entry, view) {
  const ofAnyNode = new URLSearchParams(view);
  ofAnyNode.set("node", ANY_NODE);
  return Boolean(view.get("node")) && view.get("node") !== "program" && matches(entry, ofAnyNode);
}

function matches(entry, view) {
  const words = (view.get("search") ?? "").toLowerCase().split(/\s+/);
  const chosen = Object.keys(entry.facets).filter((name) => view.get(name));
  const isListed = chosen.every((name) => entry.facets[name].includes(view.get(name)));
  // An entry may fail at one of its node types on one side, and at another on another.
  const isInCell = !view.get("node") || !view.get("side") || entry.facets.at.includes(`${view.get("node")} ${view.get("side")}`);
  return isListed && isInCell && words.every((word) => entry.text.includes(word));
}

function showSide(element, wanted) {
  const views = all(".view", element);
  const shown = views.find((view) => view.dataset.side === wanted) ?? views[0];
  for (const view of views) view.hidden = view !== shown;
  for (const button of all(".sides button", element)) {
    button.setAttribute("aria-pressed", button.dataset.side === shown.dataset.side);
  }
}

// The side whose evidence an entry shows: the one chosen in it, or else the one that the list is filtered by.
const sideKey = (entry) => `side.${entry.name}`;

function showView() {
  const view = currentView();
  for (const field of [search, ...selects]) {
    const value = view.get(field.name) ?? "";
    if (field.value !== value) field.value = value;
  }
  for (const entry of entries) {
    entry.element.hidden = !matches(entry, view) && !matchesAsAnyNode(entry, view);
    entry.element.open = view.getAll("open").includes(entry.name);
    const side = view.get(sideKey(entry)) ?? view.get("side");
    showSide(entry.element, side);
    const link = new URLSearchParams({ open: entry.name, ...(side && { [sideKey(entry)]: side }) });
    entry.element.querySelector(".permalink").setAttribute("href", `#${link}`);
  }
  absent.textContent = view.getAll("open").map((name) => whyNotShown(name, view)).join(" ").trim();
  absent.hidden = !absent.textContent;
  const count = entries.filter((entry) => matches(entry, view)).length;
  const further = entries.filter((entry) => !entry.element.hidden).length - count;
  document.getElementById("shown").textContent = `${count} of ${entries.length}${further ? `, and ${further} of any node` : ""}`;
  document.getElementById("nothing").hidden = count + further > 0;
}

// Empty if the page shows what a link to this entry asks for.
function whyNotShown(name, view) {
  const entry = entries.find((entry) => entry.name === name);
  if (!entry) return `This page has no ${absent.dataset.noun} called ${name}.`;
  if (entry.element.hidden) return `The filters hide ${name}. Clear them to see it.`;
  const side = view.get(sideKey(entry));
  const hasSide = !side || all(".view", entry.element).some((view) => view.dataset.side === side);
  return hasSide ? "" : `${name} has no evidence on the side ${side}.`;
}

// `isStep` makes it a place that Back returns from.
function changeView(change, isStep) {
  const view = currentView();
  change(view);
  history[isStep ? "pushState" : "replaceState"](null, "", `#${view}`);
  showView();
}

function setFilter(field, isStep) {
  changeView((view) => {
    if (field.value) view.set(field.name, field.value);
    else view.delete(field.name);
    for (const entry of entries) if (!matches(entry, view)) view.delete("open", entry.name);
    if (field.name === "side") entries.forEach((entry) => view.delete(sideKey(entry)));
  }, isStep);
}

function setOpen(entry) {
  if (entry.element.open === currentView().getAll("open").includes(entry.name)) return;
  changeView((view) => {
    if (entry.element.open) view.append("open", entry.name);
    else view.delete("open", entry.name);
  }, false);
}

function goToOpenEntry() {
  const name = currentView().getAll("open").at(-1);
  const entry = entries.find((entry) => entry.name === name && !entry.element.hidden);
  const target = entry?.element.querySelector("summary") ?? (absent.hidden ? null : absent);
  (entry?.element ?? target)?.scrollIntoView();
  target?.focus({ preventScroll: true });
  return Boolean(target);
}

function followLink(event) {
  const link = event.target.closest("a[href^='#']");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  history.pushState(null, "", link.hash);
  showView();
  if (goToOpenEntry()) return;
  const top = listTitle.getBoundingClientRect().top;
  if (top < 0 || top > innerHeight / 2) listTitle.scrollIntoView();
  listTitle.focus({ preventScroll: true });
}

async function copyCommand(button) {
  const command = button.previousElementSibling;
  try {
    await navigator.clipboard.writeText(command.textContent);
    button.textContent = "Copied";
  } catch {
    // A page that is served without HTTPS has no clipboard.
    getSelection().selectAllChildren(command);
    button.textContent = "Selected";
  }
  setTimeout(() => (button.textContent = "Copy"), COPIED_MILLISECONDS);
}

// The whole table is one stop for Tab, and the arrow keys move between its links.
function moveByArrows(table) {
  const links = all("a", table);
  const cell = (link) => link.closest("td, th");
  const column = (link) => links.filter((other) => cell(other).cellIndex === cell(link).cellIndex);
  const beside = (line, link, step) => line[line.indexOf(link) + step];
  const moves = {
    ArrowLeft: (link) => beside(links, link, -1),
    ArrowRight: (link) => beside(links, link, 1),
    ArrowUp: (link) => beside(column(link), link, -1),
    ArrowDown: (link) => beside(column(link), link, 1),
  };
  const makeStop = (stop) => links.forEach((link) => (link.tabIndex = link === stop ? 0 : -1));
  makeStop(links[0]);
  table.addEventListener("focusin", (event) => makeStop(event.target));
  table.addEventListener("keydown", (event) => {
    if (!(event.key in moves) || event.altKey || event.metaKey) return;
    event.preventDefault();
    moves[event.key](event.target)?.focus();
  });
}

// Only the first letter of a search is a step, so that one Back undoes all of it.
search.addEventListener("input", () => setFilter(search, !currentView().has("search")));
for (const select of selects) select.addEventListener("change", () => setFilter(select, true));
form.addEventListener("submit", (event) => event.preventDefault());
document.getElementById("clear").addEventListener("click", () => {
  changeView((view) => [...view.keys()].forEach((name) => view.delete(name)), true);
});
for (const entry of entries) {
  entry.element.addEventListener("toggle", () => setOpen(entry));
  for (const button of all(".sides button", entry.element)) {
    button.addEventListener("click", () => changeView((view) => view.set(sideKey(entry), button.dataset.side), false));
  }
}
for (const button of all(".command button")) button.addEventListener("click", () => copyCommand(button));
all("table.arrows").forEach(moveByArrows);
document.addEventListener("click", followLink);
document.addEventListener("keydown", (event) => {
  if (event.key === "/" && event.target !== search) {
    event.preventDefault();
    search.focus();
  }
});
addEventListener("hashchange", () => {
  showView();
  goToOpenEntry();
});

if (matchMedia(NARROW).matches) all(".panel").forEach((panel) => (panel.open = false));
showView();
goToOpenEntry();
