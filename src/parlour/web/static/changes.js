// Rebuilds a table's messages from what changed since the last one. `web/live/changes.py` is the sender.

const [TIME_AT, PLAN_SIZE_AT, PLAN_AT] = [0, 8, 12];
const WINDOW = 2 ** 15;

// A browser's inflater takes no dictionary, so `known` goes first as a block that is not compressed.
async function inflate(bytes, known) {
  const size = known.length;
  const block = new Uint8Array(5 + size + bytes.byteLength);
  block.set([0, size, size >> 8, ~size, ~size >> 8]);
  block.set(known, 5);
  block.set(new Uint8Array(bytes), 5 + size);
  const all = await new Response(new Response(block).body.pipeThrough(new DecompressionStream("deflate-raw"))).arrayBuffer();
  return new TextDecoder("utf-8", { ignoreBOM: true }).decode(all.slice(size));
}

function runsOf(plan) {
  const runs = [];
  for (let at = 0, end = 0; at < plan.length; at += 3) {
    const start = end + plan[at];
    end = start + plan[at + 1];
    runs.push({ start, end, adding: plan[at + 2] });
  }
  return runs;
}

function dropped(old, runs) {
  const isKept = new Uint8Array(old.length);
  for (const { start, end } of runs) isKept.fill(1, start, end);
  return old.filter((_, at) => !isKept[at]);
}

function rebuilt(old, runs, added) {
  let taken = 0;
  return runs.flatMap(({ start, end, adding }) => old.slice(start, end).concat(added.slice(taken, (taken += adding))));
}

// Gives a reader for one socket, which must be handed every binary message in order.
export function readChanges() {
  let parts = [];
  return async (frame) => {
    const numbers = new DataView(frame);
    const addedAt = PLAN_AT + numbers.getUint32(PLAN_SIZE_AT);
    const [partPlan, linePlan, lengths] = JSON.parse(new TextDecoder().decode(frame.slice(PLAN_AT, addedAt)));
    const [partRuns, lineRuns] = [runsOf(partPlan), runsOf(linePlan)];
    const lines = dropped(parts, partRuns).join("\n").split("\n");
    const known = new TextEncoder().encode(dropped(lines, lineRuns).join("\n"));
    const added = (await inflate(frame.slice(addedAt), known.slice(-WINDOW))).split("\n");
    const newLines = rebuilt(lines, lineRuns, added);
    let taken = 0;
    parts = rebuilt(parts, partRuns, lengths.map((count) => newLines.slice(taken, (taken += count)).join("\n")));
    const now = new Date(Number(numbers.getBigInt64(TIME_AT) / 1000n)).toISOString();
    return { ...JSON.parse(parts[0].replaceAll("\n", "")), html: parts.slice(1).join(""), now };
  };
}
