// Choosing a set in the set-up form drops the bank's choices. It also keeps the table out of the
// lobby, from which anyone could walk in and read the questions.

const choice = document.getElementById("f-set");

choice.addEventListener("change", () => {
  if (!choice.value) return;
  for (const box of choice.form.querySelectorAll("[name=categories], [name=_listed]")) box.checked = false;
  if (choice.form.elements.file) choice.form.elements.file.value = "";
});
