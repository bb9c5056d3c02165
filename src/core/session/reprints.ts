// Most turns differ in a few facts, and most sections read a few others. So a section is printed again only when
// something that it read has changed.

type Read = { readonly key: PropertyKey; readonly value: unknown };

/** What a section printed, and all that it looked at. */
interface Printing<Result> {
  readonly ofContext: readonly Read[];
  readonly ofTurn: readonly Read[];
  readonly result: Result;
}

/** Past either, only the newest printing is kept. */
const MOST_PRINTINGS = 16;
const MOST_CHARS = 4000;

/** Gives an earlier result of `print` if each key that it read, of the context and of its `turn`, has the same value. */
export function reusingPrintings<Result>(
  print: (context: object) => Result,
  charsOf: (result: Result) => number,
): (context: object) => Result {
  let printings: Printing<Result>[] = [];
  let chars = 0;
  let mayRepeat = true;
  return (context) => {
    if (!mayRepeat) return print(context);
    const { turn } = context as { readonly turn: object };
    const earlier = printings.find(({ ofContext, ofTurn }) => holds(ofTurn, turn) && holds(ofContext, context));
    if (earlier) return earlier.result;

    const reads: Read[] = [];
    const ofTurn: Read[] = [];
    const result = print(recording({ ...context, turn: recording(turn, ofTurn) }, reads));
    // A turn's lists and quoted texts are new objects each time.
    mayRepeat = ofTurn.every(({ value }) => typeof value !== 'object');
    chars += charsOf(result);
    if (printings.length === MOST_PRINTINGS || chars > MOST_CHARS) [printings, chars] = [[], charsOf(result)];
    if (mayRepeat) printings.push({ ofContext: reads.filter(({ key }) => key !== 'turn'), ofTurn, result });
    return result;
  };
}

function holds(reads: readonly Read[], source: object): boolean {
  return reads.every(({ key, value }) => (source as Record<PropertyKey, unknown>)[key] === value);
}

function recording(source: object, reads: Read[]): object {
  const get = (_: object, key: PropertyKey): unknown => {
    const value = Reflect.get(source, key);
    if (!reads.some((read) => read.key === key)) reads.push({ key, value });
    return value;
  };
  return new Proxy(source, { get });
}
