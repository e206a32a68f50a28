/** Consecutive samples, from `first`. In a loop they may carry on past the last sample and round to the start. */
interface Span {
  first: number;
  length: number;
}

/** The runs of samples for which `flags` is true. */
export function spansOf(flags: readonly boolean[], loops: boolean): Span[] {
  const spans: Span[] = [];
  flags.forEach((flag, at) => {
    if (flag && flags[at - 1]) spans[spans.length - 1].length++;
    else if (flag) spans.push({ first: at, length: 1 });
  });
  if (!loops || spans.length < 2 || !flags[0] || !flags.at(-1)) return spans;
  spans[spans.length - 1].length += spans[0].length;
  return spans.slice(1);
}

/** `flags` with the gaps, and then the runs, of fewer than `shortest` samples taken out. */
export function debounced(flags: readonly boolean[], shortest: number, loops: boolean): boolean[] {
  const result = [...flags];
  for (const fleeting of [false, true]) {
    const matches = result.map((flag) => flag === fleeting);
    for (const { first, length } of spansOf(matches, loops)) {
      for (let at = first; length < shortest && at < first + length; at++) result[at % result.length] = !fleeting;
    }
  }
  return result;
}
