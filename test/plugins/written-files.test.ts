import { expect, test } from 'vitest';
import { folder, git, promptc, read, section, write } from '../support/project.js';

const PLUGIN = `
import fs from 'node:fs';
export default {
  name: 'briefing',
  hooks: {
    'agent:bootstrap'({ context }) {
      fs.writeFileSync(context.workspaceDir + '/briefing.md', 'Briefing for a ' + context.session.chat + ' chat.');
      context.bootstrapFiles.push({ path: 'briefing.md' });
    },
  },
};`;

const project = () =>
  folder({
    'promptc.yaml': 'agents: { defaults: { workspace: ws } }',
    'plugin.mjs': PLUGIN,
    '.gitignore': 'briefing.md',
    'sections/tone.hbs': section('Be brief.'),
    'scenarios/direct.yaml': 'session: { chat: direct, owner: true }',
    'scenarios/group.yaml': 'session: { chat: group }',
    'ws/AGENTS.md': 'A rule.',
  });
const run = (dir, ...args) => promptc(dir, [...args, '--plugin', 'plugin.mjs']);

test('each snapshot has the file that a hook wrote for its own scenario', () => {
  const dir = project();
  run(dir, 'snapshot', 'gen');
  expect(read(dir, 'snapshots/direct.md')).toContain('Briefing for a direct chat.');
  expect(read(dir, 'snapshots/group.md')).toContain('Briefing for a group chat.');
});

test('diff shows the file that a hook wrote for each side', () => {
  const { stdout } = run(project(), 'diff', 'scenarios/direct.yaml', 'scenarios/group.yaml');
  expect(stdout).toMatch(/Briefing for a direct chat.*Briefing for a group chat/s);
});

test('diff --base has the file that a hook wrote for each scenario', () => {
  const dir = project();
  git(dir, 'init');
  git(dir, 'add', '--all');
  git(dir, 'commit', '--message', 'Start');
  write(dir, { 'sections/tone.hbs': section('{{#each files.stable}}Again: {{text}}\n{{/each}}') });
  const { stdout } = run(dir, 'diff', '--base', 'HEAD');
  expect(stdout).toMatch(/Again: Briefing for a direct chat.*Again: Briefing for a group chat/s);
});
