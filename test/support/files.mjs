import fs from 'node:fs';
import path from 'node:path';

/** Writes `{ path: text }` under `dir`, and returns `dir`. */
export function writeFiles(dir, files) {
  for (const [name, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(dir, name)), { recursive: true });
    fs.writeFileSync(path.join(dir, name), text);
  }
  return dir;
}
