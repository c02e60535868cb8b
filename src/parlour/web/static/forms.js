// Sends forms without leaving the page.

import { watchPresses } from "./presses.js";
import { toast } from "./speech.js";
import { isMove, submit } from "./submitting.js";
import { _ } from "./words.js";

export function watchForms() {
  watchPresses();
  document.addEventListener("click", ({ target }) => {
    const id = target.closest("[data-copy]")?.dataset.copy;
    if (id) copy(document.getElementById(id));
  });
  document.addEventListener("submit", onSubmit);
}

async function copy(input) {
  input.select();
  try {
    await navigator.clipboard.writeText(input.value);
    toast(_("Copied."));
  } catch {
    toast(document.execCommand("copy") ? _("Copied.") : _("It is selected: copy it from here."));
  }
}

function onSubmit(event) {
  const { target: form, submitter } = event;
  if (event.defaultPrevented || !(form.hasAttribute("data-send") || isMove(form))) return;
  event.preventDefault();
  submit(form, submitter);
}

// A page that comes back from the browser's history holds a used key, and old chips.
addEventListener("pageshow", (event) => event.persisted && location.reload());
