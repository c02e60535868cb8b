// Sends the files that are chosen in an editor, one at a time, and mentions each in its field.

import { _, ngettext } from "../words.js";
import { post } from "./posting.js";

const LARGEST = 25 * 2 ** 20;
const waiting = [];
let queue = Promise.resolve();
let notes = [];
let lastText;
const note = Object.assign(document.createElement("p"), { className: "draft-note bad" });
note.setAttribute("role", "alert");

export const isUploading = () => waiting.length > 0;

// Waits for the uploads under way, and says whether there is nothing new for the author to read.
export async function finishUploads() {
  const before = notes.length;
  while (isUploading()) await queue;
  return notes.length === before;
}

function adding([{ name }, ...more]) {
  if (!more.length) return _("Adding {name}… Keep this page open.", { name });
  return ngettext("Adding {name} and {n} more… Keep this page open.", "Adding {name} and {n} more… Keep this page open.", more.length, { name });
}

function draw(delay = "") {
  const progress = isUploading() ? `${adding(waiting)} ${delay}` : "";
  for (const each of document.querySelectorAll("[data-uploads]")) each.textContent = progress.trim();
  if (!notes.length) return note.remove();
  const input = document.querySelector("form[data-draft] [type=file]");
  if (!note.isConnected) (input?.closest("label") ?? input ?? document.querySelector("form[data-draft]")).after(note);
  if (note.textContent !== notes.join(" ")) note.textContent = notes.join(" ");
}

// Of the fields that `data-into` names, the one that was last written in gets the text.
function fieldFor(form, names) {
  const fields = names.split(" ").map((name) => form.elements[name]).filter(Boolean);
  return fields.includes(lastText) ? lastText : fields[0];
}

// A text area gets the text at its caret, on a line of its own. Any other field is set to it.
function write(field, text) {
  if (!(field instanceof HTMLTextAreaElement)) return void (field.value = text);
  const at = field === lastText ? field.selectionEnd : field.value.length;
  const [before, after] = [field.value.slice(0, at), field.value.slice(at)];
  field.setRangeText(`${/(^|\n)$/.test(before) ? "" : "\n\n"}${text}${/^\n/.test(after) ? "" : "\n"}`, at, at, "end");
}

async function send(address, file) {
  if (file.size > LARGEST) return { detail: _("{name} is too large. A file can be up to 10 MB, or a photo 25 MB.", { name: file.name }) };
  // It is read first, since a file that has changed on the disk would fail at every try.
  const bytes = await file.arrayBuffer().catch(() => null);
  if (!bytes) return { detail: _("{name} could not be read. Choose it again.", { name: file.name }) };
  const body = new FormData();
  body.set("upload", new Blob([bytes]), file.name);
  return (await post(address, () => body, 300, (reason) => draw(_("{reason} Trying again…", { reason })))).answer;
}

export function watchUploads({ current, edited, refresh }) {
  // The author may go to other parts meanwhile, so the latest form of each part is remembered.
  const forms = new Map();
  const remember = () => forms.set(current().getAttribute("action"), current());

  async function upload(address, name, file) {
    const { detail, mentions = [], notes: said = [] } = await send(address, file);
    notes.push(...said, ...(detail ? [detail] : []));
    const form = forms.get(address);
    const field = form.elements[name];
    for (const text of field ? mentions : []) {
      if (field instanceof HTMLTextAreaElement && field.value.includes(text)) continue;
      write(field, text);
      edited(form);
    }
  }

  document.addEventListener("change", ({ target: input }) => {
    if (input.type !== "file" || !input.form?.matches("[data-draft]")) return;
    const [address, name] = [input.form.getAttribute("action"), fieldFor(input.form, input.dataset.into ?? "")?.name];
    remember();
    if (!isUploading()) notes = [];
    for (const file of input.files) {
      waiting.push(file);
      queue = queue.then(() => upload(address, name, file)).catch(reportError).then(() => {
        waiting.shift();
        draw();
        refresh();
      });
    }
    input.value = "";
    draw();
  });

  document.addEventListener("click", ({ target }) => {
    const button = target.closest("[data-insert]");
    const field = button && fieldFor(current(), button.dataset.into);
    if (!field) return;
    write(field, button.dataset.insert);
    edited(current());
    field.focus();
  });

  document.addEventListener("focusin", ({ target }) => {
    const names = [...document.querySelectorAll("[data-into]")].flatMap((each) => each.dataset.into.split(" "));
    if (names.includes(target.name)) lastText = target;
  });

  document.addEventListener("parlour:draft", () => {
    if (isUploading()) remember();
    else notes = [];
    draw();
  });
}
