// What single pages need: dropping files, correcting cells, keys at the bench, progress, and filters.
"use strict";

// A file may be dropped anywhere on a page that has one drop zone.
for (const kind of ["dragover", "dragleave", "drop"]) {
  addEventListener(kind, (event) => {
    const zones = all(".drop");
    if (!zones.length || !event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    const zone = zones.length > 1 ? event.target.closest(".drop") : zones[0];
    for (const each of zones) each.classList.toggle("over", each === zone && kind === "dragover");
    if (zone && kind === "drop") handIn(zone.querySelector("input"), [...event.dataTransfer.files]);
  });
}

// A click on a cell offers it for correction.
const byId = (id) => document.getElementById(id);
addEventListener("click", ({ target }) => {
  if (target === statusBar) tell("");
  if (target.id === "correct-it") correct();
  if (!target.matches(".cells tbody td:not(.is-problem)")) return;
  const column = target.closest("table").rows[0].cells[target.cellIndex].dataset.name;
  byId("correct-cell").value = target.closest(".cells").dataset.sheet + column + target.parentElement.dataset.name;
  byId("correct-text").value = target.textContent;
  byId("correct-text").focus();
  byId("correct-text").select();
});

function correct() {
  const change = { [`cell:${byId("correct-cell").value}`]: byId("correct-text").value };
  inTurn(() => sendDraft(change));
}

// A key that is held down must not rate part after part.
addEventListener("keydown", (event) => {
  if (event.key === "Enter" && event.target.matches("#correct input")) correct();
  if (!document.querySelector("[data-keys]") || event.ctrlKey || event.altKey || event.metaKey) return;
  const isOwn = (button) => button.getAttribute("aria-keyshortcuts").toLowerCase() === event.key.toLowerCase();
  const button = all("[aria-keyshortcuts]").find(isOwn);
  if (button || event.repeat) event.preventDefault();
  if (!event.repeat) button?.click();
});

let shownProblem;
function showProblem() {
  const control = document.querySelector(".is-problem input");
  if (control && control.name !== shownProblem) {
    const cell = control.parentElement;
    const frame = cell.closest(".cells");
    frame.scrollTo(cell.offsetLeft - frame.clientWidth / 2, cell.offsetTop - frame.clientHeight * 0.6);
  }
  shownProblem = control?.name;
}

// A table that is wider than the screen scrolls, so the keyboard must be able to reach it.
function reachWideTables() {
  const wide = all("main div:has(> table, > .chart)").filter((each) => each.scrollWidth > each.clientWidth);
  for (const each of wide) each.tabIndex = 0;
}

const WORST_FIRST = ["unacceptable", "incomplete", "marginal", "acceptable"];
function sortKey(cell) {
  const grade = WORST_FIRST.findIndex((name) => cell.classList.contains(name));
  return `${grade >= 0 ? grade : WORST_FIRST.length} ${cell.textContent.replace(/^(\d+)\.(\d+)\.(\d{4})$/, "$3-$2-$1")}`;
}

// The search, the filter and the order are kept in the address, so that Back and a reload find them again.
function setUpFilter(form) {
  const table = byId(form.dataset.filter).querySelector("table");
  const hidden = JSON.parse(byId(`${form.dataset.filter}-rows`)?.textContent ?? "[]");
  const rows = [...table.tBodies[0].rows].map((element, place) => {
    const [states, words] = hidden[place] ?? [[], ""];
    return { element, states, text: [words, ...[...element.cells].map((cell) => cell.textContent)].join(" ").toLowerCase() };
  });
  const heads = [...table.tHead.rows[0].cells];
  const { search, only, sort } = form.elements;

  function filter() {
    const words = search.value.toLowerCase().split(/\s+/);
    const fits = (row) => words.every((word) => row.text.includes(word)) && (!only?.value || row.states.includes(only.value));
    for (const row of rows) row.element.hidden = !fits(row);
    form.querySelector("output").value = `${rows.filter(fits).length} / ${rows.length}`;
    const address = new URL(location.href);
    for (const [name, value] of new FormData(form)) value ? address.searchParams.set(name, value) : address.searchParams.delete(name);
    history.replaceState(null, "", address);
  }

  // `sort` is the column's number from 1, and negative for descending.
  function order() {
    const [column, sign] = [Math.abs(sort.value) - 1, Math.sign(sort.value)];
    if (!heads[column]) return;
    heads.forEach((head) => head.removeAttribute("aria-sort"));
    heads[column].setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    const { compare } = new Intl.Collator(undefined, { numeric: true });
    const keyed = rows.map(({ element }) => [sortKey(element.cells[column]), element]);
    table.tBodies[0].append(...keyed.sort(([a], [b]) => sign * compare(a, b)).map(([, element]) => element));
  }

  heads.forEach((head, column) => {
    const button = Object.assign(document.createElement("button"), { type: "button", textContent: head.textContent });
    head.replaceChildren(button);
    button.onclick = () => {
      sort.value = Number(sort.value) === column + 1 ? -column - 1 : column + 1;
      order();
      filter();
    };
  });
  for (const [name] of new FormData(form)) form.elements[name].value = new URLSearchParams(location.search).get(name) ?? "";
  form.oninput = filter;
  order();
  filter();
}

function setUpPage() {
  if ("poll" in main.dataset) inTurn(async () => follow(await request(main.dataset.poll)));
  all("[data-filter]").forEach(setUpFilter);
  all("[data-keep]").forEach(restore);
  showProblem();
  requestAnimationFrame(() => setTimeout(reachWideTables)); // Measuring them must not hold up the first paint.
}
addEventListener("updated", setUpPage);
addEventListener("resize", reachWideTables);
setUpPage();
