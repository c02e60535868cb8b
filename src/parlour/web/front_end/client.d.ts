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

// `make clients` writes from here.

/** This is one seat's part of the table's clock. */
export interface PlayersClock {
  /** The seconds that it had at the last step. */
  left: number;
  /** When its time ends, if it is running. */
  deadline: Time | null;
  /** How many turns in a row it has let run out. */
  missed: number;
}

/** A `Player` is whoever sits in one seat of a match. */
export interface Player {
  /** The seat's number. */
  seat: number;
  /** Their name at this table. */
  name: string;
  /** The bot that plays the seat, if one does. */
  bot: string | null;
  /** Whether they have the match's page or socket open. */
  connected: boolean;
  /** Their team. Whoever has not chosen one is placed at the start. */
  team?: string;
  /** Their role in that team. */
  role?: string;
  /** Their time, at a table with a clock. */
  clock?: PlayersClock;
  /** Whether they have left, and their seat is kept for them. */
  away?: boolean;
  /** Their rating at this game, if they are signed in and the match may be rated. */
  rating?: number;
  /** What the match did to their rating, once it has ended. */
  rating_change?: number;
}

/** A `Waiting` is one open request. Only your own have a name, moves, a prompt and data. */
export interface Waiting<G extends AnyGame = UntypedGame> {
  /** The seat that is asked. */
  seat: number;
  /** When its time to answer ends, if it does. */
  deadline: Time | null;
  /** The name of the wait in the rules. */
  name?: string;
  /** The types of move that would answer it. */
  moves?: G["move"]["type"][];
  /** What the rules ask, in words. */
  prompt?: string;
  /** What the rules show along with the question. */
  data?: any;
  /** Whether the request may stay open after a move, as that of a lobby or a trade does. */
  ongoing?: boolean;
}

/** A standing is one seat's line in the final order of a match. */
export interface Standing {
  seat: number;
  name: string;
  /** Places count from 1. Seats that tie share one, and the next is skipped: 1, 1, 3. */
  place: number;
  outcome: "won" | "lost" | "drawn" | "resigned" | "cashed_out";
  /** At a cash table, this is the number of chips that the player won or lost. */
  score?: number;
  /** Why the seat did not finish, if it did not. */
  left?: "resigned" | "out_of_time" | "absent";
  /** The name of its team. Members share a place, and places count teams: 1, 1, 2, 2. */
  team?: string;
}

/** This is someone who left the match while it was being played. */
export interface FormerPlayer {
  /** The seat that they had. */
  seat: number;
  /** Their name at this table. */
  name: string;
  /** What they cashed out with, if they did. */
  chips: number | null;
}

/** A `Member` is one line of a room's tally. */
export interface Member {
  /** Their name at the last table where they played. */
  name: string;
  /** How many of the room's matches they have played to a result. */
  played: number;
  /** How many of those they won. */
  won: number;
}

/** This is someone whom the host has muted. */
export interface Muted {
  /** The word that stands for them in the chat. */
  speaker: string;
  /** Their name. */
  name: string;
}

/** A time bank is each seat's time for the whole match. */
export interface TimeBank {
  /** What each seat starts with. */
  seconds: number;
  /** The seconds that a seat gains for each turn that it ends. */
  increment?: number;
}

/** A `Match` is a match as your seat sees it, or else as a spectator does. */
export interface Match<G extends AnyGame = UntypedGame> {
  /** The match's id. */
  id: string;
  /** The game's name. */
  game: G["name"];
  /** Whether it is waiting for players, in play, over, or set aside until its rules are mended. */
  status: Status;
  /** The steps so far: 0 while it is open, and 1 after the deal. */
  seq: number;
  /** Your seat, if you have one. */
  seat: number | null;
  /** The server's time, to count down from. */
  now: Time;
  /** How many it takes to start, and in play how many there are. */
  seats: number;
  /** Whoever has each seat that is taken. */
  players: Player[];
  /** The game's own options. */
  options?: G["options"];
  /** In a game that takes latecomers, how many more may sit down. */
  free_seats?: number;
  /** Why the game would refuse a newcomer just now. */
  cannot_join?: string;
  /** What your seat sees. There is none while the match is open or parked. */
  view: G["view"] | null;
  /** The open requests, less those that are other seats' secrets. */
  waiting: Waiting<G>[];
  /** Your moves that can be listed. */
  legal: G["move"][];
  /** Your moves that have a field left open, as a range, a subset or amounts. */
  choices: Choice<G["move"]>[];
  /** The events that you may see, of the steps that this tells of. */
  events: G["event"][];
  /** Whether you have a step to take back. */
  can_undo?: boolean;
  /** Why the step that you have just made stands, though your turn goes on. */
  cannot_undo?: string;
  /** How the match ended. A match that was called off has none. */
  result: Result | null;
  /** The final order, the best first, once the match has a result. */
  standings?: Standing[];
  /** Why the match ended with no result. */
  called_off?: "void" | "expired" | "abandoned";
  /** The chips that each seat puts in. */
  stake?: number;
  /** The seats whose time bank ran out. */
  out_of_time?: number[];
  /** Whether Play now opened the table. */
  quick?: boolean;
  /** The room code, while there is a free seat. At a room's later tables, until the end. */
  code?: string;
  /** The last twelve who left in play. */
  former?: FormerPlayer[];
  /** From this time you may claim the win, since only stand-ins are left against you. */
  claim_from?: Time;
  /** The host's name. */
  host?: string;
  /** Whether you are the host. */
  is_host?: boolean;
  /** For the host alone: their own moves that can be listed. */
  host_moves?: G["move"][];
  /** For the host alone: their own moves that have a field left open. */
  host_choices?: Choice<G["move"]>[];
  /** The id of the room's next match, if you are in the room. */
  next?: string;
  /** Between a room's matches: the twelve who have won the most of them, the best first. */
  tally?: Member[];
  /** Whether the host has locked the room. */
  locked?: boolean;
  /** For the host alone: those who are muted. */
  muted?: Muted[];
  /** The id of the rematch, while you can join it or are playing in it. */
  rematch?: string;
  /** Whether the rules count chips as usual, while none of the players' own move. */
  practice?: boolean;
  /** The seconds for each wait, after which a move is made for the seat. */
  clock?: number;
  /** Each seat's time for the whole match. Whoever runs out loses. */
  time_bank?: TimeBank;
  /** Whether the table is left out of the lobby. Whoever has its id may still join or watch. */
  private?: boolean;
  /** Whether Play now passes the table over. It does so anyway if the clock is long. */
  for_friends?: boolean;
  /** Whether the host's webhook is told of this table. Only an owner of the server may set it. */
  notices?: boolean;
}

/** These are what a player may ask of a new table. No seed or time is among them. */
export interface Terms<G extends AnyGame = UntypedGame> {
  /** How many it takes to start. By default the fewest, or with no seat of yours the most. */
  seats?: number;
  /** The game's own options. */
  options?: G["options"];
  /** The bots that take the seats after yours. */
  bots?: string[];
  /** With a key of your own, the same request finds the same match again. */
  key?: string;
  /** False hosts the table and takes no seat. */
  seated?: boolean;
  /** The id of a finished match that you host. The new table is the next in its room. */
  after?: string;
  /** Whether the rules count chips as usual, while none of the players' own move. */
  practice?: boolean;
  /** The seconds for each wait, after which a move is made for the seat. */
  clock?: number;
  /** Each seat's time for the whole match. Whoever runs out loses. */
  time_bank?: TimeBank;
  /** Whether the table is left out of the lobby. Whoever has its id may still join or watch. */
  private?: boolean;
  /** Whether Play now passes the table over. It does so anyway if the clock is long. */
  for_friends?: boolean;
  /** Whether the host's webhook is told of this table. Only an owner of the server may set it. */
  notices?: boolean;
}

// `make clients` writes until here.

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
  /** Chooses your team and role before the start. The host may choose for any `seat`. */
  team(match: Which, team: string | null, more?: { role?: string; seat?: number }): Promise<Match<G>>;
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
