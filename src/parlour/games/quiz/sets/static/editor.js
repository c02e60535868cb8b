// The editor's comforts: dragging a question to a new place, keeping the list where it was, and
// fitting the miniatures to their column. The house's script does the saving.

const list = () => document.getElementById("outline-list");
const form = () => document.getElementById("editor");
const rem = () => parseFloat(getComputedStyle(document.documentElement).fontSize);
let scrolled = [0, 0];
let dragged;

const fitting = new ResizeObserver(([{ target, contentRect }]) => {
  target.style.setProperty("--scale", contentRect.width / (60 * rem()));
});

function settle() {
  const [all, current] = [list(), list().querySelector("[aria-current]")?.parentElement];
  all.scrollTo(...scrolled);
  if (current) {
    const near = (at, start, size, room) => Math.min(Math.max(at, start + 2 * size - room), start - size);
    all.scrollLeft = near(all.scrollLeft, current.offsetLeft, current.offsetWidth, all.clientWidth);
    all.scrollTop = near(all.scrollTop, current.offsetTop, current.offsetHeight, all.clientHeight);
  }
  fitting.disconnect();
  for (const each of document.querySelectorAll(".miniatures")) fitting.observe(each);
  // A new question can be typed at once.
  if (document.activeElement.id === "main") form().querySelector("[autofocus]")?.focus({ preventScroll: true });
}

settle();
document.addEventListener("parlour:draft", settle);
document.addEventListener("scroll", ({ target }) => target === list() && (scrolled = [target.scrollLeft, target.scrollTop]), true);

document.addEventListener("keydown", (event) => {
  const { target, key, isComposing } = event;
  if (key !== "Enter" || isComposing || !target.matches("#text, .answer > input")) return;
  // A question is shown on one line, so Enter goes on to the next thing to write.
  event.preventDefault();
  const fields = [...form().querySelectorAll("#text, .answer > input, [name=truth], #accepted")].filter((each) => each.offsetParent);
  fields[fields.indexOf(target) + 1]?.focus();
});

// A right answer stays marked when the question becomes one with several.
document.addEventListener("input", ({ target }) => {
  if (target.name !== "kind" || target.value !== "several" || form().querySelector("[name=ticked]:checked")) return;
  const box = form().querySelector(`[name=ticked][value="${form().elements.right.value}"]`);
  if (box) box.checked = true;
});

const questionAt = ({ target }) => target.closest?.("[data-question]");

function markOnly(attribute, element) {
  for (const each of list().children) each.toggleAttribute(attribute, each === element);
}

document.addEventListener("dragstart", (event) => {
  dragged = questionAt(event);
  markOnly("data-dragged", dragged);
  if (dragged) event.dataTransfer.setData("application/x-question", dragged.dataset.question);
});

document.addEventListener("dragover", (event) => {
  if (!dragged) return;
  markOnly("data-target", questionAt(event));
  if (questionAt(event)) event.preventDefault();
});

document.addEventListener("drop", (event) => {
  const target = dragged && questionAt(event);
  if (!target) return;
  event.preventDefault();
  const value = `place:${dragged.dataset.question}:${target.dataset.question}`;
  const button = Object.assign(document.createElement("button"), { name: "do", value, hidden: true });
  form().append(button);
  button.click();
  button.remove();
});

document.addEventListener("dragend", () => {
  dragged = null;
  for (const attribute of ["data-dragged", "data-target"]) markOnly(attribute, null);
});
