// OpenClaw's counterpart of `promptc compile`: prints one prompt, and ends without waiting for anything else.
import { CHANNEL } from '../scenario.mjs';
import { open } from './openclaw.mjs';

const tasks = await open(JSON.parse(process.argv[2]));
const compile = tasks.compile({ channel: CHANNEL });
process.stdout.write(await compile(), () => process.exit());
