// Keeps a slider in step with its number, and a set of tick boxes within its least and most.

import { announce, toast } from "./speech.js";

const ticked = (set) => set.querySelectorAll(":checked").length;

export function watchChoices() {
  document.addEventListener("input", followNumber);
  document.addEventListener("click", usePreset);
  document.addEventListener("change", keepToMost);
  // In the capturing phase, so that it comes before the form is sent.
  document.addEventListener("submit", insistOnLeast, true);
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
    toast(`You can choose ${most} at most. Untick one first.`);
  }
}

function insistOnLeast(event) {
  for (const set of event.target.querySelectorAll("[data-least]")) {
    const missing = Number(set.dataset.least) - ticked(set);
    if (missing > 0) {
      event.preventDefault();
      const atLeast = set.dataset.most === set.dataset.least ? "" : "at least ";
      toast(`Choose ${atLeast}${missing}${ticked(set) ? " more" : ""} first.`);
      return set.querySelector("input:not(:checked)")?.focus();
    }
  }
}
