import { writeFileSync } from 'node:fs';
import { referencePages } from './pages.mjs';

for (const [path, text] of referencePages()) writeFileSync(path, text);
