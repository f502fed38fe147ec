"use strict";
for (const button of document.querySelectorAll("[data-copy]")) {
  button.onclick = async () => {
    const block = document.getElementById(button.dataset.copy);
    getSelection().selectAllChildren(block);
    try {
      await navigator.clipboard.writeText(block.textContent);
      button.textContent = "Copied";
    } catch {
      button.textContent = "Selected: press Ctrl+C";
    }
  };
}

// Letters that Unicode does not take apart into a plain letter and an accent.
const PLAIN_LETTERS = { ł: "l", ø: "o", đ: "d", ð: "d", ı: "i", ß: "ss", æ: "ae", œ: "oe", þ: "th", ħ: "h" };

function plainly(text) {
  const bare = text.toLowerCase().replace(/['’‘ʼ`´]/g, "").normalize("NFKD").replace(/[\u0300-\u036f]/g, "");
  return bare.replace(/[^\0-\x7f]/g, (letter) => PLAIN_LETTERS[letter] ?? letter);
}

function tableRow(student) {
  const [name, id, ...rest] = student.cells;
  const holding = (tag, text) => Object.assign(document.createElement(tag), { textContent: text });
  const link = student.page ? Object.assign(holding("a", name), { href: `feedback/${student.page}` }) : null;
  const row = document.createElement("tr");
  for (const cell of [link ?? holding("span", name), holding("span", id), ...rest]) row.insertCell().append(cell ?? "");
  return row;
}

const collator = new Intl.Collator(undefined, { numeric: true });

function compareCells(a, b, sign) {
  if (a === null || b === null) return (a === null) - (b === null);
  return sign * (typeof a === "number" && typeof b === "number" ? a - b : collator.compare(a, b));
}

function setUpStudents(table) {
  // Only a page of rows is in the document at a time, which keeps a large class quick.
  const PAGE = 100;
  const students = JSON.parse(document.getElementById("rows").textContent);
  for (const student of students) {
    student.text = plainly(student.cells.filter((cell) => typeof cell === "string").join("\n"));
  }
  const [search, filter, count, more] = ["search", "filter", "count", "more"].map((id) => document.getElementById(id));
  const headings = [...table.tHead.rows[0].cells];
  // The view is kept in the address, which is all that Back restores for a page opened from a file.
  const view = { search: "", mistake: "", sort: "", order: "ascending", shown: PAGE };
  Object.assign(view, Object.fromEntries(new URLSearchParams(location.hash.slice(1))));

  function matching() {
    const words = plainly(view.search).split(/[\s,]+/);
    const found = students.filter((student) =>
      words.every((word) => student.text.includes(word)) && (!view.mistake || student.mistakes.includes(view.mistake)));
    const sign = view.order === "ascending" ? 1 : -1;
    return headings[view.sort] ? found.sort((a, b) => compareCells(a.cells[view.sort], b.cells[view.sort], sign)) : found;
  }

  function draw() {
    const found = matching();
    table.tBodies[0].replaceChildren(...found.slice(0, view.shown).map(tableRow));
    for (const heading of headings) heading.removeAttribute("aria-sort");
    headings[view.sort]?.setAttribute("aria-sort", view.order);
    filter.hidden = !view.mistake;
    filter.textContent = `Only: ${view.mistake} ✕`;
    count.textContent = `Showing ${Math.min(view.shown, found.length)} of ${found.length}`;
    more.hidden = found.length <= view.shown;
  }

  function show(changes) {
    Object.assign(view, { shown: PAGE }, changes);
    draw();
    history.replaceState(null, "", `#${new URLSearchParams(view)}`);
  }

  headings.forEach((heading, column) => {
    heading.firstElementChild.onclick = () =>
      show({ sort: column, order: heading.getAttribute("aria-sort") === "ascending" ? "descending" : "ascending" });
  });
  search.value = view.search;
  search.oninput = () => show({ search: search.value });
  filter.onclick = () => show({ mistake: "" });
  more.onclick = () => show({ shown: Number(view.shown) + 5 * PAGE });
  for (const button of document.querySelectorAll("[data-mistake]")) {
    button.onclick = () => {
      search.value = "";
      show({ search: "", mistake: button.dataset.mistake });
      search.focus();
    };
  }
  draw();
}

const table = document.getElementById("students");
if (table) setUpStudents(table);
