// What the seat is asked, where that is timed or ongoing. `web/drawing/asked.py` writes it.

// The type of the move that a form, or one of its buttons, would send.
export function typeOfMove(form, button) {
  if (button?.name !== "_move") return form?.querySelector('input[name="type"]')?.value;
  try {
    return JSON.parse(button.value).type;
  } catch {
    return undefined; // The server says what is wrong with it.
  }
}

// As in the engine, the first request that takes a type of move gets it.
export function requestFor(form, button) {
  const note = document.getElementById("parlour-asked");
  const type = note && typeOfMove(form, button);
  return type ? JSON.parse(note.value).find(({ moves }) => moves.includes(type)) : undefined;
}
