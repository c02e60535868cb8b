// A list of hints or near misses always ends with an empty row. The house's script does the saving.

document.addEventListener("input", ({ target }) => {
  const row = target.closest("[data-row]");
  if (!row || row.nextElementSibling) return;
  const list = row.parentElement;
  const count = list.querySelectorAll("[data-row]").length;
  if (count >= Number(list.dataset.rows)) return;
  const spare = row.cloneNode(true);
  spare.setAttribute("aria-label", row.dataset.row.replace("{number}", count + 1));
  for (const field of spare.querySelectorAll("input, textarea")) field.value = "";
  list.append(spare);
});
