"use strict";
const form = document.getElementById("filters");
const fields = form.elements;
const entries = [...document.querySelectorAll(".entry")].map((element) => ({
  element,
  text: element.textContent.toLowerCase(),
}));

function filter() {
  const words = fields.words.value.toLowerCase().split(/\s+/);
  const chosen = [...form.querySelectorAll("select")].filter((select) => select.value);
  for (const { element, text } of entries) {
    element.hidden = !(
      words.every((word) => text.includes(word)) &&
      chosen.every(({ name, value }) => element.dataset[name].split(" ").includes(value))
    );
  }
  const count = entries.filter(({ element }) => !element.hidden).length;
  document.getElementById("shown").textContent = `${count} of ${entries.length}`;
  document.getElementById("nothing").hidden = count > 0;
}

function choose(select, value) {
  // A cell may have no finding behind it: its divergences are all in the ledger.
  if (![...select.options].some((option) => option.value === value)) select.add(new Option(value));
  select.value = value;
}

form.addEventListener("input", filter);
form.addEventListener("change", filter);
form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("reset", () => setTimeout(filter)); // the fields are cleared only after this event

for (const cell of document.querySelectorAll("#grid button")) {
  cell.addEventListener("click", () => {
    form.reset();
    choose(fields.node, cell.dataset.node);
    choose(fields.sides, cell.dataset.sides);
    filter();
    fields.node.focus();
  });
}

document.addEventListener("keydown", (event) => {
  if (event.key === "/" && event.target !== fields.words) {
    event.preventDefault();
    fields.words.focus();
  }
});

filter();
