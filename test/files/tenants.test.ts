import fs from 'node:fs/promises';
import path from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { createCompiler } from 'promptc';
import { expect, test } from 'vitest';
import { folder, skill, write } from '../support/project.js';

const IN_FLIGHT = 50;

const filesOf = (tenant, round) => ({
  'AGENTS.md': `Rules of tenant-${tenant}, round ${round}.`,
  'MEMORY.md': `Memory of tenant-${tenant}, round ${round}.`,
  'skills/own/SKILL.md': skill('own', `Skill of tenant-${tenant}, round ${round}.`),
});

test.each([
  [500, 'without plugins', []],
  [100, 'with a hook that makes compiles overlap', [{ name: 'slow', hooks: { 'agent:bootstrap': () => nextTurn() } }]],
])('one compiler keeps %i changing workspaces apart, %s', async (tenants, _, plugins) => {
  const root = folder();
  const dirOf = (tenant) => path.join(root, String(tenant));
  for (let tenant = 0; tenant < tenants; tenant++) write(dirOf(tenant), filesOf(tenant, 0));
  const compiler = await createCompiler({ hermetic: true, plugins });

  const churn = async (tenant) => {
    for (const [name, text] of Object.entries(filesOf(tenant, 1))) {
      await fs.rm(path.join(dirOf(tenant), name));
      await fs.writeFile(path.join(dirOf(tenant), name), text);
    }
  };
  const serve = async (tenant) => {
    await nextTurn();
    const prompt = await compiler.compile({ workspace: dirOf(tenant), files: { 'USER.md': `Is tenant-${tenant}.` } });
    expect(new Set(JSON.stringify(prompt).match(/tenant-\d+/g))).toEqual(new Set([`tenant-${tenant}`]));
    return prompt;
  };
  const work = async (first) => {
    for (let tenant = first; tenant < tenants; tenant += IN_FLIGHT) {
      await serve(tenant);
      const churning = churn(tenant);
      await serve(tenant);
      await serve(tenant);
      await churning;
      expect((await serve(tenant)).text.match(/round \d/g)).toEqual(['round 1', 'round 1', 'round 1']);
    }
  };
  await Promise.all(Array.from({ length: IN_FLIGHT }, (_, first) => work(first)));
});
