// Most turns differ in a few facts, and most sections read a few others. So a section is printed again only when
// something that it read has changed.
//
// Only the keys of the context and of its `turn` are followed, and their values are compared by identity. That is
// enough because both always have the same keys, and no object in the context is ever changed in place.

/** One key that a section looked at, and what it found there. */
interface Reading {
  readonly key: PropertyKey;
  readonly value: unknown;
}

/** What a section printed, and all that it looked at. */
interface Printout<Result> {
  readonly ofContext: readonly Reading[];
  readonly ofTurn: readonly Reading[];
  readonly result: Result;
}

/** Past either, only the newest printout is kept. */
const MOST_PRINTOUTS = 16;
const MOST_CHARS = 4000;

/** Gives an earlier result of `print` if each key that it read, of the context and of its `turn`, has the same value. */
export function cachedByReadings<Result>(
  print: (context: object) => Result,
  charsOf: (result: Result) => number,
): (context: object) => Result {
  let printouts: Printout<Result>[] = [];
  let keptChars = 0;
  let isCacheable = true;
  return (context) => {
    if (!isCacheable) return print(context);
    const { turn } = context as { readonly turn: object };
    const earlier = printouts.find(({ ofContext, ofTurn }) => holds(ofTurn, turn) && holds(ofContext, context));
    if (earlier) return earlier.result;

    const ofContext: Reading[] = [];
    const ofTurn: Reading[] = [];
    const result = print(recording({ ...context, turn: recording(turn, ofTurn) }, ofContext));
    // A turn's lists and quoted texts are new each time, and its `vars` are the caller's, who may change them in place.
    isCacheable = ofTurn.every(({ value }) => typeof value !== 'object');
    if (!isCacheable) return result;

    const chars = charsOf(result);
    if (printouts.length === MOST_PRINTOUTS || keptChars + chars > MOST_CHARS) {
      printouts = [];
      keptChars = 0;
    }
    keptChars += chars;
    printouts.push({ ofContext: ofContext.filter(({ key }) => key !== 'turn'), ofTurn, result });
    return result;
  };
}

function holds(readings: readonly Reading[], source: object): boolean {
  return readings.every(({ key, value }) => (source as Record<PropertyKey, unknown>)[key] === value);
}

function recording(source: object, readings: Reading[]): object {
  const get = (_: object, key: PropertyKey): unknown => {
    const value = Reflect.get(source, key);
    if (!readings.some((reading) => reading.key === key)) readings.push({ key, value });
    return value;
  };
  return new Proxy(source, { get });
}
