// Keeps a slider in step with its number, and tick boxes or steppers within their least and most.

import { announce, toast } from "./speech.js";
import { _, ngettext } from "./words.js";

const AMOUNTS = ".parlour-amounts";
const ticked = (set) => set.querySelectorAll(":checked").length;
const boxesIn = (set) => [...set.querySelectorAll('[type="number"]')];
const amountIn = (box) => box.valueAsNumber || 0;
const totalOf = (set) => ticked(set) + (set.matches(AMOUNTS) ? boxesIn(set).reduce((sum, box) => sum + amountIn(box), 0) : 0);
const touched = new WeakSet(); // The forms whose amounts the player has changed.

export function watchChoices() {
  document.addEventListener("input", followNumber);
  document.addEventListener("click", usePreset);
  document.addEventListener("change", keepToMost);
  document.addEventListener("change", showTotals);
  // In the capturing phase, so that it comes before the form is sent.
  document.addEventListener("submit", insistOnLimits, true);
  document.addEventListener("click", step);
  document.addEventListener("input", ({ target }) => target.closest(AMOUNTS) && touched.add(target.form) && showTotals());
  document.addEventListener("reset", ({ target }) => {
    touched.delete(target);
    setTimeout(showTotals); // The boxes are cleared only after this event.
  });
  document.addEventListener("parlour:before-update", () => queueMicrotask(showTotals));
  showTotals();
}

function showTotals() {
  for (const tally of document.querySelectorAll(".parlour-tally")) tally.textContent = ngettext("{n} chosen", "{n} chosen", ticked(tally.parentElement));
  for (const set of document.querySelectorAll(AMOUNTS)) {
    if (!touched.has(set.form)) for (const box of boxesIn(set)) box.value = box.dataset.parlourStart ?? 0;
    const [total, output] = [totalOf(set), set.querySelector("output")];
    if (output.value !== String(total)) output.value = total;
    for (const box of boxesIn(set)) {
      const [fewer, more] = box.parentElement.querySelectorAll("[data-parlour-step]");
      box.parentElement.toggleAttribute("data-parlour-some", amountIn(box) > 0);
      fewer.setAttribute("aria-disabled", amountIn(box) <= 0);
      more.setAttribute("aria-disabled", amountIn(box) >= Number(box.max) || total >= Number(set.dataset.most));
      // Or it would take the reason of the board, which is about whose turn it is.
      fewer.dataset.why = _("It is at 0 already.");
      more.dataset.why = amountIn(box) >= Number(box.max) ? _("The most you can choose of that is {n}.", { n: Number(box.max) }) : _("You can choose {n} in all.", { n: Number(set.dataset.most) });
    }
  }
}

function step({ target }) {
  const button = target.closest("[data-parlour-step]");
  if (!button) return;
  const box = button.parentElement.querySelector("input");
  box.value = Math.max(0, Math.min(Math.round(amountIn(box)) + Number(button.dataset.parlourStep), Number(box.max)));
  box.dispatchEvent(new Event("input", { bubbles: true }));
}

function followNumber({ target }) {
  const inputs = target.closest("[data-range]")?.querySelectorAll("input") ?? [];
  // Not `value`, which for a slider may be "1e+9".
  const number = target.valueAsNumber;
  for (const input of inputs) if (input !== target && Number.isFinite(number)) input.value = number;
}

function usePreset({ target }) {
  const preset = target.closest("[data-parlour-preset]");
  if (!preset) return;
  for (const input of preset.closest("[data-range]").querySelectorAll("input")) input.value = preset.dataset.parlourPreset;
  announce(preset.dataset.parlourPreset);
}

function keepToMost({ target }) {
  const set = target.closest("[data-most]");
  const most = Number(set?.dataset.most);
  if (!set || ticked(set) <= most) return;
  if (most === 1) {
    for (const box of set.querySelectorAll(":checked")) box.checked = box === target;
  } else {
    target.checked = false;
    toast(_("You can choose {n} at most. Untick one first.", { n: most }));
  }
}

function whatIsMissing(set, n) {
  if (set.dataset.most === set.dataset.least) return totalOf(set) ? _("Choose {n} more first.", { n }) : _("Choose {n} first.", { n });
  return totalOf(set) ? _("Choose at least {n} more first.", { n }) : _("Choose at least {n} first.", { n });
}

function insistOnLimits(event) {
  for (const set of event.target.querySelectorAll("[data-least]")) {
    const missing = Number(set.dataset.least) - totalOf(set);
    if (missing > 0) {
      event.preventDefault();
      toast(whatIsMissing(set, missing));
      // A number's box would bring up a phone's keyboard.
      return set.querySelector(set.matches(AMOUNTS) ? '[data-parlour-step="1"][aria-disabled="false"]' : "input:not(:checked)")?.focus();
    }
    if (totalOf(set) > Number(set.dataset.most)) {
      event.preventDefault();
      return toast(_("You can choose {n} in all.", { n: Number(set.dataset.most) }));
    }
  }
}
