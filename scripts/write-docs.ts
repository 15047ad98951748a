import {writeFileSync} from 'node:fs';
import {referencePages} from './reference/index.ts';

for (const [path, write] of Object.entries(referencePages)) writeFileSync(path, write());
