// Asks before a form is sent, where it or its button has `data-confirm="The question?"`.
// In the question, `{name}` stands for the option that is chosen in the form's field of that name.

import { toast } from "./speech.js";
import { _ } from "./words.js";

const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
let confirmed = null;

export function watchConfirmations() {
  document.addEventListener("submit", onSubmit, true);
}

function onSubmit(event) {
  const { target: form, submitter } = event;
  const question = submitter?.dataset.confirm ?? form.dataset.confirm;
  if (!question || form === confirmed) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  const fields = () => String(new URLSearchParams([...new FormData(form, submitter)].filter(([name]) => name !== "_seq")));
  const asked = fields();
  ask(question.replace(/\{(\w+)\}/g, (whole, name) => chosenIn(form.elements[name])), submitter?.textContent.trim() || _("Yes"), () => {
    // The page may have moved on behind the question, and the same button may now do something else.
    const isStillOffered = form.isConnected && (!submitter || (submitter.form === form && !submitter.matches('[aria-disabled="true"]')));
    if (!isStillOffered || fields() !== asked) return toast(_("That was not done, because things changed while you were asked."));
    confirmed = form;
    form.requestSubmit(submitter);
    confirmed = null;
  });
}

function chosenIn(select) {
  const option = select?.selectedOptions?.[0];
  return option?.dataset.name ?? option?.text ?? "";
}

function ask(question, action, onYes) {
  const dialog = make("dialog", { className: "panel confirming" });
  const no = make("button", { className: "button", textContent: _("Cancel"), autofocus: true, onclick: () => dialog.close() });
  const yes = make("button", { className: "button danger", textContent: action, onclick: ({ detail }) => detail < 2 && dialog.close("yes") });
  const buttons = make("div", { className: "cluster" });
  buttons.append(no, yes);
  dialog.append(make("p", { id: "confirming", textContent: question }), buttons);
  dialog.setAttribute("role", "alertdialog");
  dialog.setAttribute("aria-labelledby", "confirming");
  dialog.addEventListener("close", () => {
    dialog.remove();
    if (dialog.returnValue === "yes") onYes();
  });
  document.body.append(dialog);
  dialog.showModal();
}
