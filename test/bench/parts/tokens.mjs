// The size of each side's own text: no files, skills or heartbeat.
import { withSides } from '../contestants.mjs';
import { formatTable } from '../tables.mjs';

export async function tokens(bench) {
  const { countTokens } = await import('gpt-tokenizer/encoding/o200k_base');
  const count = async (side, mode) => String(countTokens((await side.repeat(mode, 0)).text));
  return withSides(bench, bench.workspaces[0], async (sides) => {
    const rows = [];
    for (const mode of ['full', 'minimal'])
      rows.push([mode, ...(await Promise.all(sides.map((side) => count(side, mode))))]);
    return { text: formatTable(['Built-in text, o200k tokens', ...sides.map(({ name }) => name)], rows) };
  });
}
