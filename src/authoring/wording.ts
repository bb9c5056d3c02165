// How reports write numbers and lists. The page's script uses this too, so it imports nothing.

export function formatNumber(number: number): string {
  return String(number).replace(/\B(?=(\d{3})+$)/g, ',');
}

export function signed(number: number): string {
  return `${number < 0 ? '' : '+'}${formatNumber(number)}`;
}

/** `share` is from 0 to 1. */
export function percent(share: number): string {
  return `${Math.round(share * 100)}%`;
}

/** The first `most` names, and how many more there are. */
export function listSome(names: readonly string[], most: number): string {
  const more = names.length > most ? ` and ${names.length - most} more` : '';
  return names.slice(0, most).join(', ') + more;
}
