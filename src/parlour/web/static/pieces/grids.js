// The arrow keys move between the cells of a square or hex grid, and Tab leaves it.

const STEPS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };

export function watchGrids() {
  // In the capturing phase, so that an arrow does not also press a `data-key`.
  document.addEventListener("keydown", onKey, true);
}

function onKey(event) {
  const { target: cell, key } = event;
  if (!cell.matches("button.parlour-spot") || event.altKey || event.ctrlKey || event.metaKey) return;
  const rows = [...cell.closest('[role="table"]').children].map((row) => [...row.querySelectorAll("button.parlour-spot")]);
  // The browser goes on from the cell that has the focus by then.
  if (key === "Tab") rows.flat().at(event.shiftKey ? 0 : -1).focus({ preventScroll: true });
  // A replay's arrows turn its steps.
  if (!STEPS[key] || cell.closest("[data-frozen]")) return;
  event.preventDefault();
  event.stopPropagation();
  const y = rows.findIndex((row) => row.includes(cell));
  const [down, across] = STEPS[key];
  const row = rows[y + down] ?? [];
  row[Math.min(rows[y].indexOf(cell) + across, row.length - 1)]?.focus();
}
