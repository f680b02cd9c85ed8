// Conveniences only: the site can be read without this script.
"use strict";

const root = document.documentElement;

try {
  root.dataset.theme = localStorage.getItem("memex-theme") ?? "";
} catch {
  root.dataset.theme = ""; // Storage is refused, so the system's choice holds.
}

function switchTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const other = (root.dataset.theme || system) === "dark" ? "light" : "dark";
  root.dataset.theme = other === system ? "" : other;
  localStorage.setItem("memex-theme", root.dataset.theme);
}

// CSS alone can light only the first piece of a passage that crosses inline markup.
function lightPassage() {
  for (const mark of document.querySelectorAll("mark[data-passage]")) {
    mark.classList.toggle("lit", `#${mark.dataset.passage}` === location.hash);
  }
}

addEventListener("DOMContentLoaded", lightPassage);
addEventListener("hashchange", lightPassage);

addEventListener("click", (event) => {
  if (event.target.closest(".theme")) return switchTheme();
  // A claim holds links of its own, so it cannot be one itself.
  const evidence = event.target.closest(".claim")?.querySelector(".evidence");
  if (!evidence || event.target.closest("a") || !getSelection().isCollapsed) return;
  if (event.ctrlKey || event.metaKey) open(evidence.href);
  else evidence.click();
});

addEventListener("keydown", (event) => {
  const box = document.querySelector("input[type=search]");
  if (event.key === "/" && event.target !== box && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    box.focus();
    box.select();
  } else if (event.key === "Escape") {
    box.blur();
  }
});
