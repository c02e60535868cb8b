// A table's chat. New lines come on the socket, and what was said before is fetched.

import { _, ngettext } from "./words.js";

const MOST_SHOWN = 200;
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

export function watchChat(region) {
  const find = (id) => region.querySelector(`#${id}`);
  let readAs; // Who the page was when it last fetched. Another seat, or a host, hears other lines.
  let live = [];
  let unread = 0;

  function add(line) {
    const list = find("chat-lines");
    if (!list || find(`line-${line.id}`)) return false;
    const row = make("p", { id: `line-${line.id}` });
    row.append(make("bdi", { className: "chat-name", textContent: line.name }), " ");
    if (line.channel !== "table") row.append(make("span", { className: "badge", textContent: { team: _("team"), spectators: _("spectators") }[line.channel] ?? line.channel }), " ");
    row.append(make("bdi", { textContent: line.text }));
    if (find("mute")) {
      const button = make("button", { className: "chat-mute", name: "speaker", value: line.speaker, textContent: _("Mute"), ariaLabel: _("Mute {name}", { name: line.name }) });
      button.setAttribute("form", "mute");
      row.append(" ", button);
    }
    const isAtEnd = list.scrollHeight - list.scrollTop - list.clientHeight < 40;
    list.append(row);
    while (list.childElementCount > MOST_SHOWN) list.firstElementChild.remove();
    if (isAtEnd) list.scrollTop = list.scrollHeight;
    return true;
  }

  async function read(chat) {
    live = [];
    const reply = await fetch(chat.dataset.chat).then((each) => each.json()).catch(() => ({}));
    if (!reply.messages) return (readAs = undefined);
    const list = find("chat-lines");
    const lines = [...reply.messages, ...live];
    const shown = [...(list?.children ?? [])].map((row) => row.id).join();
    const isSame = shown === [...new Set(lines.map(({ id }) => `line-${id}`))].join();
    // Or a screen reader would hear it all again after each break in the connection.
    if (isSame && Boolean(list?.querySelector("button")) === Boolean(find("mute"))) return;
    list?.replaceChildren();
    lines.forEach(add);
    if (lines.length && !chat.open) preview(lines.at(-1));
  }

  function preview({ name, text }) {
    const count = unread ? [make("span", { className: "badge urgent", textContent: ngettext("{n} new", "{n} new", unread) }), " "] : [];
    find("chat-news")?.replaceChildren(...count, make("bdi", { textContent: `${name}: ${text}` }));
  }

  function readIfNeeded() {
    const chat = find("chat");
    if (!chat || !region.hasAttribute("data-connected")) return (readAs = undefined);
    if (readAs === chat.dataset.hearer) return;
    readAs = chat.dataset.hearer;
    read(chat);
  }

  region.addEventListener("parlour:update", readIfNeeded);
  new MutationObserver(readIfNeeded).observe(region, { attributeFilter: ["data-connected"] });
  region.addEventListener("parlour:chat", ({ detail }) => {
    live = [...live.slice(-MOST_SHOWN), detail];
    if (!add(detail) || find("chat").open) return;
    unread += 1;
    preview(detail);
  });
  region.addEventListener("toggle", ({ target }) => {
    if (target.id !== "chat" || !target.open) return;
    unread = 0;
    find("chat-news").replaceChildren();
    find("chat-lines").scrollTop = find("chat-lines").scrollHeight;
  }, true);
}
