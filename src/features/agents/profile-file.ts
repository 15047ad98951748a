import {basename} from 'node:path';
import * as z from 'zod';
import {Refusal} from '../../../daemon-client/errors.ts';
import {profileLandingShape} from '../../platform/config/landing-schema.ts';
import {runtimeTypeSchema} from '../../platform/config/schema.ts';
import {heartbeatSchema} from '../../platform/config/supervision-schema.ts';
import {checkYaml} from '../../platform/config/yaml-document.ts';

const MAX_PROMPT_BYTES = 64 * 1024;
const OPENING = /^\s*---[ \t]*\n/;
const FRONTMATTER = /^(\s*)---[ \t]*\n(.*?)^---[ \t]*$(.*)/ms;

/** Other keys are left alone, since agent CLIs read these files too. */
const frontmatterSchema = z.object({
  name: z.string().optional(),
  type: runtimeTypeSchema().optional(),
  command: z.string().optional(),
  model: z.string().optional(),
  permissions: z.enum(['default', 'bypass']).default('default'),
  role: z.string().default('worker').catch('worker'),
  heartbeat: heartbeatSchema(),
  ...profileLandingShape(),
});

export type Profile = Omit<z.infer<typeof frontmatterSchema>, 'name'> & {name: string; prompt: string; source: string};

/** The name that a profile goes by, which can be read even if the rest has errors. */
export function profileName(text: string, file: string): string {
  const written = /^name[ \t]*:[ \t]*["']?([^\n"'#]+)/im.exec(split(text).frontmatter)?.[1]?.trim();
  return written || basename(file).replace(/\.md$/i, '');
}

/** Reads Markdown with optional YAML frontmatter. The text after the frontmatter is the prompt. */
export function parseProfile(text: string, file: string): Profile {
  const refuse = (message: string) => new Refusal('profile_invalid', message, {guidance: 'Correct the profile.'});
  const {frontmatter, body} = split(text);
  if (text.includes('\0')) throw refuse(`${file}:1: is not UTF-8 text; save it as UTF-8`);
  if (!frontmatter && OPENING.test(body)) throw refuse(`${file}: the frontmatter has no closing --- line`);
  if (Buffer.byteLength(body) > MAX_PROMPT_BYTES)
    throw refuse(`${file}: the prompt is longer than the limit of 64 KiB`);

  const {value, errors} = checkYaml(frontmatterSchema, withoutDescription(frontmatter), file);
  if (!value) throw refuse(errors.join('\n'));
  // Claude Code's agent files say `inherit` for "the session's own model".
  const model = value.model?.toLowerCase() === 'inherit' ? undefined : value.model;
  return {...value, model, name: profileName(text, file), prompt: body.trim(), source: file};
}

/** The frontmatter keeps its place in the file, so that errors name the right line. */
function split(text: string): {frontmatter: string; body: string} {
  const clean = text.replace(/^\ufeff/, '').replace(/\r\n?/g, '\n');
  const match = OPENING.test(clean) ? FRONTMATTER.exec(clean) : null;
  return match ? {frontmatter: `${match[1]}\n${match[2]}`, body: match[3] ?? ''} : {frontmatter: '', body: clean};
}

/** Claude Code accepts descriptions that are not YAML, such as ones with a colon. Caco has no use for them. */
function withoutDescription(frontmatter: string): string {
  return frontmatter.replace(/^description[ \t]*:.*(\n([ \t].*|$))*/gim, (lines) => lines.replace(/./g, ''));
}
