// Makes the two workspaces, from the starter files and skills of an installed OpenClaw.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { writeFiles } from '../../support/files.mjs';

const FILES = ['AGENTS', 'SOUL', 'IDENTITY', 'USER', 'MEMORY', 'TOOLS', 'HEARTBEAT', 'BOOTSTRAP'];

/** `shown` is what every side must print: OpenClaw's budget starves later files, and 2026.9.6 reads fewer. */
const SHAPES = {
  typical: { skills: 50, sizes: [10_000, 3500, 1200, 1000, 5000, 2000, 500, 1500], shown: { files: 5, skills: 50 } },
  large: {
    skills: 1000,
    sizes: [60_000, 30_000, 5000, 10_000, 200_000, 30_000, 2000, 1500],
    shown: { files: 3, skills: 50 },
  },
};

function filesOf(openclaw, sizes) {
  return FILES.map((name, index) => {
    const starter = path.join(openclaw, 'docs/reference/templates', `${name === 'MEMORY' ? 'USER.dev' : name}.md`);
    const text = fs.readFileSync(starter, 'utf8').replace(/^---[\s\S]*?\n---\n+/, '');
    const filled = ''.padEnd(sizes[index], text).replace(/[\ud800-\udbff]$/, '');
    return [`${name}.md`, filled];
  });
}

function skillsOf(openclaw, count) {
  const fileOf = (name) => path.join(openclaw, 'skills', name, 'SKILL.md');
  const originals = fs
    .readdirSync(path.join(openclaw, 'skills'))
    .sort()
    .filter((name) => fs.existsSync(fileOf(name)))
    .map((name) => [name, fs.readFileSync(fileOf(name), 'utf8')])
    .filter(([, text]) => !text.includes('disable-model-invocation: true'))
    .slice(0, SHAPES.typical.skills);
  return Array.from({ length: count }, (_, index) => {
    const [original, text] = originals[index % originals.length];
    const name = index < originals.length ? original : `${original}-${index}`;
    // With its gates renamed, a skill is eligible on any machine.
    return [name, text.replace(/^name: .*/m, `name: ${name}`).replace(/\b(requires|os)("?):/g, 'x$1$2:')];
  });
}

export function makeWorkspaces(openclaw, parent) {
  return Object.entries(SHAPES).map(([name, { skills: count, sizes, shown }]) => {
    const files = filesOf(openclaw, sizes);
    const skills = skillsOf(openclaw, count);
    const skillFiles = skills.map(([skill, text]) => [`skills/${skill}/SKILL.md`, text]);
    const dir = writeFiles(path.join(parent, name), Object.fromEntries([...files, ...skillFiles]));

    /** A side that left out the workspace would be timed for less work. */
    const assertHeldBy = (prompt, side) => {
      for (const [file, text] of files.slice(0, shown.files)) {
        assert(prompt.includes(text.slice(0, 300)), `${side} left out ${file} of the ${name} workspace.`);
      }
      const listed = skills.filter(([skill]) => prompt.includes(`<name>${skill}<`) || prompt.includes(`- ${skill} (`));
      assert(listed.length >= shown.skills, `${side} lists only ${listed.length} skills of the ${name} workspace.`);
    };
    return { name, dir, skillCount: count, assertHeldBy };
  });
}

/** The skills that a prompt found, as a host would hand them in. */
export function skillInputsOf(prompt) {
  return prompt.skills.map(({ name, path: location }) => {
    const [, description = name] = /^description: (.*)/m.exec(fs.readFileSync(location, 'utf8')) ?? [];
    return { name, description, location };
  });
}
