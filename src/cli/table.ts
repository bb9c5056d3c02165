import { formatNumber } from '../authoring/wording.js';
import type { Paint, Style } from './terminal.js';

/** A number is aligned right, and text left. */
export type Cell = string | number | { readonly text: string; readonly style: Style };

const BAR_WIDTH = 20;
const EIGHTHS = ['', '▏', '▎', '▍', '▌', '▋', '▊', '▉'];

/** A bar for a `part` from 0 to 1. Anything above 0 shows. */
export function bar(part: number, style: Style): Cell {
  const eighths = Math.ceil(Math.min(1, part || 0) * BAR_WIDTH * 8);
  return { text: '█'.repeat(Math.floor(eighths / 8)) + EIGHTHS[eighths % 8], style };
}

/** Indented lines with aligned columns. A heading is aligned as the cells under it are. */
export function table(rows: readonly (readonly Cell[])[], paint: Paint, headings: readonly string[] = []): string {
  const all = headings.length > 0 ? [headings.map((text): Cell => ({ text, style: 'dim' })), ...rows] : rows;
  const columns = (all[0] ?? []).map((_, column) => ({
    width: all.reduce((widest, row) => Math.max(widest, textOf(row[column] ?? '').length), 0),
    isNumeric: rows.some((row) => typeof row[column] === 'number'),
  }));
  const format = (cell: Cell, column: number): string => {
    const { width = 0, isNumeric = false } = columns[column] ?? {};
    const text = textOf(cell);
    const padding = ' '.repeat(Math.max(0, width - text.length));
    const painted = paint(typeof cell === 'object' && text !== '' ? cell.style : [], text);
    return isNumeric ? padding + painted : painted + padding;
  };
  return all.map((row) => `  ${row.map(format).join('  ')}`.trimEnd()).join('\n');
}

function textOf(cell: Cell): string {
  if (typeof cell === 'number') return formatNumber(cell);
  return (typeof cell === 'string' ? cell : cell.text).replaceAll('\n', ' ');
}
