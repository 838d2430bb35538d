// A series is { t: [seconds, rising], v: [the value from each of those times on] }.

export function countUntil(times, t) {
  let [low, high] = [0, times.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (times[middle] <= t) low = middle + 1;
    else high = middle;
  }
  return low;
}

export const valueAt = (series, t, before = "") => series.v[countUntil(series.t, t) - 1] ?? before;

// Yields [start, end, value] for what is in force between two times.
export function* spans(series, from, to) {
  for (let i = Math.max(0, countUntil(series.t, from) - 1); i < series.t.length && series.t[i] < to; i++) {
    yield [Math.max(series.t[i], from), Math.min(series.t[i + 1] ?? to, to), series.v[i]];
  }
}
