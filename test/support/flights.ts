/** The spans, in seconds, for which none of a clip's feet is down. */
export function flightsOf({ contacts, duration }): [number, number][] {
  const flights = [];
  let until = 0;
  for (const { start, end } of [...contacts.toSorted((a, b) => a.start - b.start), { start: duration }]) {
    if (start > until + 1e-4) flights.push([until, start]);
    until = Math.max(until, end);
  }
  return flights;
}

export const longestFlightOf = (clip) => flightsOf(clip).sort((a, b) => b[1] - b[0] - (a[1] - a[0]))[0];
