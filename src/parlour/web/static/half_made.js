// Keeps what has been entered in a move's form through a reload, for as long as the page has that form.

import { requestFor, typeOfMove } from "./asked.js";
import { wallNow } from "./clock.js";

const NOT_KEPT = ["hidden", "password", "file", "submit", "button", "reset"];
const SHELF = `parlour-half-made ${location.pathname}`;

const isTicked = (control) => ["checkbox", "radio"].includes(control.type);
const nameOfForm = (form) => `${typeOfMove(form)} ${form.getAttribute("id") ?? ""}`;
const stepShown = () => document.querySelector("[data-seq]")?.dataset.seq;
const controlsOf = (form) => [...form.elements].filter((each) => each.name && each.matches("input, textarea, select:not([multiple])") && !NOT_KEPT.includes(each.type));

export const movesForms = () => [...document.querySelectorAll(".board form")].filter((form) => typeOfMove(form) && !form.closest("[data-frozen]"));

// Gives the controls in which the player has entered something.
export const changedIn = (form) => controlsOf(form).filter(isChanged);

function isChanged(control) {
  if (isTicked(control)) return control.checked !== control.defaultChecked;
  if (control.options) return control.selectedIndex !== Math.max(0, [...control.options].findIndex((each) => each.defaultSelected));
  return control.value.trim() !== control.defaultValue.trim();
}

// Several controls may share a name. Boxes differ by their values, and the rest by their order.
function nameOf(control) {
  const namesakes = controlsOf(control.form).filter(({ name }) => name === control.name);
  return `${control.name} ${isTicked(control) ? control.value : namesakes.indexOf(control)}`;
}

export function keepHalfMade() {
  restore();
  for (const type of ["input", "parlour:update", "parlour:answer", "visibilitychange"]) document.addEventListener(type, store);
  addEventListener("pagehide", store);
}

function store() {
  const kept = movesForms().filter((form) => changedIn(form).length).map((form) => ({
    name: nameOfForm(form),
    step: stepShown(),
    deadline: requestFor(form)?.deadline,
    entries: changedIn(form).map((each) => [nameOf(each), isTicked(each) ? each.checked : each.value]),
  }));
  onShelf((shelf) => (kept.length ? shelf.setItem(SHELF, JSON.stringify(kept)) : shelf.removeItem(SHELF)));
}

function restore() {
  const kept = onShelf((shelf) => JSON.parse(shelf.getItem(SHELF))) ?? [];
  for (const { name, step, deadline, entries } of kept) {
    const form = movesForms().find((each) => nameOfForm(each) === name);
    // A later question may have a form just like it.
    if (!form || (step !== stepShown() && Date.parse(deadline) < wallNow())) continue;
    const entered = new Map(entries);
    for (const control of controlsOf(form).filter((each) => entered.has(nameOf(each)))) {
      control[isTicked(control) ? "checked" : "value"] = entered.get(nameOf(control));
      control.dispatchEvent(new Event("input", { bubbles: true }));
    }
  }
}

// A browser may be set to refuse all storage.
function onShelf(use) {
  try {
    return use(sessionStorage);
  } catch {
    return undefined;
  }
}
