// Conveniences only: dropping files, sorting, filtering and progress. Every figure comes from the server.
"use strict";

const all = (selector, within = document) => [...within.querySelectorAll(selector)];

// A choice applies at once, except under the arrow keys, which pass through options on their way.
let byKeyboard = false;
addEventListener("keydown", () => (byKeyboard = true), true);
addEventListener("pointerdown", () => (byKeyboard = false), true);
for (const control of all("[data-submit], aside select, aside [type=checkbox]")) {
  control.addEventListener("change", () => {
    if (control.type === "file" || !byKeyboard) control.form.requestSubmit();
  });
}

// A file may be dropped anywhere on a page that has a drop zone.
for (const zone of all(".drop")) {
  const input = zone.querySelector("input");
  for (const kind of ["dragover", "dragleave", "drop"]) {
    addEventListener(kind, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      zone.classList.toggle("over", kind === "dragover");
      if (kind === "drop") {
        input.files = event.dataTransfer.files;
        input.form.requestSubmit();
      }
    });
  }
}

for (const cell of all(".is-problem").slice(0, 1)) {
  const frame = cell.closest(".cells");
  frame.scrollTo(cell.offsetLeft - frame.clientWidth / 2, cell.offsetTop - frame.clientHeight / 2);
}

for (const filter of all("[data-filter]")) {
  filter.addEventListener("input", () => {
    const [search, only] = all(`[data-filter="${filter.dataset.filter}"]`);
    for (const row of all("tbody tr", document.getElementById(filter.dataset.filter))) {
      const texts = [...row.cells].map((cell) => cell.textContent);
      const found = texts.join(" ").toLowerCase().includes(search.value.trim().toLowerCase());
      row.hidden = !found || (only.value !== "" && !texts.includes(only.value));
    }
  });
}

const WORST_FIRST = ["unacceptable", "incomplete", "marginal", "acceptable"];
function sortKey(cell) {
  const grade = WORST_FIRST.findIndex((name) => cell.classList.contains(name));
  return grade >= 0 ? String(grade) : cell.textContent.replace(/^(\d+)\.(\d+)\.(\d{4})$/, "$3-$2-$1");
}
for (const head of all("[data-sortable] th")) {
  const button = Object.assign(document.createElement("button"), { type: "button", textContent: head.textContent });
  head.replaceChildren(button);
  button.addEventListener("click", () => {
    const sign = head.ariaSort === "ascending" ? -1 : 1;
    for (const other of head.parentElement.cells) other.removeAttribute("aria-sort");
    head.ariaSort = sign > 0 ? "ascending" : "descending";
    const body = head.closest("table").tBodies[0];
    const key = (row) => sortKey(row.cells[head.cellIndex]);
    body.append(...[...body.rows].sort((a, b) => sign * key(a).localeCompare(key(b), undefined, { numeric: true })));
  });
}

for (const status of all("[data-progress]")) {
  const poll = async () => {
    const { done, total, finished } = await (await fetch(status.dataset.progress)).json();
    if (finished) return location.reload();
    if (total) {
      Object.assign(status.querySelector("progress"), { max: total, value: done });
      status.querySelector("output").value = `${done} / ${total}`;
    }
    setTimeout(poll, 250);
  };
  poll();
}
