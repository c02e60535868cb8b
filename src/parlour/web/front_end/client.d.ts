// The types of client.js. Keep the two files side by side.

/** A game's own JSON. `parlour types GAME` prints one for any game. */
export interface AnyGame {
  name: string;
  options: any;
  move: { type: string };
  event: { type: string };
  view: any;
}

/** For a client that is given no game: moves and events may have any fields. */
export interface UntypedGame extends AnyGame {
  move: { type: string; [field: string]: any };
  event: { type: string; [field: string]: any };
}

/** A moment on the server's clock, in ISO 8601. */
export type Time = string;

export type Status = "open" | "playing" | "done" | "parked";

export interface Me {
  id: string;
  name: string;
  chips: number;
}

export interface Player {
  seat: number;
  name: string;
  bot: string | null;
  connected: boolean;
  clock?: { left: number; deadline: Time | null; missed: number };
  rating?: number;
  rating_change?: number;
  /** They have left, and their seat is kept for them. */
  away?: boolean;
}

/** An open request. Only your own have a name, moves, a prompt and data. */
export interface Waiting<G extends AnyGame = UntypedGame> {
  seat: number;
  deadline: Time | null;
  name?: string;
  moves?: G["move"]["type"][];
  prompt?: string;
  data?: any;
}

export interface Between {
  between: [number, number];
  step: number;
}

export interface Subset<Item> {
  subset: Item[];
  least: number;
  most: number;
}

/** A move in which a number may be left open as a range, and a list as a subset. */
export type Choice<Move> = { [Field in keyof Move]: Move[Field] | Open<Move[Field]> };

export type Open<Value> = Value extends number ? Between : Value extends (infer Item)[] ? Subset<Item> : never;

export interface Result {
  winners: number[];
  payouts: { [seat: string]: number };
  rake: number;
  scores?: { [seat: string]: number };
  places?: { [seat: string]: number };
}

/** One seat's line in the final order. Places run 1, 1, 3. */
export interface Standing {
  seat: number;
  name: string;
  place: number;
  outcome: "won" | "lost" | "drawn" | "resigned" | "cashed_out";
  /** At a cash table, the chips that the player won or lost. */
  score?: number;
  /** Why the seat did not finish. */
  left?: "resigned" | "out_of_time" | "absent";
}

export interface TimeBank {
  seconds: number;
  increment?: number;
}

/** A match as your seat sees it, or else as a spectator does. */
export interface Match<G extends AnyGame = UntypedGame> {
  id: string;
  game: G["name"];
  status: Status;
  seq: number;
  seat: number | null;
  now: Time;
  /** Null while the match is open or parked. */
  view: G["view"] | null;
  waiting: Waiting<G>[];
  legal: G["move"][];
  choices: Choice<G["move"]>[];
  events: G["event"][];
  result: Result | null;
  seats: number;
  players: Player[];
  /** The best first, once the match has a result. */
  standings?: Standing[];
  can_undo?: boolean;
  /** Why the step that you have just made cannot be taken back. */
  cannot_undo?: string;
  /** From this time you may claim the win, since only stand-ins are left against you. */
  claim_from?: Time;
  options?: G["options"];
  stake?: number;
  clock?: number;
  time_bank?: TimeBank;
  out_of_time?: number[];
  practice?: boolean;
  quick?: boolean;
  private?: boolean;
  free_seats?: number;
  former?: { seat: number; name: string; chips: number | null }[];
  rematch?: string;
  called_off?: "void" | "expired" | "abandoned";
  /** The room code, while the match can be joined. */
  code?: string;
  locked?: boolean;
  /** Why the game would refuse a newcomer just now. */
  cannot_join?: string;
  /** The host's name. Only the host is sent the next four. */
  host?: string;
  is_host?: boolean;
  host_moves?: G["move"][];
  host_choices?: Choice<G["move"]>[];
  muted?: { speaker: string; name: string }[];
}

export interface ChatMessage {
  id: string;
  at: Time;
  speaker: string;
  name: string;
  seat: number | null;
  channel: string;
  text: string;
}

export interface QuickTerms<G extends AnyGame = UntypedGame> {
  seats?: number;
  options?: G["options"];
}

export interface Terms<G extends AnyGame = UntypedGame> extends QuickTerms<G> {
  /** False to host the table and take no seat. */
  seated?: boolean;
  bots?: string[];
  private?: boolean;
  clock?: number;
  time_bank?: TimeBank;
  practice?: boolean;
  /** With a key of your own, the same call after a reload finds the same match. */
  key?: string;
}

export interface ClientOptions {
  /** The seconds for which to wait out an outage: 300 by default, and it may be `Infinity`. */
  patience?: number;
}

export interface WatchOptions {
  /** Give the events of the steps after this one. By default, all of them. */
  after?: number;
  /** Aborting it ends the loop, with no error. */
  signal?: AbortSignal;
  /** Go on past the end, for the offer of a rematch and for talk. */
  pastTheEnd?: boolean;
  /** Called when the socket is ready, and when it is lost. */
  onConnection?: (isConnected: boolean) => void;
  /** Called once with each message that you may read, earlier ones too. */
  onChat?: (message: ChatMessage) => void;
}

/** A match, or its id. */
export type Which = string | { id: string; seq?: number };

/** The server said no. `code` is a stable word, and `detail` is for a person. */
export class Refused extends Error {
  constructor(status: number, code: string, detail: string);
  status: number;
  code: string;
  detail: string;
}

/** The client ran out of patience. Its last request may or may not have had its effect. */
export class Unreachable extends Error {}

/** Whether your seat is asked for a move. */
export function isMyTurn(match: Match<AnyGame>): boolean;

/** One player on one server. Any request may fail with `Refused` or `Unreachable`. */
export class Client<G extends AnyGame = UntypedGame> {
  /** `url` may have a prefix, and "/" is the page's own origin. With no token, it can only watch. */
  constructor(url: string | URL, token?: string | null, options?: ClientOptions);
  /** Makes a new player. Keep its `token` to be that player again. */
  static guest<G extends AnyGame = UntypedGame>(url: string | URL, name: string, options?: ClientOptions): Promise<Client<G>>;

  readonly url: string;
  token: string | null;

  me(): Promise<Me>;
  /** Takes the daily top-up, if one is due. */
  topUp(): Promise<Me>;

  create(game: G["name"], terms?: Terms<G>): Promise<Match<G>>;
  /** Seats you with whoever is waiting for the same, or else opens a table. */
  quick(game: G["name"], terms?: QuickTerms<G>): Promise<Match<G>>;
  /** Open tables, or with `mine` your own matches, newest first. They have no `events`. */
  matches(filter?: { game?: G["name"]; status?: Status; mine?: boolean }): AsyncGenerator<Match<G>, void>;
  match(match: Which): Promise<Match<G>>;
  /** The match that has this room code. */
  byCode(code: string): Promise<Match<G>>;
  join(match: Which): Promise<Match<G>>;
  /** As its host, starts a match with those who are seated. */
  start(match: Which): Promise<Match<G>>;
  leave(match: Which): Promise<void>;
  resign(match: Which): Promise<Match<G>>;
  /** Ends the match as the others' resignation, once its `claim_from` has passed. */
  claim(match: Which): Promise<Match<G>>;
  rematch(match: Which): Promise<Match<G>>;

  /** Given a match and not an id, the move is `stale` if the request that it answers has closed. */
  move(match: Which, move: G["move"], options?: { key?: string }): Promise<Match<G>>;
  /** Takes back your last step. Given a match and not an id, only if nothing has happened since. */
  undo(match: Which): Promise<Match<G>>;

  say(match: Which, text: string, options?: { channel?: string }): Promise<ChatMessage>;
  /** The messages that you may read, oldest first. */
  chat(match: Which): Promise<ChatMessage[]>;

  /** The match now and whenever it changes, until it is done. Each event is given once, in order. */
  watch(match: Which, options?: WatchOptions): AsyncGenerator<Match<G>, void>;

  /** The server's time, in milliseconds as `Date.now()` gives them. */
  now(): number;
  secondsLeft(deadline: Time): number;

  /** Any other route. It is sent until it is answered, so give a `key` where the route takes one. */
  request<Reply = any>(method: string, path: string, body?: object): Promise<Reply>;
}
