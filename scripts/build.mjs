import { bundle } from './bundle.mjs';
import { generate } from './generate.mjs';

await generate();
await bundle();
