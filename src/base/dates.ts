import { once } from './lazy.js';

const DAY_MS = 86_400_000;
const WEEKDAYS = ['Sunday', 'Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday'];
const INSTANT = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d:?\d\d)$/;

const listedZones = once(() => ['UTC', ...Intl.supportedValuesOf('timeZone')]);
const formats = new Map<string, Intl.DateTimeFormat>();

function dateFormat(timeZone: string): Intl.DateTimeFormat {
  const key = timeZone.toLowerCase();
  const format =
    formats.get(key) ??
    new Intl.DateTimeFormat('en-US', { timeZone, year: 'numeric', month: '2-digit', day: '2-digit' });
  formats.set(key, format);
  return format;
}

/** The zone in its proper letter case, or undefined if there is no such zone. */
export function knownTimeZone(name: string): string | undefined {
  // The list lacks aliases, but the first formatter of a process costs 20 ms.
  const listed = listedZones().find((zone) => zone.toLowerCase() === name.toLowerCase());
  try {
    return listed ?? (dateFormat(name) && name);
  } catch {
    return undefined;
  }
}

/** Milliseconds since 1970. A time without an offset is refused, since it would depend on the host's zone. */
export function parseInstant(text: string): number | undefined {
  const [, day, time, offset] = INSTANT.exec(text.toUpperCase()) ?? [];
  const instant = Date.parse(`${day}T${time}${offset}`);
  // Date.parse rolls 30 February over into March.
  return day && !Number.isNaN(instant) && addDays(day, 0) === day ? instant : undefined;
}

/** The date as YYYY-MM-DD. */
export function localDate(instant: number, timeZone = 'UTC'): string {
  if (timeZone === 'UTC') return new Date(instant).toISOString().slice(0, 10);
  const [month, day, year = ''] = dateFormat(timeZone).format(instant).split('/');
  return `${year.padStart(4, '0')}-${month}-${day}`;
}

export function addDays(date: string, days: number): string {
  return localDate(Date.parse(date) + days * DAY_MS);
}

export function weekdayOf(date: string): string | undefined {
  return WEEKDAYS[new Date(date).getUTCDay()];
}

/** Reads `30m`, `1h30m` or a bare number of minutes. Blank counts as zero. */
export function readInterval(interval: string | number): 'positive' | 'zero' | 'unreadable' {
  const text = String(interval).trim();
  if (!/^(\d+(\.\d+)?((ms|s|m|h|d)\d+(\.\d+)?)*(ms|s|m|h|d)?)?$/i.test(text)) return 'unreadable';
  return /[1-9]/.test(text) ? 'positive' : 'zero';
}
