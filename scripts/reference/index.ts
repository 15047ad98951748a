import {apiReference} from './api.ts';
import {cliReference} from './cli.ts';
import {keysReference} from './keys.ts';
import {SURFACE_FILE, surfaceReference} from './surface.ts';

/** The pages that derive from the source, by path. */
export const referencePages = {
  'docs/api.md': apiReference,
  'docs/cli.md': cliReference,
  'docs/keys.md': keysReference,
  [SURFACE_FILE]: surfaceReference,
};
