"use strict";
const sentences = [...document.querySelectorAll(".sentence")];
const panel = document.querySelector("aside");
const steps = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };
let current = null;

// A sentence comes in several pieces where it crosses the cells of a table.
const piecesOf = (id) => sentences.filter((sentence) => sentence.dataset.card === id);

function show(id) {
  for (const element of document.querySelectorAll(".chosen")) element.classList.remove("chosen");
  document.body.classList.toggle("open", Boolean(id));
  if (!id) return;
  for (const element of [document.getElementById(id), ...piecesOf(id)]) element.classList.add("chosen");
  panel.scrollTop = 0;
}

function choose(sentence) {
  current = sentence;
  show(sentence.dataset.card);
}

function reveal(sentence) {
  sentence.focus({ preventScroll: true });
  choose(sentence);
  sentence.scrollIntoView({ block: "nearest" });
}

function close() {
  current?.focus({ preventScroll: true });
  show(null);
}

sentences.forEach((sentence, index) => {
  sentence.tabIndex = 0;
  sentence.setAttribute("role", "button");
  sentence.setAttribute("aria-controls", sentence.dataset.card);
  // A mouse chooses on release: the panel must not open under a button that is still held.
  sentence.addEventListener("focus", () => sentence.matches(":focus-visible") && choose(sentence));
  sentence.addEventListener("click", (event) => event.target.closest("a") || reveal(sentence));
  sentence.addEventListener("keydown", (event) => {
    if (event.target !== sentence || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    const next = sentences[index + steps[event.key]];
    if (next) {
      reveal(next);
    } else if (event.key === "Enter" || event.key === " ") {
      choose(sentence);
      document.getElementById(sentence.dataset.card).focus({ preventScroll: true });
    } else {
      return;
    }
    event.preventDefault();
  });
});

for (const link of document.querySelectorAll(".points a")) {
  link.addEventListener("click", (event) => {
    event.preventDefault(); // In a notebook's frame, following it would load the notebook itself.
    const id = link.getAttribute("href").slice(1);
    const [sentence] = piecesOf(id);
    if (sentence) reveal(sentence);
    else show(id);
  });
}

panel.querySelector(".close").addEventListener("click", close);
document.addEventListener("keydown", (event) => {
  if (event.key !== "Escape") return;
  if (current && panel.contains(event.target)) reveal(current);
  else show(null);
});
document.body.classList.add("live");
