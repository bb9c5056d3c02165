import { once } from './lazy.js';

const DAY_MS = 86_400_000;
const WEEKDAYS = ['Sunday', 'Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday'];
const INSTANT = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d:?\d\d)$/;

const listedZones = once(() => ['UTC', ...Intl.supportedValuesOf('timeZone')]);

function dateFormat(timeZone: string): Intl.DateTimeFormat {
  return new Intl.DateTimeFormat('en-US', { timeZone, year: 'numeric', month: '2-digit', day: '2-digit' });
}

/** The zone in its proper letter case, or undefined if there is no such zone. */
export function knownTimeZone(name: string): string | undefined {
  // The list lacks aliases, but the first formatter of a process costs 20 ms.
  const listed = listedZones().find((zone) => zone.toLowerCase() === name.toLowerCase());
  if (listed) return listed;
  try {
    // It throws on an unknown zone.
    dateFormat(name);
    return name;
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

/** Gives the date of an instant, as YYYY-MM-DD. */
export type Calendar = (instant: number) => string;

export const utcDate: Calendar = (instant) => new Date(instant).toISOString().slice(0, 10);

export function calendarOf(timeZone = 'UTC'): Calendar {
  if (timeZone === 'UTC') return utcDate;
  const format = once(() => dateFormat(timeZone));
  return (instant) => {
    const [month, day, year = ''] = format().format(instant).split('/');
    return `${year.padStart(4, '0')}-${month}-${day}`;
  };
}

export function addDays(date: string, days: number): string {
  return utcDate(Date.parse(date) + days * DAY_MS);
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
