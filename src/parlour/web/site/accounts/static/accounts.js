// The second half of a double click would hide the first's answer, such as a token shown once.

const QUIET_MS = 3000;
const sentAt = new WeakMap();

document.addEventListener("submit", (event) => {
  if (event.timeStamp - (sentAt.get(event.target) ?? -QUIET_MS) < QUIET_MS) event.preventDefault();
  else sentAt.set(event.target, event.timeStamp);
});
