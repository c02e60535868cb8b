// Sends the new event's form from here, so that a refusal leaves every field and file as it was.

import { parse } from "../patch.js";
import { _ } from "../words.js";

const [form, file] = ["new", "file"].map((id) => document.getElementById(id));
let isSending = false;

// The browser knows how its own country writes the page's language.
const { lang } = document.documentElement;
const locale = navigator.languages.find((each) => each.startsWith(lang)) ?? lang;
for (const time of document.querySelectorAll("time")) {
  time.textContent = new Date(time.dateTime).toLocaleString(locale, { dateStyle: "medium", timeStyle: "short" });
}

// A file that was chosen wins over another scenario, so the two controls are kept in step.
form.addEventListener("change", ({ target }) => {
  if (target === file) document.getElementById("own").checked = true;
  else if (target.name === "scenario" && target.value) file.value = "";
});

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (isSending) return;
  const body = new FormData(form, event.submitter);
  if (body.get("edit") === "new") body.delete("file");
  const size = body.getAll("file").reduce((sum, each) => sum + each.size, 0);
  if (size > Number(form.dataset.largest)) return refuse(sentence(_("That is too large: a scenario's files can be up to 25 MB in all. Resize photos to about 2,000 pixels wide.")));
  isSending = true;
  form.setAttribute("aria-busy", "true");
  try {
    const reply = await fetch(form.getAttribute("action"), { method: "POST", body, headers: { accept: "application/json" } });
    const isPage = reply.headers.get("content-type").includes("html");
    const answer = isPage ? parse(await reply.text()).querySelector("#problems ul") : await reply.json();
    if (answer.location) location.assign(answer.location);
    else refuse(isPage ? answer : sentence(answer.detail));
  } catch {
    // Browsers will not send a file that has changed since it was chosen.
    refuse(sentence(size ? _("It could not be sent. If you have changed a file, choose it again.") : _("It could not be sent. Try again.")));
  } finally {
    isSending = false;
    form.removeAttribute("aria-busy");
  }
});

function sentence(text) {
  const list = document.createElement("ul");
  list.append(Object.assign(document.createElement("li"), { textContent: text }));
  return list;
}

function refuse(list) {
  const box = document.getElementById("problems");
  box.querySelector("ul").replaceWith(list);
  box.hidden = false;
  box.focus();
}
