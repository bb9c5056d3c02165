import { expect, test } from 'vitest';
import { compileJson, folder } from '../support/project.js';

const HOMES = {
  list: { list: [{ id: 'main' }, { id: 'Work', workspace: '~/work' }] },
  entries: { entries: { main: { default: true }, work: { workspace: '~/work' } } },
};
const OVERLAYS = {
  list: 'agents: { list: [{ id: work, bootstrapMaxChars: 200 }] }',
  entries: 'agents: { entries: { work: { bootstrapMaxChars: 200 } } }',
};

test.each(Object.keys(HOMES).flatMap((home) => Object.keys(OVERLAYS).map((overlay) => [overlay, home])))(
  "a setting under agents.%s changes only that of one agent in the home's agents.%s",
  (overlay, home) => {
    const dir = folder({
      '.openclaw/openclaw.json': JSON.stringify({ agents: HOMES[home] }),
      '.openclaw/workspace/MEMORY.md': 'Of main. '.repeat(50),
      'work/MEMORY.md': 'Of work. '.repeat(50),
      'promptc.yaml': OVERLAYS[overlay],
    });
    const [main, work] = [[], ['--agent', 'work']].map(
      (args) => compileJson(dir, ['--openclaw', ...args], { PATH: '' }).stable,
    );
    expect(main).toContain('Of main. '.repeat(49));
    expect(work).toMatch(/Of work\..*\n\[Cut from MEMORY\.md/);
    expect(work).not.toContain('Of main.');
  },
);
