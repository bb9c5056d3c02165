// Writes the licences of the packages whose code is in dist/.
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';

const PACKAGE_FOLDER = /^.*node_modules\/(@[^/]+\/)?[^/]+/;
const LICENSE_FILE = /^(licen[cs]e|notice|copying)/i;
/** The validators are code that ajv wrote, so no path of the bundler's shows it. */
const GENERATORS = ['node_modules/ajv'];

function licenseTexts(folder, license) {
  const own = readdirSync(folder).filter((name) => LICENSE_FILE.test(name));
  // Some packages name their licence, but ship no copy of it.
  const files = own.length > 0 ? own.sort().map((name) => `${folder}/${name}`) : [`scripts/licenses/${license}.txt`];
  if (!files.every(existsSync)) throw new Error(`${folder} has no licence file. Add its text as ${files[0]}.`);
  return files.map((file) => readFileSync(file, 'utf8').trim());
}

function noticeFor(folder) {
  const { name, version, license, author } = JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'));
  const authorName = (author?.name ?? author)?.replace(/\s*[<(].*/, '');
  const heading = `${name} ${version} (${license})${authorName ? `, by ${authorName}` : ''}`;
  return [heading, ...licenseTexts(folder, license)].join('\n\n');
}

/** `inputs` are the bundled files, as esbuild's metafile names them. */
export function writeNotices(inputs) {
  const folders = new Set([...GENERATORS, ...inputs.flatMap((file) => PACKAGE_FOLDER.exec(file)?.[0] ?? [])]);
  const notices = ['promptc bundles code from the packages below.', ...[...folders].map(noticeFor).sort()];
  writeFileSync('dist/THIRD-PARTY-NOTICES.txt', `${notices.join(`\n\n${'='.repeat(80)}\n`)}\n`);
}
