// Keeps strokes within a drawing's limits, by leaving out the points that matter least.

// How far a line may stray from the hand's, on a side of 1,000. The first is too little to see.
const TOLERANCES = [1.5, 3, 6];

const pointsIn = (strokes) => strokes.reduce((sum, { points }) => sum + points.length / 2, 0);

// Gives the strokes with one more, or null if it cannot be made to fit.
export function withStroke(strokes, stroke, { mostStrokes, mostPoints }) {
  if (strokes.length >= mostStrokes) return null;
  for (const tolerance of TOLERANCES) {
    const earlier = tolerance === TOLERANCES[0] ? strokes : strokes.map((each) => simplified(each, tolerance));
    const all = [...earlier, simplified(stroke, tolerance)];
    if (pointsIn(all) <= mostPoints) return all;
  }
  return null;
}

// The method of Ramer, Douglas and Peucker: keep the point that is farthest out, and divide there.
function simplified(stroke, tolerance) {
  const { points } = stroke;
  const last = points.length - 2;
  const kept = new Set([0, last]);
  for (const spans = [[0, last]]; spans.length; ) {
    const [from, to] = spans.pop();
    let [farthest, most] = [0, tolerance];
    for (let at = from + 2; at < to; at += 2) {
      const distance = distanceFromLine(points, at, from, to);
      if (distance > most) [farthest, most] = [at, distance];
    }
    if (!farthest) continue;
    kept.add(farthest);
    spans.push([from, farthest], [farthest, to]);
  }
  return { ...stroke, points: points.filter((_, at) => kept.has(at - (at % 2))) };
}

// The line stops at its ends, or a stroke that doubles back would lose its tip.
function distanceFromLine(points, at, from, to) {
  const [x, y] = [points[at] - points[from], points[at + 1] - points[from + 1]];
  const [across, down] = [points[to] - points[from], points[to + 1] - points[from + 1]];
  const along = Math.min(Math.max((x * across + y * down) / (across ** 2 + down ** 2) || 0, 0), 1);
  return Math.hypot(x - along * across, y - along * down);
}
