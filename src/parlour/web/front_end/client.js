// Plays on a game server from a web page, through restarts and lost replies.
// It imports nothing, so it can be copied into a project. client.d.ts describes each method.

/** @import * as Declared from "./client.js" */

const TRY_AGAIN = [429, 502, 503, 504];
const NO_TOP_UP = ["no_top_ups", "not_run_out", "chips_in_play", "topped_up_today"];
const LONGEST_ANSWER = 15_000;
const LONGEST_SILENCE = 12_000; // The server sends a pulse every five seconds.
const LONGEST_PAUSE = 2000;

/** @implements {Declared.Refused} */
export class Refused extends Error {
  name = "Refused";

  constructor(status, code, detail) {
    super(`${detail} (${code})`);
    this.status = status;
    this.code = code;
    this.detail = detail;
  }
}

export class Unreachable extends Error {
  name = "Unreachable";
}

/** @type {typeof Declared.isMyTurn} */
export const isMyTurn = (match) => match.waiting.some((each) => each.seat === match.seat);

/** @implements {Declared.Client} */
export class Client {
  #patience;
  #clock = new ServerClock();

  /** @param {string | null} token */
  constructor(url, token = null, { patience = 300 } = {}) {
    this.url = addressOf(url);
    this.token = token?.trim() ?? null;
    this.#patience = patience;
    if (this.token !== null && !/^[!-~]+$/.test(this.token)) {
      throw new TypeError("That is not a token. Copy it again, whole and alone.");
    }
  }

  static async guest(url, name, options) {
    const client = new Client(url, null, options);
    client.token = (await client.request("POST", "/api/players", { name })).token;
    return client;
  }

  me() {
    return this.request("GET", "/api/me");
  }

  async topUp() {
    await this.request("POST", "/api/me/top-up", { key: newKey() }).catch(ignoring(...NO_TOP_UP));
    return this.me();
  }

  create(game, terms) {
    return this.request("POST", "/api/matches", { ...terms, game, key: terms?.key ?? newKey() });
  }

  quick(game, terms) {
    return this.request("POST", "/api/matches/quick", { ...terms, game, key: newKey() });
  }

  async *matches({ game = "", status = "", mine = false } = {}) {
    for (let cursor = ""; cursor !== null; ) {
      const query = new URLSearchParams({ game, status, mine: String(mine), cursor });
      const page = await this.request("GET", `/api/matches?${query}`);
      for (const match of page.matches) yield { events: [], ...match };
      cursor = page.next;
    }
  }

  match(match) {
    return this.request("GET", pathOf(match));
  }

  byCode(code) {
    return this.request("GET", `/api/codes/${encodeURIComponent(code.trim())}`);
  }

  join(match) {
    return this.request("POST", `${pathOf(match)}/join`, { key: newKey() });
  }

  team(match, team, more = {}) {
    return this.request("POST", `${pathOf(match)}/team`, { ...more, team, key: newKey() });
  }

  start(match) {
    return this.#ensure(match, "start", "already_started");
  }

  async leave(match) {
    await this.request("POST", `${pathOf(match)}/leave`, { key: newKey() }).catch(ignoring("not_your_seat"));
  }

  resign(match) {
    return this.#ensure(match, "resign", "game_over", "resigned");
  }

  claim(match) {
    return this.request("POST", `${pathOf(match)}/claim`, { key: newKey() });
  }

  rematch(match) {
    return this.request("POST", `${pathOf(match)}/rematch`, { key: newKey() });
  }

  // These codes say that what was asked for is so already.
  async #ensure(match, action, ...codes) {
    const reply = await this.request("POST", `${pathOf(match)}/${action}`, { key: newKey() }).catch(ignoring(...codes));
    return reply ?? this.match(match);
  }

  move(match, move, { key = newKey() } = {}) {
    return this.request("POST", `${pathOf(match)}/moves`, { move, key, seq: match.seq });
  }

  undo(match) {
    return this.request("POST", `${pathOf(match)}/undo`, { key: newKey(), seq: match.seq });
  }

  say(match, text, options) {
    return this.request("POST", `${pathOf(match)}/chat`, { text, channel: options?.channel, key: newKey() });
  }

  async chat(match) {
    return (await this.request("GET", `${pathOf(match)}/chat`)).messages;
  }

  /** @param {Declared.WatchOptions} options */
  async *watch(match, options = {}) {
    let { after = 0, signal, pastTheEnd = false, onConnection, onChat } = options;
    const path = pathOf(match);
    const retries = new Retries(this.url, this.#patience, signal);
    const heard = new Set();
    const hear = (line) => heard.has(line.id) || (heard.add(line.id), onChat?.(line));
    while (!signal?.aborted) {
      // This waits for the server, and says why if we may not see the match.
      await this.#send("GET", path, undefined, signal);
      if (signal?.aborted) return;
      const hello = { type: "hello", token: this.token, after, ...(onChat && { chat: true }) };
      const socket = new Socket(`${this.url}${path}/live`, hello, this.#clock, signal, onConnection);
      try {
        for (let messages, isFirst = true; (messages = await socket.take()); isFirst = false) {
          // What was said before is asked for once the socket listens, so that nothing falls between.
          if (isFirst && onChat) (await this.#send("GET", `${path}/chat`, undefined, signal))?.messages.forEach(hear);
          messages.filter((each) => each.type === "chat").forEach(hear);
          const updates = messages.filter((each) => each.type === "update");
          if (!updates.length) continue;
          const latest = { ...updates.at(-1), events: updates.flatMap((each) => each.events) };
          after = latest.seq;
          retries.reset();
          yield latest;
          if (latest.status === "done" && !pastTheEnd) return;
        }
      } finally {
        socket.close();
      }
      await retries.wait(socket.whyLost);
    }
  }

  now() {
    return this.#clock.now();
  }

  secondsLeft(deadline) {
    return Math.max(0, (Date.parse(deadline) - this.now()) / 1000);
  }

  async request(method, path, body) {
    // No other path answers another origin, which would look like an outage.
    if (!path.startsWith("/api/")) throw new TypeError(`A path starts with /api/, and ${path} does not.`);
    return this.#send(method, path, body);
  }

  async #send(method, path, body, signal) {
    const headers = new Headers(body && { "content-type": "application/json" });
    if (this.token) headers.set("authorization", `Bearer ${this.token}`);
    // Made out here, so that a mistake in the request is thrown and not taken for an outage.
    const request = new Request(this.url + path, { method, headers, body: JSON.stringify(body), credentials: "omit" });
    const retries = new Retries(this.url, this.#patience, signal);
    while (!signal?.aborted) {
      let reply, text;
      try {
        reply = await fetch(request.clone(), { signal: AbortSignal.timeout(LONGEST_ANSWER) });
        text = await reply.text();
      } catch (error) {
        // A browser does not tell a page which of the two it was.
        await retries.wait(`${error}. Either it is down, or this page is not among its allowed_origins.`);
        continue;
      }
      const answer = parsed(text || "null");
      if (reply.ok && answer !== undefined) {
        if (answer?.now) this.#clock.catchUpWith(answer.now);
        return answer;
      }
      const refusal = refusalIn(reply, answer);
      // Some development proxies answer 500 while the server is away.
      const isAway = reply.status === 500 && refusal.code === "not_parlour";
      if (!TRY_AGAIN.includes(reply.status) && !isAway) throw refusal;
      await retries.wait(refusal.message, 1000 * Number(reply.headers.get("retry-after")) || 0);
    }
  }
}

// The server's time. The device's own clock may be wrong, or be changed, so only its stopwatch is used.
class ServerClock {
  #ahead;

  now() {
    return this.#ahead === undefined ? Date.now() : performance.now() + this.#ahead;
  }

  set(time) {
    this.#ahead = Date.parse(time) - performance.now();
  }

  // For a message that may have been long on its way. The time cannot be earlier than it says.
  catchUpWith(time) {
    if (this.#ahead === undefined || Date.parse(time) > this.now()) this.set(time);
  }
}

// One connection to a match. It keeps messages until they are taken, and notices when it only looks open.
class Socket {
  whyLost = "Its socket did not open. A proxy must pass on WebSockets.";
  #socket;
  #clock;
  #signal;
  #onConnection;
  #inbox = [];
  #wake = (_) => {};
  #silence;
  #downtime;
  #isReady = false;
  #open = new AbortController();

  constructor(url, hello, clock, signal, onConnection) {
    this.#clock = clock;
    this.#signal = signal;
    this.#onConnection = onConnection;
    const socket = (this.#socket = new WebSocket(`${url.replace("http", "ws")}?pulse`));
    const whileOpen = { signal: this.#open.signal };
    socket.addEventListener("open", () => socket.send(JSON.stringify(hello)), whileOpen);
    socket.addEventListener("message", ({ data }) => this.#receive(JSON.parse(data)), whileOpen);
    socket.addEventListener("close", () => this.#lose(), whileOpen);
    socket.addEventListener("error", () => this.#lose(), whileOpen);
    signal?.addEventListener("abort", () => this.close(), whileOpen);
    // After a change of network or a sleep, the socket may be dead and the stopwatch behind.
    globalThis.addEventListener?.("online", () => this.#lose(), whileOpen);
    globalThis.document?.addEventListener("visibilitychange", () => document.hidden || this.#lose(), whileOpen);
    this.#expectMore();
  }

  // All the messages that have come, once there is one. Nothing, once there will be no more.
  async take() {
    if (!this.#inbox.length && !this.#open.signal.aborted) await new Promise((wake) => (this.#wake = wake));
    return this.#inbox.length && !this.#signal?.aborted ? this.#inbox.splice(0) : undefined;
  }

  close() {
    clearTimeout(this.#silence);
    this.#open.abort();
    this.#socket.close();
    this.#wake(undefined);
  }

  #lose(why = this.whyLost) {
    this.whyLost = why;
    this.close();
    if (this.#isReady) this.#onConnection?.(false);
  }

  #expectMore() {
    clearTimeout(this.#silence);
    this.#silence = setTimeout(() => this.#lose(), LONGEST_SILENCE);
  }

  #receive(message) {
    this.#expectMore();
    this.whyLost = "Its socket was lost.";
    if (message.type === "error") return this.#lose(message.detail);
    if (message.type === "pulse") return this.#feel(message);
    if (message.now) this.#clock.catchUpWith(message.now);
    this.#inbox.push(message);
    this.#wake(undefined);
    if (!this.#isReady && message.type === "update") {
      this.#isReady = true;
      this.#onConnection?.(true);
    }
  }

  #feel({ now, downtime }) {
    if (this.#downtime === undefined) this.#clock.set(now);
    else this.#clock.catchUpWith(now);
    this.#downtime ??= downtime;
    // The server has given time back after an outage, so the deadlines that we have are wrong.
    if (Math.abs(downtime - this.#downtime) >= 1) this.#lose("Its deadlines have moved.");
  }
}

// The pauses of one outage. They grow, and vary so that pages do not all return at once.
class Retries {
  #url;
  #patience;
  #signal;
  #since;
  #pause = 0;

  constructor(url, patience, signal) {
    this.#url = url;
    this.#patience = patience;
    this.#signal = signal;
    this.reset();
  }

  reset() {
    this.#since = undefined;
    this.#pause = 100;
  }

  async wait(why, atLeast = 0) {
    if (this.#signal?.aborted) return;
    if (this.#since === undefined) console.warn(`Waiting for ${this.#url}: ${why}`);
    this.#since ??= performance.now();
    const left = this.#since + 1000 * this.#patience - performance.now();
    if (left <= atLeast) throw new Unreachable(`Gave up on ${this.#url}, with ${this.#patience} s allowed: ${why}`);
    const pause = Math.max(this.#pause * (0.5 + Math.random() / 2), atLeast);
    this.#pause = Math.min(this.#pause * 2, LONGEST_PAUSE);
    await new Promise((wake) => setTimeout(wake, Math.min(pause, left)));
  }
}

function addressOf(url) {
  const isPath = String(url).startsWith("/") && globalThis.location;
  const address = isPath ? new URL(url, location.href).href : String(url).trim();
  if (!/^https?:\/\/[^/]/.test(address)) {
    throw new TypeError(`A server's address starts with http://, https:// or /, unlike "${url}".`);
  }
  return address.replace(/\/+$/, "");
}

function pathOf(match) {
  const id = match?.id ?? match;
  if (typeof id !== "string" || !id) throw new TypeError(`Expected a match or its id, but got ${match}.`);
  return `/api/matches/${encodeURIComponent(id)}`;
}

// Not `crypto.randomUUID`, which a page on plain http lacks.
function newKey() {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function refusalIn(reply, problem) {
  if (problem?.code && problem.detail) return new Refused(reply.status, problem.code, problem.detail);
  return new Refused(reply.status, "not_parlour", `${reply.url} answered ${reply.status}, and not as the game server does.`);
}

function ignoring(...codes) {
  return (error) => {
    if (!(error instanceof Refused && codes.includes(error.code))) throw error;
  };
}
