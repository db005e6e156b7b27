// A table that is too wide is first set tighter. If it still does not fit, it says that it
// scrolls, because a table that is cut at a column's edge looks complete.
for (const table of document.querySelectorAll("main table")) {
  const hint = document.createElement("p");
  hint.className = "scroll-hint";
  hint.textContent = "This table scrolls sideways →";
  table.before(hint);

  const fits = () => table.scrollWidth <= table.clientWidth + 1;
  const fit = () => {
    table.classList.remove("tight");
    table.classList.toggle("tight", !fits());
    hint.hidden = fits();
  };
  fit();
  document.fonts.ready.then(fit);
  window.addEventListener("resize", fit);
}

// The sidebar is longer than a screen.
const sidebar = document.querySelector("#quarto-sidebar");
const current = sidebar.querySelector("[aria-current]");
if (current.offsetTop > 0.9 * sidebar.clientHeight) {
  sidebar.scrollTop = current.offsetTop - sidebar.clientHeight / 2;
}

// Code and printed columns keep their lines and scroll. A lone line, such as a message, may wrap.
for (const code of document.querySelectorAll("main pre code")) {
  if (!code.textContent.trim().includes("\n")) code.style.whiteSpace = "pre-wrap";
}
