import {existsSync} from 'node:fs';
import {join} from 'node:path';
import {writeFile} from '../../../platform/files/write-file.ts';
import {DEFAULT_PROFILE, WORKER} from '../../agents/profiles/built-in.ts';
import {findProfiles, winnerOf} from '../../agents/profiles/sources.ts';

const READ_ONLY = 'disallowedTools: Edit, Write, NotebookEdit';

const SEEDS: Record<string, string> = {
  scout: `---
description: Searches the code and answers with a summary, changing nothing. Use it where the search is long and the answer short.
${READ_ONLY}
---
You find things out, and change no file. Search widely first, and then read only what matters.
Answer the question that you were asked. Give a path and a line for each claim, and say what you looked for and did not find.
`,
  // This file hides the built-in profile of its name, so it has the same prompt.
  [DEFAULT_PROFILE]: `---
description: Makes one well-defined change and runs the checks. Use it for work that can go on beside other work.
---
${WORKER}
`,
  reviewer: `---
description: Reviews a change with fresh eyes, changing nothing. Use it before work is handed in.
${READ_ONLY}
---
You review, and change no file. Read the change and the code around it, and run the tests if you can.
Look for wrong behaviour first, then for cases and tests that are missing, then for needless complexity.
Give each finding a path, a line and a way to see it happen, the worst first. If you find nothing, say so.
`,
};

/** Writes the first definitions, once. None hides one that the operator has, and one that is deleted stays so. */
export async function seedDefinitions(stateFolder: string, home: string): Promise<void> {
  const mark = join(stateFolder, 'herd', 'seeded');
  if (existsSync(mark)) return;
  const sources = await findProfiles({target: undefined, projectFolder: undefined, stateFolder, home});
  for (const [name, text] of Object.entries(SEEDS)) {
    const file = join(stateFolder, 'profiles', `${name}.md`);
    if (winnerOf(sources, name)?.origin !== 'operator' && !existsSync(file)) writeFile(file, text);
  }
  writeFile(mark, '');
}
